#pragma once

#include "ir/intrinsics.hpp"

#include <llvm/IR/Module.h>

namespace metalloid::passes {

struct ThreadgroupLayout {
  llvm::SmallVector<std::pair<llvm::GlobalVariable*, uint64_t>> offsets;
  uint64_t size = 0; // a multiple of 16
};

// Packs the module's threadgroup variables, the most aligned first so that none needs padding.
inline ThreadgroupLayout layOutThreadgroupMemory(llvm::Module& module) {
  const llvm::DataLayout& data = module.getDataLayout();
  const auto alignment = [&](const llvm::GlobalVariable* variable) {
    return data.getValueOrABITypeAlignment(variable->getAlign(), variable->getValueType());
  };
  ThreadgroupLayout layout;
  for (llvm::GlobalVariable& variable : module.globals())
    if (variable.getAddressSpace() == ir::ThreadgroupSpace) layout.offsets.emplace_back(&variable, 0);
  llvm::sort(layout.offsets, [&](auto& a, auto& b) { return alignment(a.first) > alignment(b.first); });
  for (auto& [variable, offset] : layout.offsets) {
    offset = llvm::alignTo(layout.size, alignment(variable));
    layout.size = offset + data.getTypeAllocSize(variable->getValueType());
  }
  layout.size = llvm::alignTo(layout.size, 16);
  return layout;
}

} // namespace metalloid::passes
