// The library's own kernels, which run on every engine because they are MSL.
#pragma once

#include "metal/device.hpp"

namespace metalloid::runtime {

// It is compiled after <metal_stdlib> when it is first asked for, and lasts for good. Throws an Error if that fails.
MTL::ComputePipelineState* builtInPipeline(MTL::Device* device, std::string_view source, std::string_view kernel);

} // namespace metalloid::runtime
