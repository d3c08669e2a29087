#include "cuda/codegen/ptx.hpp"

#include "passes/parameters.hpp"

#include <algorithm>

namespace metalloid::cuda {

void forEachGrid(const engine::Kernel& kernel, const ir::Variant& variant, const ir::Launch& launch,
                 const std::function<void(const GridLaunch&)>& issue) {
  constexpr std::array<uint64_t, 3> limit{0x7FFFFFFF, 0xFFFF, 0xFFFF};
  const passes::PreparedKernel& prepared = kernel.prepared();
  passes::ParameterBlock block;
  const uint32_t threads = launch.groupSize[0] * launch.groupSize[1] * launch.groupSize[2];
  GridLaunch grid{.threadsPerBlock = (threads + ir::simdWidth - 1) / ir::simdWidth * ir::simdWidth,
                  .dynamicSharedMemory = passes::packParameters(prepared, variant, launch, block),
                  .parameter = {reinterpret_cast<const std::byte*>(&block),
                                passes::inlineOffset(prepared, variant, prepared.arguments.size())}};
  const ir::Extent groups = block.geometry.groups;
  for (uint64_t z = 0; z < groups[2]; z += limit[2])
    for (uint64_t y = 0; y < groups[1]; y += limit[1])
      for (uint64_t x = 0; x < groups[0]; x += limit[0]) {
        block.geometry.firstGroup = {uint32_t(x), uint32_t(y), uint32_t(z)};
        for (size_t axis = 0; axis < 3; ++axis)
          grid.blocks[axis] = std::min<uint64_t>(limit[axis], groups[axis] - block.geometry.firstGroup[axis]);
        issue(grid);
      }
}

} // namespace metalloid::cuda
