#include "cuda/codegen/large_frames.hpp"

#include "ir/intrinsics.hpp"
#include "support/sizes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace metalloid::cuda {
namespace {

// Local memory is faster, because its lanes are interleaved. At this size it takes up to a quarter of a card's memory.
constexpr uint64_t largestLocalFrame = 32 * kibibyte;

uint64_t sizeOf(const AllocaInst& variable) { return *variable.getAllocationSize(variable.getDataLayout()); }

uint64_t frameSizeOf(const Function& function) {
  uint64_t size = 0;
  for (const Instruction& instruction : instructions(function))
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) size += sizeOf(*variable);
  return size;
}

Function& addPointerParameter(Function& old) {
  Type* pointer = PointerType::get(old.getContext(), ir::DeviceSpace);
  auto* type = FunctionType::get(old.getReturnType(), {old.getArg(0)->getType(), pointer}, false);
  Function& entry = *Function::Create(type, old.getLinkage(), "", old.getParent());
  entry.copyAttributesFrom(&old);
  entry.setMemoryEffects(MemoryEffects::unknown());
  entry.takeName(&old);
  entry.splice(entry.begin(), &old);
  old.getArg(0)->replaceAllUsesWith(entry.getArg(0));
  old.eraseFromParent();
  return entry;
}

Value* threadInGrid(IRBuilder<>& builder) {
  using namespace Intrinsic;
  const auto read = [&](ID id) { return builder.CreateZExt(builder.CreateIntrinsic(id, {}), builder.getInt64Ty()); };
  Value* index = read(nvvm_read_ptx_sreg_ctaid_z);
  for (const auto [count, position] : {std::pair(nvvm_read_ptx_sreg_nctaid_y, nvvm_read_ptx_sreg_ctaid_y),
                                       std::pair(nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_ctaid_x),
                                       std::pair(nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_tid_x)}) {
    index = builder.CreateMul(index, read(count));
    index = builder.CreateAdd(index, read(position));
  }
  return index;
}

} // namespace

bool hasLargeFrame(const Function& function, unsigned copies) {
  return copies * frameSizeOf(function) > largestLocalFrame;
}

uint64_t moveLargeVariables(Function& entry) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(entry))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction)) variables.push_back(variable);
  sort(variables, [](const AllocaInst* a, const AllocaInst* b) { return sizeOf(*a) > sizeOf(*b); });

  SmallVector<std::pair<AllocaInst*, uint64_t>> offsets;
  uint64_t size = 0;
  Align alignment;
  for (uint64_t left = frameSizeOf(entry); left > largestLocalFrame;) {
    AllocaInst* variable = variables[offsets.size()];
    size = offsets.emplace_back(variable, alignTo(size, variable->getAlign())).second + sizeOf(*variable);
    left -= sizeOf(*variable);
    alignment = std::max(alignment, variable->getAlign());
  }
  if (offsets.empty()) return 0;
  size = alignTo(size, alignment);

  Function& function = addPointerParameter(entry);
  IRBuilder<> builder(&function.getEntryBlock().front());
  Value* frame =
      builder.CreatePtrAdd(function.getArg(1), builder.CreateMul(threadInGrid(builder), builder.getInt64(size)));
  for (const auto [variable, offset] : offsets) {
    for (User* user : make_early_inc_range(variable->users()))
      if (auto* marker = dyn_cast<LifetimeIntrinsic>(user)) marker->eraseFromParent();
    variable->replaceAllUsesWith(
        builder.CreateAddrSpaceCast(builder.CreatePtrAdd(frame, builder.getInt64(offset)), variable->getType()));
  }
  for (AllocaInst* variable : make_first_range(offsets)) variable->eraseFromParent();
  return size;
}

} // namespace metalloid::cuda
