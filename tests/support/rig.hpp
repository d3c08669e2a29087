// A fixture that compiles source, makes buffers, dispatches and compares, on the device that METALLOID_DEVICE names.
#pragma once

#include <Metal/Metal.hpp>
#include <Metalloid/Metalloid.hpp>
#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

namespace metalloid::test {

inline const std::string prelude = "#include <metal_stdlib>\nusing namespace metal;\n";

NS::String* string(const std::string& text);
std::string message(const NS::Error* error); // empty for null

inline MTL::Size size(size_t x, size_t y = 1, size_t z = 1) { return {x, y, z}; }

template <class T> std::vector<T> read(MTL::Buffer* buffer) {
  const T* first = static_cast<const T*>(buffer->contents());
  const size_t count = buffer->length() / sizeof(T);
  return {first, first + count};
}

// Uniform in [low, high], and the same on every run.
template <class T> std::vector<T> randomValues(size_t count, T low, T high, unsigned seed = 1) {
  using Distribution = std::conditional_t<std::is_floating_point_v<T>, std::uniform_real_distribution<double>,
                                          std::uniform_int_distribution<int64_t>>;
  std::mt19937_64 generator(seed);
  Distribution distribution(low, high);
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(distribution(generator));
  return values;
}

// These are for EXPECT_TRUE, and name the first difference. To `close`, a value may be off by `tolerance` times the
// larger of 1 and the wanted value.
template <class T, class Matches>
testing::AssertionResult allMatch(const std::vector<T>& got, const std::vector<T>& want, Matches matches) {
  if (got.size() != want.size()) return testing::AssertionFailure() << got.size() << " values, not " << want.size();
  for (size_t i = 0; i < got.size(); ++i)
    if (!matches(got[i], want[i]))
      return testing::AssertionFailure() << "[" << i << "] is " << +got[i] << ", not " << +want[i];
  return testing::AssertionSuccess();
}

template <class T> testing::AssertionResult same(const std::vector<T>& got, const std::vector<T>& want) {
  return allMatch(got, want, std::equal_to<T>());
}

template <class T>
testing::AssertionResult close(const std::vector<T>& got, const std::vector<T>& want, double tolerance) {
  return allMatch(got, want, [=](double value, double wanted) {
    return value == wanted || std::abs(value - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
  });
}

testing::AssertionResult contains(const std::string& text, std::initializer_list<std::string> parts);

// What these methods return is released when the test ends. A step that fails throws, which fails the test.
class Rig : public testing::Test {
public:
  using Encode = std::function<void(MTL::ComputeCommandEncoder*)>;

  // Options with fast math off, which is what `library` and `pipeline` use when given none.
  MTL::CompileOptions* safeMath();

  // `source` is compiled as it stands, so it needs `prelude` or its own includes.
  MTL::Library* library(const std::string& source, const MTL::CompileOptions* options = nullptr);
  std::string compileError(const std::string& source, const MTL::CompileOptions* options = nullptr);

  MTL::ComputePipelineState* pipeline(MTL::Library* library, const std::string& name = "k",
                                      const MTL::FunctionConstantValues* constants = nullptr);
  MTL::ComputePipelineState* pipeline(const std::string& source, const std::string& name = "k");

  MTL::Buffer* buffer(const void* bytes, size_t length);
  template <class T> MTL::Buffer* buffer(const std::vector<T>& values) {
    return buffer(values.data(), values.size() * sizeof(T));
  }

  // Filled with 0xCD, so that an element that the kernel skipped shows.
  template <class T> MTL::Buffer* output(size_t count) { return buffer(std::vector<uint8_t>(count * sizeof(T), 0xCD)); }

  // Encodes, commits and waits. The command buffer may have ended in an error.
  MTL::CommandBuffer* submit(const Encode& encode);

  // Commits, waits, and requires completion.
  static void finish(MTL::CommandBuffer* commands);

  // Binds `buffers` from index 0, calls `bindMore`, dispatches `threads` and requires completion.
  void run(MTL::ComputePipelineState* state, const std::vector<MTL::Buffer*>& buffers, MTL::Size threads,
           MTL::Size group, const Encode& bindMore = {});

  NS::SharedPtr<NS::AutoreleasePool> pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice()->autorelease();
  MTL::CommandQueue* queue = device->newCommandQueue()->autorelease();
};

} // namespace metalloid::test
