// PTX for one variant of a kernel, and how to launch it. Nothing here needs the driver.
#pragma once

#include "engine/kernel.hpp"

#include <functional>

namespace metalloid::cuda {

constexpr const char* entryName = "metalloid_kernel";

// `architecture` is the compute capability, as 90 for 9.0.
std::string generatePtx(const engine::Kernel& kernel, const ir::Variant& variant, unsigned architecture);

// The operands of one cuLaunchKernel. The entry has a single parameter, which is these bytes.
struct GridLaunch {
  ir::Extent blocks{};
  uint32_t threadsPerBlock = 0;
  uint32_t dynamicSharedMemory = 0;
  std::span<const std::byte> parameter;
};

// Calls `issue` for each of the grids that make up `launch`. There is one, unless an axis passes CUDA's limit.
void forEachGrid(const engine::Kernel& kernel, const ir::Variant& variant, const ir::Launch& launch,
                 const std::function<void(const GridLaunch&)>& issue);

} // namespace metalloid::cuda
