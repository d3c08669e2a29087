#include "passes/analysis/thread_table.hpp"

#include "passes/primitives.hpp"

#include <llvm/ADT/Sequence.h>

using namespace llvm;

namespace metalloid::passes {

ThreadTable::ThreadTable(size_t count, function_ref<uint32_t(unsigned)> valueAt) {
  for (const unsigned thread : seq<unsigned>(count)) values_.push_back(valueAt(thread));
  for (const size_t period : {size_t(ir::simdWidth), size_t(1)})
    if (size() > period && values().drop_front(period) == values().drop_back(period)) values_.truncate(period);
}

bool ThreadTable::variesBetweenSimdgroups() const { return size() > ir::simdWidth; }

unsigned ThreadTable::trailingZeros() const {
  uint32_t bits = 0;
  for (const uint32_t value : values_) bits |= value;
  return countr_zero(bits);
}

bool ThreadTable::isLinear() const {
  return all_of(seq<unsigned>(1, size()), [&](unsigned thread) {
    const unsigned highest = bit_floor(thread);
    return values_[thread] - values_[thread - highest] == values_[highest] - values_[0];
  });
}

Value* ThreadTable::build(IRBuilderBase& builder) const {
  const unsigned bits = Log2_32_Ceil(size()), laneBits = Log2_32(ir::simdWidth);
  const auto amountOf = [&](unsigned bit) { return values_[1U << bit] - values_[0]; };
  Value* sum = builder.getInt32(values_[0]);
  for (unsigned first = 0, end = 0; first < bits; first = end) {
    // Bits whose amounts double are taken together.
    for (end = first + 1; end < bits && end != laneBits && amountOf(end) == 2 * amountOf(end - 1);) ++end;
    if (amountOf(first) == 0) continue;
    Value* index = createOp(builder, first < laneBits ? Op::Lane : Op::Simdgroup, builder.getInt32Ty());
    Value* field = builder.CreateAnd(builder.CreateLShr(index, first % laneBits), (1U << (end - first)) - 1);
    sum = builder.CreateAdd(builder.CreateMul(field, builder.getInt32(amountOf(first))), sum);
  }
  return sum;
}

ThreadTable ThreadTable::operator+(const ThreadTable& other) const {
  return {std::max(size(), other.size()), [&](unsigned thread) { return (*this)[thread] + other[thread]; }};
}

ThreadTable ThreadTable::operator-(const ThreadTable& other) const { return *this + other * ThreadTable(~0U); }

ThreadTable ThreadTable::operator*(const ThreadTable& other) const {
  return {std::max(size(), other.size()), [&](unsigned thread) { return (*this)[thread] * other[thread]; }};
}

} // namespace metalloid::passes
