// Arithmetic on sizes. GPU kernels include this file too.
#pragma once

#include <cstdint>

namespace metalloid {

constexpr uint64_t kibibyte = 1024, mebibyte = 1024 * kibibyte;

constexpr uint64_t divideUp(uint64_t value, uint64_t step) { return (value + step - 1) / step; }
constexpr uint64_t roundDown(uint64_t value, uint64_t step) { return value / step * step; }
constexpr uint64_t roundUp(uint64_t value, uint64_t step) { return divideUp(value, step) * step; }

} // namespace metalloid
