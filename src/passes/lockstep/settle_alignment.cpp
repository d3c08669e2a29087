#include "passes/lockstep/settle_alignment.hpp"

#include "ir/texture.hpp"
#include "passes/primitives.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

namespace metalloid::passes {
namespace {

constexpr Align widestAccess = Align::Constant<16>();

Align bindingAlignment(const ir::Argument& argument, size_t index, const ir::Variant& variant) {
  switch (ir::tableOf(argument.kind)) {
  case ir::ArgumentTable::Textures:
    if (const uint64_t format = variant.settingOf(index); format && !variant.alignedBuffers)
      return Align(ir::TexelFormat::sizeField.of(format));
    [[fallthrough]];
  case ir::ArgumentTable::Samplers:
  case ir::ArgumentTable::Buffers:
    if (variant.alignedBuffers || variant.isInline(index)) return widestAccess;
    return Align(variant.alignedElements ? ir::Variant::elementAlignment(argument) : 1);
  case ir::ArgumentTable::ThreadgroupMemory: return widestAccess;
  }
  __builtin_unreachable();
}

class Alignments {
public:
  Alignments(Function& function, const PreparedKernel& kernel, const ir::Variant& variant)
      : layout_(function.getDataLayout()) {
    for (auto [index, argument] : enumerate(kernel.arguments))
      known_[function.getArg(index)] = bindingAlignment(argument, index, variant);
    // What a loop carries starts at the widest, and falls until nothing changes.
    const ReversePostOrderTraversal<Function*> order(&function);
    for (bool changed = true; changed;) {
      changed = false;
      for (BasicBlock* block : order)
        for (Instruction& pointer : *block) {
          if (!pointer.getType()->isPointerTy()) continue;
          const Align derived = derive(pointer);
          changed |= std::exchange(known_.try_emplace(&pointer, widestAccess).first->second, derived) != derived;
        }
    }
  }

  Align of(Value* pointer) const {
    return isa<Constant>(pointer) ? derive(*cast<User>(pointer)) : known_.lookup_or(pointer, widestAccess);
  }

private:
  Align derive(User& pointer) const {
    if (isa<UndefValue, ConstantPointerNull>(pointer)) return widestAccess;
    if (isa<AllocaInst, GlobalVariable>(pointer)) return std::min(pointer.getPointerAlignment(layout_), widestAccess);
    if (!isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(pointer)) return Align(1);
    Align alignment = widestAccess;
    for (Value* operand : pointer.operands())
      if (operand->getType()->isPointerTy()) alignment = std::min(alignment, of(operand));
    auto* address = dyn_cast<GEPOperator>(&pointer);
    return address ? commonAlignment(alignment, offsetBits(*address)) : alignment;
  }

  // The lowest bit that is set here is the lowest that the offset may have.
  uint64_t offsetBits(GEPOperator& address) const {
    SmallMapVector<Value*, APInt, 4> terms;
    APInt constant(64, 0);
    address.collectOffset(layout_, 64, terms, constant);
    uint64_t bits = constant.getZExtValue();
    for (auto& [index, scale] : terms)
      bits |= scale.getZExtValue() << std::min(computeKnownBits(index, layout_).countMinTrailingZeros(), 8U);
    return bits;
  }

  const DataLayout& layout_;
  DenseMap<const Value*, Align> known_;
};

void alignVariables(Function& function) {
  for (Instruction& access : instructions(function)) {
    const Value* pointer = getLoadStorePointerOperand(&access);
    if (!pointer || pointer->getType()->getPointerAddressSpace() != ir::ThreadSpace) continue;
    for (const Value* object : objectsOf(pointer))
      if (auto* variable = dyn_cast<AllocaInst>(const_cast<Value*>(object)))
        variable->setAlignment(std::max(variable->getAlign(), getLoadStoreAlignment(&access)));
  }
}

} // namespace

void settleAlignment(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  alignVariables(function);
  const Alignments alignments(function, kernel, variant);
  for (Argument& parameter : function.args())
    parameter.addAttr(Attribute::getWithAlignment(function.getContext(), alignments.of(&parameter)));
  for (Instruction& access : instructions(function))
    if (Value* pointer = getLoadStorePointerOperand(&access); pointer && !access.isAtomic())
      setLoadStoreAlignment(&access, alignments.of(pointer));
}

} // namespace metalloid::passes
