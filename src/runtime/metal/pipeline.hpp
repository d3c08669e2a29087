#pragma once

#include "metal/library.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::ComputePipelineState> : DeviceChild {
  State(MTL::Device* maker, const State<MTL::Function>& function, NS::UInteger threadLimit, bool wholeSimdGroups);

  // Throws an Error unless the pipeline can run threadgroups of this size.
  ir::Extent checkedGroupSize(MTL::Size size) const;

  engine::Pipeline pipeline;
  NS::UInteger maxThreads = maxThreadsPerThreadgroup;
  const bool needsWholeSimdGroups;
};

Ref<MTL::ComputePipelineReflection> reflect(const passes::PreparedKernel& kernel);

} // namespace metalloid::runtime
