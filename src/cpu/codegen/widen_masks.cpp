#include "cpu/codegen/widen_masks.hpp"

#include "ir/intrinsics.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned testedLanes = 8;

Type* wordsFor(const Value* mask) { return mask->getType()->getWithNewBitWidth(32); }

bool isMask(const Value* value) {
  const auto* type = dyn_cast<FixedVectorType>(value->getType());
  return type && type->getNumElements() >= testedLanes && type->getNumElements() <= ir::simdWidth &&
         isPowerOf2_32(type->getNumElements()) && type->getElementType()->isIntegerTy(1);
}

bool isLogic(const Value* value) {
  return isMask(value) && (isa<PHINode, SelectInst>(value) ||
                           (isa<BinaryOperator>(value) && cast<Instruction>(value)->isBitwiseLogicOp()));
}

bool comparesWords(const Value* value) {
  return isMask(value) && isa<CmpInst>(value) &&
         cast<CmpInst>(value)->getOperand(0)->getType()->getScalarSizeInBits() == 32;
}

class MaskWidener {
public:
  explicit MaskWidener(Function& function) : builder_(function.getContext()) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        if (isLogic(&instruction) && (isa<PHINode>(instruction) || any_of(instruction.operands(), [&](Value* operand) {
                                        return logic_.contains(operand) || comparesWords(operand);
                                      })))
          logic_.insert(&instruction);
        else if (comparesWords(&instruction))
          comparisons_.push_back(&instruction);
  }

  void run() {
    for (Value* value : logic_) wide_[value] = rebuild(*cast<Instruction>(value));
    for (Value* value : logic_) {
      if (auto* phi = dyn_cast<PHINode>(value))
        for (auto [incoming, block] : zip_equal(phi->incoming_values(), phi->blocks()))
          cast<PHINode>(wide_[phi])->addIncoming(wide(incoming), block);
      for (Use& use : make_early_inc_range(value->uses()))
        if (!logic_.contains(use.getUser())) narrow(use);
    }
    for (Instruction* comparison : comparisons_)
      for (Use& use : make_early_inc_range(comparison->uses()))
        if (isTestForAny(*use.getUser())) narrow(use);
    for (Value* value : logic_) cast<Instruction>(value)->dropAllReferences();
    for (Value* value : logic_) cast<Instruction>(value)->eraseFromParent();
  }

private:
  Value* wide(Value* mask) {
    if (Value* known = wide_.lookup(mask)) return known;
    const IRBuilderBase::InsertPointGuard guard(builder_);
    if (auto* definition = dyn_cast<Instruction>(mask))
      builder_.SetInsertPoint(*definition->getInsertionPointAfterDef());
    return wide_[mask] = builder_.CreateSExt(mask, wordsFor(mask));
  }

  Value* rebuild(Instruction& logic) {
    using namespace PatternMatch;
    builder_.SetInsertPoint(&logic);
    Value *a = nullptr, *b = nullptr;
    if (isa<PHINode>(logic)) return builder_.CreatePHI(wordsFor(&logic), logic.getNumOperands());
    // No optimisation follows that could make anything of poison in an inactive lane.
    if (match(&logic, m_LogicalAnd(m_Value(a), m_Value(b)))) return builder_.CreateAnd(wide(a), wide(b));
    if (match(&logic, m_LogicalOr(m_Value(a), m_Value(b)))) return builder_.CreateOr(wide(a), wide(b));
    if (!isa<SelectInst>(logic)) return builder_.CreateXor(wide(logic.getOperand(0)), wide(logic.getOperand(1)));
    Value* condition = logic.getOperand(0);
    return builder_.CreateSelect(isMask(condition) ? builder_.CreateIsNeg(wide(condition)) : condition,
                                 wide(logic.getOperand(1)), wide(logic.getOperand(2)));
  }

  static bool isTestForAny(const User& user) {
    using namespace PatternMatch;
    return isa<BitCastInst>(user) && user.getType()->isIntegerTy() && all_of(user.users(), [](const User* test) {
             return match(test, m_ICmp(m_Value(), m_Zero())) && cast<ICmpInst>(test)->isEquality();
           });
  }

  void narrow(Use& use) {
    auto* user = cast<Instruction>(use.getUser());
    builder_.SetInsertPoint(user);
    Value* lanes = wide(use.get());
    use.set(builder_.CreateIsNeg(lanes));
    if (isa<SExtInst, ZExtInst>(user) && user->getType() == lanes->getType())
      return user->replaceAllUsesWith(isa<SExtInst>(user) ? lanes : builder_.CreateLShr(lanes, 31));
    // Whether any lane is set is told from one register.
    if (!isTestForAny(*user)) return;
    for (unsigned half = user->getType()->getIntegerBitWidth() / 2; half >= testedLanes; half /= 2)
      lanes = builder_.CreateOr(builder_.CreateShuffleVector(lanes, createSequentialMask(0, half, 0)),
                                builder_.CreateShuffleVector(lanes, createSequentialMask(half, half, 0)));
    Value* bits = builder_.CreateBitCast(builder_.CreateIsNeg(lanes), builder_.getInt8Ty());
    user->replaceAllUsesWith(builder_.CreateZExt(bits, user->getType()));
  }

  IRBuilder<> builder_;
  SmallSetVector<Value*, 16> logic_;
  SmallVector<Instruction*> comparisons_;
  DenseMap<Value*, Value*> wide_;
};

} // namespace

void keepMasksWide(Function& function) { MaskWidener(function).run(); }

void keepBlends(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    auto* blend = store ? dyn_cast<SelectInst>(store->getValueOperand()) : nullptr;
    const auto isOldValue = [&](const Value* value) {
      return getLoadStorePointerOperand(value) == store->getPointerOperand();
    };
    if (blend && any_of(blend->operand_values(), isOldValue)) store->setVolatile(true);
  }
}

} // namespace metalloid::cpu
