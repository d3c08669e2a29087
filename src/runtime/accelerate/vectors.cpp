#include "accelerate/split_complex.hpp"

#include <algorithm>
#include <compare>
#include <numbers>

using namespace metalloid::accelerate;

namespace {

template <class Term> double sum(vDSP_Stride count, Term term) {
#pragma clang fp reassociate(on)
  double total = 0;
  for (vDSP_Stride i = 0; i < count; ++i) total += term(i);
  return total;
}

// The first of the largest, or `least` if there is none above it.
template <class Real, class Term> auto largest(vDSP_Stride count, Real least, Term term) {
  struct {
    Real value;
    vDSP_Stride place;
  } found{least, 0};
  for (vDSP_Stride i = 0; i < count; ++i)
    if (term(i) > found.value) found = {term(i), i};
  return found;
}

template <class Real> void window(Real* out, vDSP_Length n, int flags, double level, double first, double second) {
  for (vDSP_Length i = 0; i < (flags & vDSP_HALF_WINDOW ? (n + 1) / 2 : n); ++i) {
    const double angle = 2 * std::numbers::pi * i / n;
    out[i] = level - first * std::cos(angle) + second * std::cos(2 * angle);
  }
}

} // namespace

// In these, `i` counts to `n`.
#define AT(vector) vector[i * vector##Stride]
#define FOR_EACH for (vDSP_Stride i = 0; i < vDSP_Stride(n); ++i)
#define SUM(term) sum(n, [&](vDSP_Stride i) { return term; })
#define LARGEST(term, least) largest<VDSP_REAL>(n, least, [&](vDSP_Stride i) { return term; })

#define DEFINE_CONVERSION(name, From, To, rounded)                                                                     \
  void name(VDSP_IN(From, a), VDSP_OUT(To, out), vDSP_Length n) { FOR_EACH AT(out) = rounded(AT(a)); }
#define DEFINE_CONVERSIONS(name, Integer)                                                                              \
  DEFINE_CONVERSION(VDSP(vDSP_vflt##name), Integer, VDSP_REAL, )                                                       \
  DEFINE_CONVERSION(VDSP(vDSP_vfix##name), VDSP_REAL, Integer, )                                                       \
  DEFINE_CONVERSION(VDSP(vDSP_vfixr##name), VDSP_REAL, Integer, std::rint)

DEFINE_CONVERSION(vDSP_vspdp, float, double, )
DEFINE_CONVERSION(vDSP_vdpsp, double, float, )

#define VDSP_FILE "accelerate/vectors.inc"
#include <Accelerate/vDSP_precisions.h>
