// Conversions to and from halves at run time, for which Clang 14 calls the library.
#include "../support/expect.h"

#include <simd/simd.h>

int main(void) {
  const volatile double tenth = 0.1;
  const simd_float2 fromDoubles = simd_float(simd_half(simd_make_double2(tenth, -2049)));
  const simd_float2 fromFloats = simd_float(simd_half(simd_make_float2((float)tenth, -2049)));
  EXPECT(simd_equal(fromDoubles, simd_make_float2(0x1.998p-4F, -2048)) && simd_equal(fromFloats, fromDoubles));
  return failures;
}
