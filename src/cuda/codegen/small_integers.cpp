#include "cuda/codegen/small_integers.hpp"

#include "cuda/codegen/alternative.hpp"
#include "passes/pipeline.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace metalloid::cuda {
namespace {

constexpr int mantissaBits = 23, smallestExponent = -149;
// Factors are scaled by 2^103. A half is a multiple of 2^-24, so its sums stay exact and normal even with the smallest
// weight.
constexpr int factorsExponent = 103, sumsExponent = smallestExponent + factorsExponent, smallestWeight = -56;
// Other factors take this way only if their sizes add up to between these powers of two, or to 0. None then overflows,
// and what is lost lies below 2^-80.
constexpr int smallestTotal = -40, largestTotal = 24;
constexpr unsigned fewestSaved = 16;

bool convertsMany(const BasicBlock& block) {
  uint64_t bits = 0;
  for (const Instruction& instruction : block)
    if (isa<UIToFPInst, SIToFPInst>(instruction) && instruction.getType()->getScalarType()->isFloatTy())
      bits += instruction.getType()->getPrimitiveSizeInBits();
  return bits / 32 > fewestSaved;
}

Value* smallIntegerIn(Value* value) {
  if (!isa<UIToFPInst, SIToFPInst>(value) || !value->getType()->isFloatTy()) return nullptr;
  const auto& conversion = *cast<Instruction>(value);
  const KnownBits bits = computeKnownBits(conversion.getOperand(0), conversion.getDataLayout());
  const bool fits = bits.countMaxActiveBits() <= mantissaBits && (isa<UIToFPInst>(value) || bits.isNonNegative());
  return fits ? conversion.getOperand(0) : nullptr;
}

// Which operand of a product, or of a multiply-add, is a small integer.
std::optional<unsigned> integerOperandOf(Instruction& instruction) {
  if (!match(&instruction, m_FMul(m_Value(), m_Value())) &&
      !match(&instruction, m_CombineOr(m_Intrinsic<Intrinsic::fmuladd>(), m_Intrinsic<Intrinsic::fma>())))
    return std::nullopt;
  for (const unsigned index : {0, 1})
    if (smallIntegerIn(instruction.getOperand(index)) && instruction.getOperand(index)->hasOneUser()) return index;
  return std::nullopt;
}

// A value times a power of two that is at most 1.
struct Factor {
  explicit Factor(Value* whole) : value(whole) {
    Value* other = nullptr;
    const APFloat* weight = nullptr;
    if (!match(whole, m_FMul(m_Value(other), m_APFloat(weight)))) return;
    if (const int log = weight->getExactLog2(); log >= smallestWeight && log <= 0)
      std::tie(value, exponent) = std::pair(other, log);
  }

  bool isHalf() const { return isa<FPExtInst>(value) && cast<FPExtInst>(value)->getSrcTy()->isHalfTy(); }

  Value* value;
  int exponent = 0;
};

// The products with small integers in one block, and the additions that join them.
class Sums {
public:
  explicit Sums(BasicBlock& block) {
    for (Instruction& instruction : block)
      if (const std::optional<unsigned> integer = integerOperandOf(instruction))
        addProduct(instruction, *integer);
      else if (match(&instruction, m_FAdd(m_Value(), m_Value())) &&
               any_of(instruction.operands(), [&](Value* each) { return isPart(each); }))
        addSum(instruction);
  }

  bool areWorthScaling() const {
    const size_t ends = count_if(parts_, [&](Instruction* part) { return isEnd(*part); });
    const size_t unweighted = count_if(factors_, [](Value* factor) { return Factor(factor).exponent == 0; });
    const bool isExact = areOfHalves();
    const size_t added = unweighted + ends + (isExact ? 0 : factors_.size());
    const size_t products = integers_.size() - count(integers_, std::nullopt);
    const auto mayChange = [&](Instruction* part) { return (isExact && !addsOthers_) || part->hasApproxFunc(); };
    return products >= added + fewestSaved && all_of(parts_, mayChange);
  }

  void rewrite() {
    if (areOfHalves() || keepOriginalForOtherSizes()) scale();
  }

private:
  bool isPart(Value* value) const { return isa<Instruction>(value) && parts_.contains(cast<Instruction>(value)); }
  bool isEnd(Instruction& part) const {
    return !all_of(part.users(), [&](User* user) { return isPart(user); });
  }

