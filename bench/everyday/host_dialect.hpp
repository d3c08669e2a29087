// Makes a kernel a C++ function that does the work of one thread, which gives the results that the runners must match.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace metalloid::bench::host {

using uchar = uint8_t;
using ushort = uint16_t;
using uint = uint32_t;
using ulong = uint64_t;
using float4 = float __attribute__((ext_vector_type(4)));
using Index = size_t;
using Position = std::array<size_t, 2>;

using std::abs, std::atan2, std::cos, std::exp, std::fabs, std::floor, std::fmax, std::log, std::max, std::min,
    std::popcount, std::pow, std::sin, std::sqrt, std::tanh;

} // namespace metalloid::bench::host

#define KERNEL(name, ...) inline void name(Position position, __VA_ARGS__)
#define GLOBAL_X position[0]
#define GLOBAL_Y position[1]
#define IN(type) const type*
#define OUT(type) type* // NOLINT(bugprone-macro-parentheses)
#define VALUE(type) const type
