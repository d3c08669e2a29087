#pragma once

#include "patience.h"
#include "rig.hpp"
#include "support/range.hpp"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace metalloid::test {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint32_t>;
using Encoder = MTL::ComputeCommandEncoder;

inline const std::string addOne = prelude + "kernel void k(device uint* data, uint i [[thread_position_in_grid]]) {"
                                            " data[i] += 1; }";

template <class Class> Class* fresh() { return Class::alloc()->init()->autorelease(); }

inline bool defaultIsCpu() {
  return Metalloid::kind(NS::TransferPtr(MTL::CreateSystemDefaultDevice()).get()) == Metalloid::DeviceKind::CPU;
}

inline uint8_t* bytesOf(MTL::Buffer* buffer) { return static_cast<uint8_t*>(buffer->contents()); }

// A command buffer, not yet committed, with one blit encoder.
inline MTL::CommandBuffer* blits(MTL::CommandQueue* queue,
                                 const std::function<void(MTL::BlitCommandEncoder*)>& encode) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  encode(encoder);
  encoder->endEncoding();
  return commands;
}

inline MTL::CommandBuffer* fill(MTL::CommandQueue* queue, MTL::Buffer* buffer, NS::Range range, uint8_t value) {
  return blits(queue, [&](auto* encoder) { encoder->fillBuffer(buffer, range, value); });
}

inline MTL::CommandBuffer* copy(MTL::CommandQueue* queue, MTL::Buffer* from, MTL::Buffer* to) {
  return blits(queue, [&](auto* encoder) { encoder->copyFromBuffer(from, 0, to, 0, from->length()); });
}

inline void encodeDispatch(MTL::CommandBuffer* commands, MTL::ComputePipelineState* state, MTL::Buffer* buffer) {
  Encoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(state);
  encoder->setBuffer(buffer, 0, 0);
  encoder->dispatchThreads(size(buffer->length() / 4), size(64));
  encoder->endEncoding();
}

// A no-copy buffer over a new mapping, which it unmaps at its end.
inline MTL::Buffer* mappedBuffer(MTL::Device* device, size_t length, int protection, int flags, int file = -1) {
  void* memory = mmap(nullptr, length, protection, flags, file, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  return device->newBuffer(memory, length, MTL::ResourceStorageModeShared, munmap)->autorelease();
}

class TemporaryFolder {
public:
  TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "métal test XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
    path = pattern;
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
  }

  std::filesystem::path save(const std::string& name, const std::string& bytes) const {
    std::ofstream(path / name, std::ios::binary) << bytes;
    return path / name;
  }

  std::filesystem::path path;
};

// Sets an environment variable until the end of the scope.
class Setting {
public:
  Setting(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) before_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~Setting() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

private:
  const char* name_;
  std::optional<std::string> before_;
};

// A rig for the statement of a death test.
struct LoneRig : Rig {
  void TestBody() override {}
};

// Ends a death test's process, with status 0 unless a check in it has failed.
[[noreturn]] inline void exitWithVerdict() {
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i)
    std::fprintf(stderr, "line %d: %s\n", result.GetTestPartResult(i).line_number(),
                 result.GetTestPartResult(i).message());
  std::exit(result.Failed() ? 1 : 0);
}

// Runs the checks in a forked child, which has a minute for them.
inline void expectInForkedChild(const std::function<void()>& checks) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(patientSeconds(60));
    checks();
    exitWithVerdict();
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

} // namespace metalloid::test

// Runs the statements in a new process, which reads the environment afresh and must end with status 0.
#define EXPECT_IN_NEW_PROCESS(...)                                                                                     \
  do {                                                                                                                 \
    GTEST_FLAG_SET(death_test_style, "threadsafe");                                                                    \
    const auto statements = [&] { __VA_ARGS__; };                                                                      \
    EXPECT_EXIT((statements(), metalloid::test::exitWithVerdict()), testing::ExitedWithCode(0), "");                   \
  } while (false)
