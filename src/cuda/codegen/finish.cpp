#include "cuda/codegen/finish.hpp"

#include "passes/grids/bind_dispatch.hpp"
#include "passes/parameters.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {

void restoreInvariance(Function& entry, const PreparedKernel& kernel, const ir::Variant& variant) {
  const auto isInvariantBuffer = [&](const Value* object) {
    const auto* address = dyn_cast<LoadInst>(object);
    int64_t offset = 0;
    if (!address || GetPointerBaseWithConstantOffset(address->getPointerOperand(), offset, entry.getDataLayout()) !=
                        entry.getArg(0))
      return false;
    return any_of(seq(kernel.arguments.size()), [&](size_t index) {
      return size_t(offset) == slotOffset(index) && isInvariantArgument(kernel, variant, index);
    });
  };
  for (Instruction& instruction : instructions(entry))
    if (auto* load = dyn_cast<LoadInst>(&instruction))
      if (load->isSimple() && all_of(objectsOf(load->getPointerOperand()), isInvariantBuffer)) markInvariant(*load);
}

void pinLoopBounds(Function& entry) {
  const DominatorTree tree(entry);
  const LoopInfo loops(tree);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    ICmpInst* test = loop->isInnermost() ? loop->getLatchCmpInst() : nullptr;
    if (!test) continue;
    for (Use& operand : test->operands())
      if (auto* bound = dyn_cast<Instruction>(operand); bound && !loop->contains(bound))
        operand = new FreezeInst(bound, "bound", *bound->getInsertionPointAfterDef());
  }
}

void permuteBytes(Function& entry) {
  using namespace PatternMatch;
  for (Instruction& instruction : make_early_inc_range(instructions(entry))) {
    Value* word = nullptr;
    uint64_t mask = 0, filling = 0, shift = 0;
    if (!instruction.getType()->isIntegerTy(32) ||
        !match(&instruction, m_Or(m_OneUse(m_And(m_Value(word), m_ConstantInt(mask))), m_ConstantInt(filling))) ||
        (mask & filling) != 0)
      continue;
    if (Value* whole = nullptr;
        match(word, m_LShr(m_Value(whole), m_ConstantInt(shift))) && shift % 8 == 0 && mask << shift >> 32 == 0)
      word = whole;
    else
      shift = 0;
    uint32_t selectors = 0, wholeBytes = 0;
    for (unsigned byte = 0; byte < 4; ++byte) {
      const bool isKept = mask >> 8 * byte & 1;
      selectors |= (isKept ? byte + shift / 8 : byte + 4) << 4 * byte;
      wholeBytes |= isKept ? 0xFFU << 8 * byte : 0;
    }
    if (wholeBytes != mask) continue;
    IRBuilder<> builder(&instruction);
    replaceAndErase(instruction, builder.CreateIntrinsic(Intrinsic::nvvm_prmt, {word, builder.getInt32(filling),
                                                                                builder.getInt32(selectors)}));
  }
}

} // namespace metalloid::cuda
