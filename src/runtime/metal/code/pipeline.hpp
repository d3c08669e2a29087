#pragma once

#include "check/checker.hpp"
#include "metal/code/pipeline_descriptor.hpp"

namespace metalloid::runtime {

// A kernel in a library that holds all that it calls.
struct WholeKernel {
  explicit WholeKernel(const PipelineSource& source);

  std::shared_ptr<const ir::Library> library;
  const ir::KernelInfo* info = nullptr;
  std::vector<ir::ConstantValue> constants;
};

template <> struct State<MTL::ComputePipelineState> : DeviceChild {
  State(MTL::Device* maker, PipelineSource from);

  // Throws an Error unless the pipeline can run threadgroups of this size.
  ir::Extent checkedGroupSize(MTL::Size size) const;

  // For a dispatch that is encoded now.
  check::Mode checkMode() const {
    if (source.shaderValidation == MTL::ShaderValidationDisabled) return check::Mode::Off;
    return engine().facts().kind == engine::DeviceKind::Cpu ? check::modeOnCpu() : check::mode();
  }

  Ref<MTL::ComputePipelineReflection> reflection() const;

  const PipelineSource source;
  const WholeKernel code;
  engine::Pipeline pipeline;
  check::Pipeline checked;
  NS::UInteger maxThreads = maxThreadsPerThreadgroup;
  const MTL::Size requiredThreads; // by the descriptor or by the kernel; zeros if any size will do

private:
  mutable std::atomic_flag hasWarnedOfSize_;
};

} // namespace metalloid::runtime
