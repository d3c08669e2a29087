#include "draft.hpp"

namespace metalloid::test::random {
namespace {

// Row-major, with x fastest.
Expr flatten(unsigned firstAxis, const Extent& size) {
  Expr index = builtin(firstAxis);
  if (size[1] > 1) index = index + builtin(firstAxis + 1) * size[0];
  if (size[2] > 1) index = index + builtin(firstAxis + 2) * (size[0] * size[1]);
  return index;
}

} // namespace

Draft::Draft(uint64_t seed, uint64_t attempt) : engine_(seed << 16 | attempt) {
  kernel.seed = seed;
  for (const std::string vector : {"position", "place", "group", "size"})
    for (const char* axis : {".x", ".y", ".z"}) kernel.variables.push_back({vector + axis});
  for (const char* name : {"t", "lane", "simd", "u", "i", "g", "n"}) kernel.variables.push_back({name});
  kernel.main.locals = {Linear, Group, Count};
}

Type Draft::anyType() {
  return oneOf({Type::Char, Type::UChar, Type::Short, Type::UShort, Type::Int, Type::UInt, Type::UInt, Type::Long,
                Type::ULong, Type::UInt4, Type::UInt4});
}

Extent Draft::anyGroupSize(bool manyGroups) {
  if (manyGroups)
    return oneOf<Extent>({{32, 1, 1},
                          {64, 1, 1},
                          {64, 1, 1},
                          {32 * between(1, 4), 1, 1},
                          {between(1, 70), 1, 1},
                          {8, 8, 1},
                          {16, 4, 1},
                          {5, 7, 1},
                          {4, 4, 2}});
  switch (below(10)) {
  case 0: return {between(1, 100), 1, 1};
  case 1: return {between(1, 1024), 1, 1};
  case 2: return {between(1, 40), between(1, 12), 1};
  case 3: return {between(1, 9), between(1, 6), between(2, 5)};
  case 4: return {1U << below(7), 1U << below(5), 1};
  case 5: return oneOf<Extent>({{16, 16, 1}, {32, 4, 1}, {8, 8, 1}, {8, 4, 4}, {32, 2, 2}, {4, 4, 4}, {1, 1, 64}});
  case 6: return {32 * between(1, 7), 1, 1};
  default: return {32U << below(6), 1, 1};
  }
}

void Draft::chooseLaunch(bool manyGroups) {
  Launch& launch = kernel.launch;
  launch.groupSize = anyGroupSize(manyGroups);
  launch.parameter = below(1000);
  const bool flat = launch.groupSize[1] * launch.groupSize[2] == 1 && chance(85);
  Extent groups{between(1, flat ? 9 : 3), 1, 1};
  if (!flat) groups = {groups[0], between(1, 3), launch.groupSize[2] > 1 || chance(20) ? between(1, 2) : 1};
  // From 8,192 threadgroups the engines use their transformations for large grids.
  if (manyGroups) groups[0] = between(8200, 8400) / (groups[1] * groups[2]);
  const bool ragged = chance(40);
  for (size_t axis = 0; axis < 3; ++axis)
    launch.threads[axis] =
        groups[axis] * launch.groupSize[axis] - (ragged && chance(75) ? below(launch.groupSize[axis]) : 0);

  const bool fromGroup = flat && chance(35);
  const Expr groupWidth = ragged ? number(groupVolume()) : builtin(SizeX);
  kernel.main.body = {
      assign(g, flatten(GroupX, groups)),
      assign(i, fromGroup ? g * groupWidth + t : flatten(PositionX, launch.threads)),
      assign(n, flat ? builtin(SizeX) : builtin(SizeX) * builtin(SizeX + 1) * builtin(SizeX + 2)),
  };
}

Expr Draft::addVariable(Function& owner, const char* prefix, Type type) {
  const size_t id = kernel.variables.size();
  kernel.variables.push_back({prefix + std::to_string(id - BuiltinCount), type});
  owner.locals.push_back(id);
  return {Op::Variable, type, id};
}

size_t Draft::addArray(const char* prefix, Space space, Type type, uint32_t length, bool atomic) {
  const size_t id = kernel.arrays.size();
  kernel.arrays.push_back({prefix + std::to_string(id), space, type, length, atomic, id});
  return id;
}

size_t Draft::addInput(Type type) {
  return addArray("in", chance(15) ? Space::Constant : Space::Input, type, 3 * threadCount() + 1024);
}

Access Draft::addOutput(Type type) {
  const uint32_t count = threadCount();
  const size_t array = addArray("out", Space::Device, type, 2 * count + 8);
  switch (below(12)) {
  case 0: return {at(array, i * 2 + below(2))};
  case 1: return {at(array, number(count - 1) - i)};
  case 2: return {at(array, i - 1), i != 0};
  case 3: return {at(array, cast(Type::ULong, i) * 1000003 % count)}; // a prime above any count, so a permutation
  case 4: return {at(array, i ^ between(1, 7))};
  case 5: return {at(array, cast(Type::Int, i) + below(8))};
  default: return {at(array, i)};
  }
}

Access Draft::inputElement(size_t input, const Expr& scattered, bool inHelper) {
  const uint32_t count = threadCount(), offset = oneOf({1U, 1U, 2U, 5U, 32U, 33U});
  const Expr x = inHelper ? lane : builtin(PositionX), y = inHelper ? simd : builtin(PositionX + 1);
  switch (below(20)) {
  case 0: return {at(input, i * between(2, 3) + below(3))};
  case 1: return {at(input, i - offset), number(offset) <= i};
  case 2: return {at(input, i + (0 - offset)), number(offset) <= i};
  case 3: return {at(input, cast(Type::Int, i) - offset), number(0, Type::Int) <= cast(Type::Int, i) - offset};
  case 4: return {at(input, t - offset), number(offset) <= t};
  case 5: return {at(input, cast(Type::UChar, i + below(256)))};
  case 6: return {at(input, cast(Type::Int, cast(Type::Char, t + u)) + 128)};
  case 7: return {at(input, (i + offset) % count)};
  case 8: return {at(input, binary(Op::Min, i + offset, number(count - 1)))};
  case 9: return {at(input, i / oneOf({2U, 3U, 4U, 32U}))};
  case 10: return {at(input, number(count + offset) - i)};
  case 11: return {at(input, cast(Type::ULong, i) + u)};
  case 12: return {at(input, oneOf({x, y, t, lane, simd, x * kernel.launch.threads[1] + y}))};
  case 13: return {uniformElement(input)};
  case 14:
  case 15: return {at(input, scattered % kernel.arrays[input].length)};
  case 16: return {at(input, i + count * below(3))};
  default: return {at(input, i)};
  }
}

Expr Draft::uniformElement(size_t input) { return at(input, oneOf({g, u, number(below(100)), g + u})); }

Expr Draft::as(Type type, Expr value) {
  if (value.type == Type::UInt4 && type != Type::UInt4)
    value = {Op::Component, Type::UInt, below(4), {std::move(value)}};
  if (type == Type::UInt4 && value.type != Type::UInt4) value = cast(Type::UInt, std::move(value));
  return cast(type, std::move(value));
}

} // namespace metalloid::test::random