  bool areOfHalves() const {
    return all_of(factors_, [](Value* factor) { return Factor(factor).isHalf(); });
  }

  void addAddend(Value* addend) { addsOthers_ |= !isPart(addend) && !match(addend, m_AnyZeroFP()); }

  void addProduct(Instruction& product, unsigned integer) {
    Value* factor = product.getOperand(1 - integer);
    if (isPart(factor)) return;
    if (isa<CallInst>(product)) addAddend(product.getOperand(2));
    factors_.insert(factor);
    parts_.insert(&product);
    integers_.emplace_back(integer);
  }

  // A sum that goes on with something else ends here, unless more products follow.
  void addSum(Instruction& sum) {
    const auto addsAProduct = [](User* user) {
      return match(user, m_FAdd(m_Value(), m_Value())) && any_of(user->operands(), [](Value* each) {
               return isa<Instruction>(each) && integerOperandOf(*cast<Instruction>(each));
             });
    };
    const auto isKnown = [&](Value* each) { return isPart(each) || match(each, m_AnyZeroFP()); };
    if (!all_of(sum.operands(), isKnown) && none_of(sum.users(), addsAProduct)) return;
    for (Value* addend : sum.operands()) addAddend(addend);
    parts_.insert(&sum);
    integers_.emplace_back();
  }

  bool keepOriginalForOtherSizes();
  void scale();

