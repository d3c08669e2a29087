// A fixture for pipelines that are made from descriptors.
#pragma once

#include "helpers.hpp"

namespace metalloid::test {

inline NS::Array* arrayOf(const std::vector<const NS::Object*>& objects) {
  return NS::Array::array(objects.data(), objects.size());
}

inline NS::URL* urlOf(const std::filesystem::path& path) { return NS::URL::fileURLWithPath(string(path)); }

// Runs the kernels of a scope under the checker, which prints nothing.
struct Checking {
  Checking() {
    Metalloid::setCheckMode(Metalloid::CheckMode::On);
    Metalloid::setPrintsCheckReports(false);
  }
  ~Checking() {
    Metalloid::setCheckMode(Metalloid::CheckMode::Off);
    Metalloid::setPrintsCheckReports(true);
    Metalloid::takeCheckReports();
  }
};

struct DescriptorRig : Rig {
  static MTL::Function* function(MTL::Library* from, const std::string& name) {
    return from->newFunction(string(name))->autorelease();
  }

  static MTL::ComputePipelineDescriptor* describe(MTL::Library* from, const std::string& name = "k") {
    auto* descriptor = fresh<MTL::ComputePipelineDescriptor>();
    descriptor->setComputeFunction(function(from, name));
    return descriptor;
  }

  MTL::ComputePipelineState* build(const MTL::ComputePipelineDescriptor* descriptor,
                                   MTL::PipelineOption options = MTL::PipelineOptionNone) {
    NS::Error* error = nullptr;
    MTL::ComputePipelineState* state = device->newComputePipelineState(descriptor, options, nullptr, &error);
    if (!state) throw std::runtime_error(message(error));
    return state->autorelease();
  }

  std::string refusal(const MTL::ComputePipelineDescriptor* descriptor,
                      MTL::PipelineOption options = MTL::PipelineOptionNone) {
    NS::Error* error = nullptr;
    EXPECT_EQ(device->newComputePipelineState(descriptor, options, nullptr, &error)->autorelease(), nullptr);
    return message(error);
  }

  // What a kernel leaves in its first buffer, with a thread for each word.
  Words apply(MTL::ComputePipelineState* state, const Words& input, const Encode& bindMore = {}) {
    MTL::Buffer* data = buffer(input);
    run(state, {data}, size(input.size()), size(input.size()), bindMore);
    return read<uint32_t>(data);
  }
};

} // namespace metalloid::test
