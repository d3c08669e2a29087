#include "passes/parameters.hpp"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace metalloid::passes {

size_t inlineOffset(const PreparedKernel& kernel, const ir::Variant& variant, size_t argument) {
  size_t offset = llvm::alignTo(slotOffset(kernel.arguments.size()), 16);
  for (size_t before = 0; before < argument; ++before)
    if (variant.isInline(before)) offset += llvm::alignTo(kernel.arguments[before].dataSize, 16);
  return offset;
}

uint32_t packParameters(const PreparedKernel& kernel, const ir::Variant& variant, const ir::Launch& launch,
                        ParameterBlock& block) {
  auto* bytes = reinterpret_cast<std::byte*>(&block);
  // Equal launches give equal bytes.
  std::memset(bytes, 0, inlineOffset(kernel, variant, kernel.arguments.size()));
  block.geometry = {launch.threads,    launch.groupSize,   launch.groups(),        {},
                    launch.logAddress, launch.trapAddress, launch.observerAddress, 0};
  uint32_t threadgroupMemory = 0;
  for (size_t index = 0; index < kernel.arguments.size(); ++index) {
    const ir::Binding& binding = launch.bindings[index];
    uint64_t slot = binding.address;
    switch (ir::tableOf(kernel.arguments[index].kind)) {
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::Buffers:
      if (!variant.isInline(index)) break;
      std::memcpy(bytes + inlineOffset(kernel, variant, index), binding.bytes, binding.length);
      slot = 0;
      break;
    case ir::ArgumentTable::ThreadgroupMemory:
      slot = threadgroupMemory;
      threadgroupMemory += llvm::alignTo(binding.length, 16);
      break;
    }
    std::memcpy(bytes + slotOffset(index), &slot, sizeof slot);
  }
  return threadgroupMemory;
}

} // namespace metalloid::passes
