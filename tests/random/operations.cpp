#include "operations.hpp"

#include <algorithm>
#include <bit>

namespace metalloid::test::random {
namespace {

using Bits = unsigned __int128;

// Before it is cut to the type's width. Only the product of two 64-bit values can wrap here.
Value exact(Op op, Type type, Value left, Value right) {
  if ((op == Op::Divide || op == Op::Remainder) && right <= 0) throw Undefined("a divisor that is not positive");
  if ((op == Op::ShiftLeft || op == Op::ShiftRight) && (right < 0 || right >= 8 * facts(type).bytes))
    throw Undefined("a shift past the type's width");
  switch (op) {
  case Op::Add: return left + right;
  case Op::Subtract: return left - right;
  case Op::Multiply: return Value(Bits(left) * Bits(right));
  case Op::Divide: return left / right;
  case Op::Remainder: return left % right;
  case Op::And: return left & right;
  case Op::Or: return left | right;
  case Op::Xor: return left ^ right;
  case Op::ShiftLeft: return left << right;
  case Op::ShiftRight: return left >> right;
  case Op::Min: return std::min(left, right);
  case Op::Max: return std::max(left, right);
  case Op::FloatProduct:
    if (left * right > 1 << 24) throw Undefined("an inexact float");
    return left * right;
  case Op::Less: return left < right;
  case Op::LessEqual: return left <= right;
  case Op::Equal: return left == right;
  case Op::NotEqual: return left != right;
  default: throw std::logic_error("not a binary operator");
  }
}

Value fold(Op op, Type type, uint32_t lanes, std::span<const Value> values) {
  if (!lanes) return 0;
  Value result = values[std::countr_zero(lanes)];
  while ((lanes &= lanes - 1) != 0) result = exact(op, type, result, values[std::countr_zero(lanes)]);
  return convert(result, type);
}

} // namespace

Value convert(Value value, Type type) {
  if (type == Type::Bool) return value != 0;
  const unsigned spare = 128 - 8 * facts(type).bytes;
  return facts(type).isSigned ? value << spare >> spare : Value(Bits(value) << spare >> spare);
}

Value component(Value vector, unsigned which) { return uint32_t(vector >> (32 * which)); }

Value makeVector(const std::array<Value, 4>& components) {
  Value vector = 0;
  for (unsigned which = 0; which < 4; ++which) vector |= Value(uint32_t(components[which])) << (32 * which);
  return vector;
}

Value evaluateBinary(Op op, Type type, Value left, Value right) {
  if (type == Type::UInt4) {
    std::array<Value, 4> components{};
    for (unsigned which = 0; which < 4; ++which)
      components[which] = exact(op, Type::UInt, component(left, which), component(right, which));
    return makeVector(components);
  }
  const Value wide = exact(op, type, left, right), result = convert(wide, type);
  if (facts(type).isSigned && wide != result) throw Undefined("signed overflow");
  return result;
}

Value evaluateAcrossLanes(Op op, Type type, uint32_t active, unsigned lane, std::span<const Value> values,
                          unsigned by) {
  const uint32_t before = active & ((1U << lane) - 1);
  const auto from = [&](unsigned source) { return active >> source & 1 ? values[source] : 0; };
  switch (op) {
  case Op::SimdSum: return fold(Op::Add, type, active, values);
  case Op::SimdAll:
  case Op::SimdMin: return fold(Op::Min, type, active, values);
  case Op::SimdAny:
  case Op::SimdMax: return fold(Op::Max, type, active, values);
  case Op::SimdXor: return fold(Op::Xor, type, active, values);
  case Op::SimdInclusiveSum: return fold(Op::Add, type, before | 1U << lane, values);
  case Op::SimdExclusiveSum: return fold(Op::Add, type, before, values);
  case Op::SimdIsFirst: return before == 0;
  case Op::SimdBroadcastFirst: return values[std::countr_zero(active)];
  case Op::SimdBallot: {
    Value votes = 0;
    for (unsigned voter = 0; voter < simdWidth; ++voter) votes |= from(voter) << voter;
    return votes;
  }
  default: break;
  }
  if (by >= simdWidth) throw Undefined("a shuffle from no lane");
  switch (op) {
  case Op::SimdShuffle: return from(by);
  case Op::SimdShuffleXor: return from(lane ^ by);
  case Op::SimdShuffleUp: return from(lane < by ? lane : lane - by);
  case Op::SimdShuffleDown: return from(lane + by >= simdWidth ? lane : lane + by);
  default: throw std::logic_error("not a SIMD function");
  }
}

} // namespace metalloid::test::random
