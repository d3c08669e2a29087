// Cooley and Tukey's transform, for any length. It computes in doubles.
#include "accelerate/split_complex.hpp"
#include "support/shielded.hpp"

#include <numbers>
#include <vector>

using namespace metalloid;
using namespace metalloid::accelerate;

namespace {

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

// Unlike the operator, this does not look for infinities.
Complex times(Complex x, Complex y) {
  return {x.real() * y.real() - x.imag() * y.imag(), x.real() * y.imag() + x.imag() * y.real()};
}

// It serves every length that divides its own. An inverse transform is the forward one between two conjugations.
class Plan {
public:
  explicit Plan(size_t length) : roots_(length) {
    for (size_t i = 0; i < length; ++i) roots_[i] = std::polar(1.0, -2 * std::numbers::pi * i / length);
  }

  // `length` counts real values if they are real, and complex ones otherwise.
  template <class Split>
  void run(VDSP_IN(Split, in), VDSP_IN(Split, out), size_t length, int direction, bool isReal) const {
    if (length == 0 || roots_.size() % length != 0) fail("the setup is for {} elements, not {}", roots_.size(), length);
    const vDSP_Stride count = isReal ? length / 2 : length;
    if (count == 0) return;
    const bool isInverse = direction < 0;
    Signal given(count), result(count);
    for (vDSP_Stride i = 0; i < count; ++i) given[i] = load(in, i * inStride);
    if (isInverse && isReal) given = untangled(given, true);
    if (isInverse) conjugate(given);
    transform(given.data(), 1, result.data(), count);
    if (isInverse) conjugate(result);
    if (!isInverse && isReal) result = untangled(result, false);
    for (vDSP_Stride i = 0; i < count; ++i) store(out, i * outStride, ComplexOf<Split>(result[i]));
  }

private:
  static void conjugate(Signal& signal) {
    for (Complex& value : signal) value = std::conj(value);
  }

  void transform(const Complex* in, size_t stride, Complex* out, size_t length) const {
    if (length == 1) return void(*out = *in);
    size_t radix = 2;
    while (length % radix != 0) ++radix;
    const size_t part = length / radix, step = roots_.size() / length;
    for (size_t i = 0; i < radix; ++i) transform(in + i * stride, stride * radix, out + i * part, part);
    if (radix == 2) {
      for (size_t k = 0; k < part; ++k) {
        const Complex turned = times(out[k + part], roots_[k * step]);
        out[k + part] = out[k] - turned;
        out[k] += turned;
      }
      return;
    }
    const Signal parts(out, out + length);
    for (size_t k = 0; k < length; ++k) {
      out[k] = 0;
      for (size_t i = 0; i < radix; ++i) out[k] += times(parts[i * part + k % part], roots_[i * k % length * step]);
    }
  }

  // Goes between the spectrum of real values, and that of the same values taken in pairs. Each way doubles.
  Signal untangled(const Signal& from, bool isInverse) const {
    const size_t count = from.size(), step = roots_.size() / (2 * count);
    Signal to(count);
    to[0] = (isInverse ? 1.0 : 2.0) * Complex(from[0].real() + from[0].imag(), from[0].real() - from[0].imag());
    for (size_t k = 1; k < count; ++k) {
      const Complex mirrored = std::conj(from[count - k]), turn = times({0, -1}, roots_[k * step]);
      to[k] = from[k] + mirrored + times(isInverse ? std::conj(turn) : turn, from[k] - mirrored);
    }
    return to;
  }

  Signal roots_;
};

struct FixedPlan : Plan {
  FixedPlan(size_t length, int direction, bool isReal)
      : Plan(length), length(length), direction(direction), isReal(isReal) {
    if (length == 0 || (isReal && length % 2 != 0)) fail("no such transform has the length {}", length);
  }

  size_t length;
  int direction;
  bool isReal;
};

size_t lengthOf(vDSP_Length log2n) {
  if (log2n > 40) fail("no transform has the length 2^{}", log2n);
  return size_t(1) << log2n;
}

template <class Setup> const Setup& required(const Setup* setup) {
  if (!setup) fail("the setup is null");
  return *setup;
}

} // namespace

#define VDSP_FILE "accelerate/fourier.inc"
#include <Accelerate/vDSP_precisions.h>
