#include "cuda/codegen/ptx.hpp"

#include "passes/parameters.hpp"

#include <algorithm>
#include <cstring>

namespace metalloid::cuda {

namespace {

// A worker takes several threadgroups only while that leaves this many warps, a few for each that a large card holds.
constexpr uint64_t plentyOfWarps = 32768;

uint32_t foldedBlocks(const ir::Extent& groups, Folding folding, uint32_t threadsPerBlock) {
  const uint64_t rows = uint64_t(groups[1]) * groups[2];
  const uint64_t warpsPerWorker = threadsPerBlock / ir::simdWidth / folding.workersPerBlock();
  const uint64_t spare = std::min(rows, plentyOfWarps) * groups[0] * warpsPerWorker / plentyOfWarps;
  return (groups[0] - 1) / (folding.workersPerBlock() * std::clamp<uint64_t>(spare, 1, folding.groupsInARow)) + 1;
}

} // namespace

void forEachGrid(const engine::Kernel& kernel, const ir::Variant& variant, const LaunchNeeds& needs,
                 const ir::Launch& launch, std::span<const uint64_t> textureObjects,
                 const std::function<void(const GridLaunch&)>& issue, uint64_t mostBlocks) {
  const Folding folding = needs.folding;
  // The workers of a folded kernel step along x by themselves.
  std::array<uint64_t, 3> limit{folding ? 0xFFFFFFFF : 0x7FFFFFFF, 0xFFFF, 0xFFFF};
  const passes::PreparedKernel& prepared = kernel.prepared();
  passes::ParameterBlock block;
  GridLaunch grid{
      .shape = {.threadsPerBlock =
                    folding.threadsPerBlock(launch.groupSize[0] * launch.groupSize[1] * launch.groupSize[2]),
                .dynamicSharedMemory = needs.stagingSize + passes::packParameters(prepared, variant, launch, block)},
      .parameter = {reinterpret_cast<const std::byte*>(&block),
                    passes::inlineOffset(prepared, variant, prepared.arguments.size())}};
  for (size_t index = 0; index < textureObjects.size(); ++index)
    std::memcpy(reinterpret_cast<std::byte*>(&block) + passes::slotOffset(needs.filtered[index].argument),
                &textureObjects[index], sizeof(uint64_t));
  const ir::Extent groups = block.geometry.groups;
  for (size_t axis = 0; axis < 3; ++axis) {
    limit[axis] = std::min({limit[axis], uint64_t(groups[axis]), mostBlocks});
    mostBlocks /= limit[axis];
  }
  for (uint64_t z = 0; z < groups[2]; z += limit[2])
    for (uint64_t y = 0; y < groups[1]; y += limit[1])
      for (uint64_t x = 0; x < groups[0]; x += limit[0]) {
        block.geometry.firstGroup = {uint32_t(x), uint32_t(y), uint32_t(z)};
        for (size_t axis = 0; axis < 3; ++axis)
          grid.shape.blocks[axis] = std::min<uint64_t>(limit[axis], groups[axis] - block.geometry.firstGroup[axis]);
        if (folding) grid.shape.blocks[0] = foldedBlocks(groups, folding, grid.shape.threadsPerBlock);
        issue(grid);
      }
}

} // namespace metalloid::cuda
