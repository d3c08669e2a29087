// Fast math, as the specification defines it. The approximations are in another file, so that they stay calls here,
// and this file is compiled to let a GPU approximate its divisions.
#include "functions.hpp"

namespace metalloid::math::relaxed {
namespace {

// To [-pi, pi].
float reduce(float x) {
  constexpr Wide turn{2 * pi.high, 2 * pi.low};
  return fma(-nearestWhole(x, 1 / turn.high).value, turn, x);
}

} // namespace

float exp(float x) { return approximate::exp2(x * log2OfE.high); }
float exp10(float x) { return approximate::exp2(x * log2Of10); }
float log(float x) { return approximate::log2(x) * ln2.high; }
float log10(float x) { return approximate::log2(x) * log10Of2.high; }
float powr(float x, float y) { return approximate::exp2(y * approximate::log2(x)); }
// Kernels write pow(x, 2) for a square, which then costs one multiplication.
float pow(float x, float y) {
  const float general = signedPower(x, y, powr(abs(x), y));
  return y == 2 ? x * x : general;
}
float sin(float x) { return approximate::sin(reduce(x)); }
float cos(float x) { return approximate::cos(reduce(x)); }
float tan(float x) { return sin(x) / cos(x); }
float tanh(float x) { return tanhFromLogistic(x, 1 / (approximate::exp2(abs(x) * (2 * log2OfE.high)) + 1)); }
float divide(float x, float y) { return x / y; }

} // namespace metalloid::math::relaxed
