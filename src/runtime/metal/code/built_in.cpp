#include "metal/code/built_in.hpp"

namespace metalloid::runtime {

MTL::ComputePipelineState* builtInPipeline(MTL::Device* device, std::string_view source, std::string_view kernel) {
  using Key = std::tuple<MTL::Device*, std::string, std::string>;
  static std::mutex mutex;
  static auto& pipelines = *new std::map<Key, MTL::ComputePipelineState*, std::less<>>;
  const std::lock_guard lock(mutex);
  if (const auto known = pipelines.find(std::tuple(device, kernel, source)); known != pipelines.end())
    return known->second;

  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  NS::Error* error = nullptr;
  const auto text = makeString(fmt::format("#include <metal_stdlib>\nusing namespace metal;\n{}", source));
  const auto library = NS::TransferPtr(device->newLibrary(text.get(), nullptr, &error));
  const auto function = NS::TransferPtr(library->newFunction(makeString(kernel).get()));
  MTL::ComputePipelineState* pipeline = function ? device->newComputePipelineState(function.get(), &error) : nullptr;
  if (!pipeline)
    fail("the library's own kernel '{}' cannot be made: {}", kernel, textOf(error->localizedDescription()));
  return pipelines[Key(device, kernel, source)] = pipeline;
}

} // namespace metalloid::runtime
