#include "passes/prepare/find_strides.hpp"

#include "ir/launch.hpp"
#include "passes/primitives.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

using namespace llvm;

namespace metalloid::passes {
namespace {

// An address with so many low zeros allows the widest access. A division by a constant uses up more.
constexpr int widestZeros = 4, mostZeros = 6;

// A value that helps an address if it has so many low zeros.
struct Wish {
  Value* value;
  int zeros;
  bool isInBytes;
};

class Finder {
public:
  void follow(GEPOperator& address, const DataLayout& layout) {
    SmallMapVector<Value*, APInt, 4> terms;
    APInt constant(64, 0);
    address.collectOffset(layout, 64, terms, constant);
    for (auto& [index, scale] : terms) add({index, widestZeros - int(scale.countr_zero()), scale.isOne()});
    while (!wishes_.empty()) follow(wishes_.pop_back_val());
  }

  std::vector<Stride> strides() const {
    const auto all = make_second_range(strides_);
    return {all.begin(), std::next(all.begin(), std::min<ptrdiff_t>(std::ssize(strides_), ir::StrideZeros().size()))};
  }

private:
  void add(Wish wish) {
    wish.zeros = std::min(wish.zeros, mostZeros);
    if (int& known = seen_[{wish.value, wish.isInBytes}]; wish.zeros > known) {
      known = wish.zeros;
      wishes_.push_back(wish);
    }
  }

  void follow(const Wish& wish) {
    using namespace PatternMatch;
    auto* instruction = dyn_cast<Instruction>(wish.value);
    if (!instruction) return;
    Value* operand = nullptr;
    const APInt* number = nullptr;
    const auto scaled = [&](int zeros) { add({operand, wish.zeros - zeros, wish.isInBytes && zeros <= 0}); };
    if (match(instruction, m_c_Mul(m_Value(operand), m_APInt(number)))) return scaled(int(number->countr_zero()));
    if (match(instruction, m_Shl(m_Value(operand), m_APInt(number)))) return scaled(int(number->getLimitedValue(64)));
    if (match(instruction, m_IDiv(m_Value(operand), m_Power2(number))))
      return divided(operand, wish, number->logBase2());
    if (match(instruction, m_Shr(m_Value(operand), m_APInt(number))))
      return divided(operand, wish, number->getLimitedValue(64));
    if (match(instruction, m_ExtractElt(m_Value(operand), m_APInt(number)))) return note(operand, *number, wish);
    if (auto* member = dyn_cast<ExtractValueInst>(instruction)) {
      operand = FindInsertedValue(member->getAggregateOperand(), member->getIndices());
      if (operand) scaled(0);
    }
    if (isa<LoadInst>(instruction)) return note(instruction, APInt(32, 0), wish);
    if (isa<PHINode, SelectInst, ZExtInst, SExtInst, TruncInst>(instruction) ||
        is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, instruction->getOpcode()))
      for (Value* each : instruction->operands())
        if (!each->getType()->isIntegerTy(1)) add({each, wish.zeros, wish.isInBytes});
  }

  void divided(Value* dividend, const Wish& wish, uint64_t shift) {
    if (shift < mostZeros) add({dividend, wish.zeros + int(shift), false});
  }

  void note(Value* source, const APInt& element, const Wish& wish) {
    auto* load = dyn_cast<LoadInst>(source);
    const auto place = load ? fixedPlaceOf(*load) : std::nullopt;
    if (!place) return;
    const uint32_t offset = place->offset + element.getLimitedValue(16) * load->getType()->getScalarSizeInBits() / 8;
    Stride& stride = strides_.try_emplace({place->argument, offset}, Stride{place->argument, offset}).first->second;
    stride.usefulZeros = std::max<uint32_t>(stride.usefulZeros, wish.zeros);
    stride.isInBytes |= wish.isInBytes;
  }

  SmallVector<Wish> wishes_;
  DenseMap<std::pair<Value*, unsigned>, int> seen_;
  std::map<std::pair<uint32_t, uint32_t>, Stride> strides_;
};

} // namespace

std::vector<Stride> findStrides(Function& function) {
  Finder finder;
  for (Instruction& instruction : instructions(function))
    if (auto* address = dyn_cast<GEPOperator>(&instruction))
      if (is_contained({ir::DeviceSpace, ir::ThreadgroupSpace}, address->getPointerAddressSpace()))
        finder.follow(*address, function.getDataLayout());
  return finder.strides();
}

} // namespace metalloid::passes
