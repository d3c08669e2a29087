// What Clang 14 calls to convert an __fp16. It passes halves as integers, and GCC's library has no such functions.
#include <bit>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier)
#pragma GCC visibility push(default)
extern "C" {

float __gnu_h2f_ieee(uint16_t bits) { return std::bit_cast<_Float16>(bits); }
uint16_t __gnu_f2h_ieee(float value) { return std::bit_cast<uint16_t>(_Float16(value)); }

// GCC does have this one, but returns the half in a vector register, so the compiler drivers have the linker rename
// it. The program may hold code from both compilers, and a structure like this is returned in both registers.
struct HalfForAnyCompiler {
  uint64_t asInteger;
  _Float16 asHalf;
};

HalfForAnyCompiler __wrap___truncdfhf2(double value) {
  const auto half = _Float16(value);
  return {std::bit_cast<uint16_t>(half), half};
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
