// A kernel being generated: the dice, the launch, the declarations, and the ways to address an array.
#pragma once

#include "notation.hpp"

#include <random>

namespace metalloid::test::random {

// The built-in variables, under the names that the MSL gives them.
inline const Expr i = builtin(Linear), t = builtin(Index), lane = builtin(Lane), simd = builtin(Simd),
                  g = builtin(Group), n = builtin(Count), u = builtin(Parameter);

// An element to access, and a condition without which it is out of bounds; none if `guard` is a constant.
struct Access {
  Expr place;
  Expr guard = number(1, Type::Bool);

  Expr read() const { return guard.op == Op::Constant ? place : choose(guard, place, number(7)); }
  Statement guarded(Statement statement) const {
    return guard.op == Op::Constant ? statement : when(guard, {std::move(statement)});
  }
};

class Draft {
public:
  Draft(uint64_t seed, uint64_t attempt);

  uint32_t below(uint32_t limit) { return uint32_t(engine_() % limit); }
  uint32_t between(uint32_t low, uint32_t high) { return low + below(high - low + 1); }
  bool chance(uint32_t percent) { return below(100) < percent; }
  template <class T> T oneOf(std::initializer_list<T> options) { return options.begin()[below(options.size())]; }
  template <class T> T oneOf(const std::vector<T>& options) { return options[below(options.size())]; }
  Type anyType();

  // Comes first. Picks the launch, and starts the kernel with the statements that compute i, g and n.
  void chooseLaunch(bool manyGroups);
  uint32_t threadCount() const { return volume(kernel.launch.threads); }
  uint32_t groupVolume() const { return volume(kernel.launch.groupSize); }
  uint32_t groupCount() const { return volume(kernel.launch.groups()); }

  Expr addVariable(Function& owner, const char* prefix, Type type = Type::UInt);
  size_t addArray(const char* prefix, Space space, Type type, uint32_t length, bool atomic = false);
  size_t addInput(Type type);
  // An element of a new device array that no other thread has.
  Access addOutput(Type type);

  Expr at(size_t array, Expr index) const { return {Op::Load, kernel.arrays[array].type, array, {std::move(index)}}; }
  // Some element of an input; `scattered` is used if the address is to be arbitrary.
  Access inputElement(size_t input, const Expr& scattered, bool inHelper);
  // The same element for every thread of a threadgroup.
  Expr uniformElement(size_t input);

  // Converts between any two types, vectors too.
  Expr as(Type type, Expr value);
  Statement barrier() { return {Kind::Barrier, below(3)}; }

  Kernel kernel;

private:
  Extent anyGroupSize(bool manyGroups);

  std::mt19937_64 engine_;
};

} // namespace metalloid::test::random
