// PTX for one variant of a kernel, and how to launch it. Nothing here needs the driver.
#pragma once

#include "engine/kernel.hpp"

#include <functional>

namespace metalloid::cuda {

constexpr const char* entryName = "metalloid_kernel";

// How blocks map to threadgroups. Unless the kernel is folded, a block is one threadgroup.
struct Folding {
  uint32_t warpsPerBlock = 0; // each warp plays whole threadgroups
  uint32_t groupsPerWarp = 0; // at most, one after another

  explicit operator bool() const { return warpsPerBlock != 0; }
};

struct Ptx {
  std::string text;
  Folding folding;
};

// `architecture` is the compute capability, as 90 for 9.0.
Ptx generatePtx(const engine::Kernel& kernel, const ir::Variant& variant, unsigned architecture);

// The operands of one cuLaunchKernel. The entry has a single parameter, which is these bytes.
struct GridLaunch {
  ir::Extent blocks{};
  uint32_t threadsPerBlock = 0;
  uint32_t dynamicSharedMemory = 0;
  std::span<const std::byte> parameter;
};

// Calls `issue` for each of the grids that make up `launch`. There is one, unless an axis passes CUDA's limit.
void forEachGrid(const engine::Kernel& kernel, const ir::Variant& variant, Folding folding, const ir::Launch& launch,
                 const std::function<void(const GridLaunch&)>& issue);

} // namespace metalloid::cuda