  SetVector<Instruction*> parts_;
  SetVector<Value*> factors_;
  bool addsOthers_ = false;                       // values that are no such products
  SmallVector<std::optional<unsigned>> integers_; // for each part that is a product, which operand is the integer
};

Constant* powerOfTwo(IRBuilderBase& builder, int exponent) {
  return ConstantFP::get(builder.getFloatTy(), std::ldexp(1.0, exponent));
}

Value* areInRange(IRBuilderBase& builder, ArrayRef<Value*> factors) {
  SmallVector<Value*> sizes;
  for (Value* factor : factors) sizes.push_back(builder.CreateUnaryIntrinsic(Intrinsic::fabs, Factor(factor).value));
  for (size_t index = 0; index + 1 < sizes.size(); index += 2)
    sizes.push_back(builder.CreateFAdd(sizes[index], sizes[index + 1]));
  Value* total = sizes.back();
  return builder.CreateAnd(builder.CreateFCmpOLT(total, powerOfTwo(builder, largestTotal)),
                           builder.CreateOr(builder.CreateFCmpOGE(total, powerOfTwo(builder, smallestTotal)),
                                            builder.CreateFCmpOEQ(total, ConstantFP::getZero(total->getType()))));
}

// The back end would unpack all the integers before the two ways part, each into a register.
void hideIntegersFromOutside(BasicBlock& block) {
  DenseMap<Value*, Value*> copies;
  for (Instruction& instruction : block)
    for (Use& operand : instruction.operands()) {
      auto* source = dyn_cast<Instruction>(operand);
      Type* type = operand->getType();
      if (!source || source->getParent() == &block || !(type->isIntegerTy(16) || type->isIntegerTy(32))) continue;
      const auto [move, registers] =
          type->isIntegerTy(16) ? std::pair("mov.b16 $0, $1;", "=h,h") : std::pair("mov.b32 $0, $1;", "=r,r");
      Value*& copy = copies[source];
      if (!copy)
        copy = IRBuilder<>(&instruction)
                   .CreateCall(InlineAsm::get(FunctionType::get(type, type, false), move, registers, false), source);
      operand = copy;
    }
}

bool Sums::keepOriginalForOtherSizes() {
  Instruction &first = *parts_.front(), &after = *parts_.back()->getNextNode();
  const auto stretch = make_range(first.getIterator(), after.getIterator());
  const auto isFixed = [](const Instruction& each) {
    return each.mayHaveSideEffects() || (isa<CallInst>(each) && cast<CallInst>(each).isConvergent());
  };
  if (any_of(stretch, isFixed)) return false;
  // The test needs the factors, and the other loads should not wait for it.
  SmallVector<Value*> early;
  for (Value* factor : factors_) early.push_back(Factor(factor).value);
  append_range(early, make_filter_range(make_pointer_range(stretch), IsaPred<LoadInst>));
  if (!all_of(early, [&](Value* value) {
        return hoist(value, first, [&](Instruction& each) { return !parts_.contains(&each); });
      }))
    return false;

  const auto test = [&](IRBuilderBase& builder) { return areInRange(builder, factors_.getArrayRef()); };
  ValueToValueMapTy copies;
  addLikelyCopy(first, *parts_.back(), test, copies);
  hideIntegersFromOutside(*first.getParent());
  parts_ = SetVector<Instruction*>(
      from_range, map_range(parts_, [&](Instruction* part) { return cast<Instruction>(copies[part]); }));
  return true;
}

// A value in two pieces, either of which may be missing. Other addends could be too small to be scaled.
struct Pieces {
  Value *scaled = nullptr, *plain = nullptr;
};

// Either may be missing. The back end does not fuse a product that names its rounding, so that is done here.
Value* add(IRBuilderBase& builder, Value* a, Value* b) {
  if (!a || !b) return a ? a : b;
  if (builder.getFastMathFlags().allowContract())
    for (const auto& [product, addend] : {std::pair(b, a), std::pair(a, b)})
      if (Value* factor = nullptr, *bits = nullptr;
          match(product, m_Intrinsic<Intrinsic::nvvm_mul_rn_f>(m_Value(factor), m_Value(bits))))
        return builder.CreateIntrinsic(Intrinsic::nvvm_fma_rn_f, {factor, bits, addend});
  return builder.CreateFAdd(a, b);
}

void Sums::scale() {
  IRBuilder<> builder(parts_.front());
  DenseMap<Value*, Value*> scaledFactors;
  DenseMap<Value*, Pieces> pieces;
  const auto scaledFactor = [&](Value* whole) {
    const Factor factor(whole);
    Value*& known = scaledFactors[whole];
    return known ? known
                 : known = builder.CreateFMul(factor.value, powerOfTwo(builder, factorsExponent + factor.exponent));
  };
  const auto piecesOf = [&](Value* addend) {
    return match(addend, m_AnyZeroFP()) ? Pieces{addend} : pieces.lookup_or(addend, Pieces{nullptr, addend});
  };
  const auto moveTo = [&](Instruction* part) {
    builder.SetInsertPoint(part);
    // With other flags, the back end could gather the scales into one that is out of range.
    builder.clearFastMathFlags();
    builder.getFastMathFlags().setAllowContract(part->hasAllowContract());
  };
  for (const auto [part, integer] : zip_equal(parts_, integers_)) {
    moveTo(part);
    if (!integer) {
      const Pieces a = piecesOf(part->getOperand(0)), b = piecesOf(part->getOperand(1));
      pieces[part] = {add(builder, a.scaled, b.scaled), add(builder, a.plain, b.plain)};
      continue;
    }
    Value* number = cast<Instruction>(part->getOperand(*integer))->getOperand(0);
    Value* bits = builder.CreateBitCast(builder.CreateZExtOrTrunc(number, builder.getInt32Ty()), builder.getFloatTy());
    Value* factor = scaledFactor(part->getOperand(1 - *integer));
    const Pieces addend = isa<CallInst>(part) ? piecesOf(part->getOperand(2)) : Pieces();
    // Unlike LLVM's own operations, these two never flush.
    pieces[part] = {addend.scaled ? builder.CreateIntrinsic(Intrinsic::nvvm_fma_rn_f, {factor, bits, addend.scaled})
                                  : builder.CreateIntrinsic(Intrinsic::nvvm_mul_rn_f, {factor, bits}),
                    addend.plain};
  }
  // Those that only other parts used are left with no use.
  for (Instruction* part : parts_) {
    moveTo(part);
    const auto [scaled, plain] = pieces[part];
    part->replaceAllUsesWith(add(builder, builder.CreateFMul(scaled, powerOfTwo(builder, -sumsExponent)), plain));
  }
}

} // namespace

void multiplyWithoutConverting(Function& entry) {
  if (none_of(entry, convertsMany)) return;
  // The hardware has no vectors but pairs of 16-bit numbers.
  passes::runLlvmPasses(entry, "expand-reductions,scalarizer<min-bits=32>,instsimplify");
  for (BasicBlock* block : to_vector(make_pointer_range(entry)))
    if (Sums sums(*block); sums.areWorthScaling()) sums.rewrite();
  passes::runLlvmPasses(entry, "adce");
}

} // namespace metalloid::cuda
