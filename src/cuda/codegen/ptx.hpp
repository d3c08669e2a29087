// PTX for one variant of a kernel, and how to launch it. Nothing here needs the driver.
#pragma once

#include "engine/kernel.hpp"

#include <functional>

namespace metalloid::cuda {

// The kernel's name as PTX can spell it, which profilers show.
std::string entryNameOf(const passes::PreparedKernel& kernel);

// How blocks map to threadgroups. Unless the kernel is folded, a block is one threadgroup.
struct Folding {
  uint32_t groupsInARow = 0;     // how many threadgroups a worker takes at most, one after another
  uint32_t warpsPerBlock = 0;    // if each warp is a worker; else the block is
  uint32_t simdgroupsInStep = 1; // that a warp runs, where the block is one threadgroup
  explicit operator bool() const { return groupsInARow != 0; }
  uint32_t workersPerBlock() const { return std::max(1U, warpsPerBlock); }
  uint32_t threadsPerBlock(uint32_t groupSize) const {
    return ir::simdWidth * (warpsPerBlock ? warpsPerBlock : (groupSize + ir::simdWidth - 1) / ir::simdWidth) /
           simdgroupsInStep;
  }
};

// One that the kernel filters in the texture units.
struct FilteredTexture {
  uint64_t sampler = 0;
  uint64_t argument = 0;

  explicit operator bool() const { return sampler != 0; }
};

constexpr size_t maxFilteredTextures = 8;

// What the code generator says of launching the code. The cache keeps it in front of the image.
struct LaunchNeeds {
  Folding folding;
  uint64_t frameSize = 0;   // of device memory for each thread, to which a second parameter of the entry then points
  uint32_t stagingSize = 0; // of dynamic shared memory, in front of the arguments'
  bool canOverlap = false;  // with the grids before and after it
  std::array<FilteredTexture, maxFilteredTextures> filtered{};
};

struct Ptx : LaunchNeeds {
  std::string text;
};

// `architecture` is the compute capability, as 90 for 9.0.
Ptx generatePtx(const engine::Kernel& kernel, const ir::Variant& variant, unsigned architecture);

// With METALLOID_ALSO_PTX set to an architecture, generates the PTX and drops it, so that a run with no GPU tries this
// engine's compiler too.
void generatePtxIfAsked(const engine::Kernel& kernel, const ir::Variant& variant);

struct LaunchShape {
  ir::Extent blocks{};
  uint32_t threadsPerBlock = 0;
  uint32_t dynamicSharedMemory = 0;

  bool operator==(const LaunchShape&) const = default;
};

// The operands of one cuLaunchKernel. The entry's first parameter is these bytes.
struct GridLaunch {
  LaunchShape shape;
  std::span<const std::byte> parameter;
};

// Calls `issue` for each of the grids that make up `launch`. There is one, unless an axis passes CUDA's limit, or a
// kernel that is not folded has more blocks than `mostBlocks`. There is an object for each filtered texture.
void forEachGrid(const engine::Kernel& kernel, const ir::Variant& variant, const LaunchNeeds& needs,
                 const ir::Launch& launch, std::span<const uint64_t> textureObjects,
                 const std::function<void(const GridLaunch&)>& issue, uint64_t mostBlocks = UINT64_MAX);

} // namespace metalloid::cuda
