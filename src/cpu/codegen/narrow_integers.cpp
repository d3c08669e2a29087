#include "cpu/codegen/narrow_integers.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace metalloid::cpu {
namespace {

constexpr unsigned wordBits = 32, shortBits = 16;
// Fewer do not pay for extending the result.
constexpr unsigned fewestOperations = 3;

bool fits(const ConstantRange& range) { return range.getMinSignedBits() <= shortBits; }

class Narrower {
public:
  void run(Function& function) {
    SmallVector<Instruction*> found;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        if (const auto small = analyze(instruction); small && fits(small->range))
          small_.try_emplace(found.emplace_back(&instruction), *small);
    for (Instruction* word : found) {
      const auto needsWord = [&](const Use& use) { return !small_.contains(use.getUser()); };
      if (small_.at(word).operations < fewestOperations || none_of(word->uses(), needsWord)) continue;
      Value* result = narrow(word);
      word->replaceUsesWithIf(IRBuilder<>(word).CreateSExt(result, word->getType()), needsWord);
    }
  }

private:
  struct Small {
    ConstantRange range;
    unsigned operations = 0; // that lead to it, up to `fewestOperations`
  };

  static auto inputsOf(Instruction& operation) {
    const auto* call = dyn_cast<IntrinsicInst>(&operation);
    return ArrayRef(operation.op_begin(), call && call->getIntrinsicID() == Intrinsic::abs ? 1 : 2);
  }

  std::optional<Small> analyze(Instruction& instruction) const {
    if (!instruction.getType()->isIntegerTy(wordBits)) return std::nullopt;
    if (isa<ZExtInst, SExtInst>(instruction) && isa<LoadInst>(instruction.getOperand(0)) &&
        instruction.getOperand(0)->getType()->isIntegerTy(8))
      return Small{ConstantRange::getFull(8).castOp(cast<CastInst>(instruction).getOpcode(), wordBits)};
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!isa<BinaryOperator, MinMaxIntrinsic>(instruction) && !(call && call->getIntrinsicID() == Intrinsic::abs))
      return std::nullopt;
    SmallVector<ConstantRange, 2> ranges;
    unsigned operations = 1;
    for (const Value* input : inputsOf(instruction)) {
      const auto found = small_.find(input);
      if (found == small_.end() && !isa<ConstantInt>(input)) return std::nullopt;
      if (found != small_.end()) operations += found->second.operations;
      ranges.push_back(found != small_.end() ? found->second.range
                                             : ConstantRange(cast<ConstantInt>(input)->getValue()));
    }
    const unsigned opcode = instruction.getOpcode();
    const bool needsNoSign = instruction.isIntDivRem() || opcode == Instruction::LShr;
    if (!all_of(ranges, fits) || (instruction.isShift() && ranges[1].getUnsignedMax().uge(shortBits)) ||
        (instruction.isIntDivRem() && !isa<ConstantInt>(instruction.getOperand(1))) ||
        (needsNoSign && !all_of(ranges, std::mem_fn(&ConstantRange::isAllNonNegative))))
      return std::nullopt;
    return Small{ranges.size() == 1 ? ranges[0].abs()
                 : call             ? ConstantRange::intrinsic(call->getIntrinsicID(), ranges)
                                    : ranges[0].binaryOp(Instruction::BinaryOps(opcode), ranges[1]),
                 std::min(operations, fewestOperations)};
  }

  Value* narrow(Value* word) {
    Type* type = word->getType()->getWithNewBitWidth(shortBits);
    auto* operation = dyn_cast<Instruction>(word);
    if (!operation) return ConstantExpr::getTrunc(cast<Constant>(word), type);
    if (Value* known = shorts_.lookup(word)) return known;
    IRBuilder<> builder(operation);
    if (auto* extension = dyn_cast<CastInst>(operation))
      return shorts_[word] = builder.CreateCast(extension->getOpcode(), extension->getOperand(0), type);
    auto inputs = map_to_vector(inputsOf(*operation), [&](Value* input) { return narrow(input); });
    if (inputs.size() == 1) inputs.push_back(builder.getFalse());
    auto* call = dyn_cast<IntrinsicInst>(operation);
    return shorts_[word] = call ? builder.CreateIntrinsic(type, call->getIntrinsicID(), inputs)
                                : builder.CreateNAryOp(operation->getOpcode(), inputs);
  }

  DenseMap<const Value*, Small> small_;
  DenseMap<const Value*, Value*> shorts_;
};

} // namespace

void narrowIntegers(Function& function) { Narrower().run(function); }

} // namespace metalloid::cpu
