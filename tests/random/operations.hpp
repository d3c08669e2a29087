// What the reference's operators and SIMD functions compute.
#pragma once

#include "tree.hpp"

#include <span>
#include <stdexcept>

namespace metalloid::test::random {

// A scalar extended by its type's sign, or the four components of a vector.
using Value = __int128;

constexpr unsigned simdWidth = 32;

// Thrown when the execution rules do not fix a kernel's results.
struct Undefined : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Value convert(Value value, Type type);
Value component(Value vector, unsigned which);
Value makeVector(const std::array<Value, 4>& components);

// `type` is that of the operands.
Value evaluateBinary(Op op, Type type, Value left, Value right);

// One lane's result. `values` starts at lane 0 and is read only where `active` has a bit.
Value evaluateAcrossLanes(Op op, Type type, uint32_t active, unsigned lane, std::span<const Value> values, unsigned by);

} // namespace metalloid::test::random
