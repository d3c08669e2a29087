#include "loops.hpp"

#include "kernels/sizes.h"

#include <cmath>

namespace metalloid::bench::loops {

void triad(const float* b, const float* c, float* a, float scalar, size_t count) {
#pragma omp parallel for simd
  for (size_t i = 0; i < count; ++i) a[i] = b[i] + scalar * c[i];
}

uint32_t sum(const uint32_t* values, size_t count) {
  uint32_t total = 0;
#pragma omp parallel for simd reduction(+ : total)
  for (size_t i = 0; i < count; ++i) total += values[i];
  return total;
}

void scale(const float* in, float* out, size_t count) {
#pragma omp parallel for simd
  for (size_t i = 0; i < count; ++i) out[i] = 3 * in[i];
}

void cosine(const float* in, float* out, size_t count) {
#pragma omp parallel for simd
  for (size_t i = 0; i < count; ++i) out[i] = std::cos(in[i]);
}

void mandelbrot(int* steps, size_t side) {
#pragma omp parallel for schedule(dynamic)
  for (size_t row = 0; row < side; ++row)
    for (size_t column = 0; column < side; ++column) {
      const float real = 3 * float(column) / float(side) - 2, imaginary = 3 * float(row) / float(side) - 1.5F;
      float x = 0, y = 0;
      int step = 0;
      for (; step < MANDELBROT_STEPS && x * x + y * y <= 4; ++step) {
        const float next = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next;
      }
      steps[row * side + column] = step;
    }
}

void product(const float* a, const float* b, float* c, size_t side) {
#pragma omp parallel for
  for (size_t row = 0; row < side; ++row) {
    float* __restrict sums = c + row * side;
    for (size_t column = 0; column < side; ++column) sums[column] = 0;
    for (size_t k = 0; k < side; ++k)
      for (size_t column = 0; column < side; ++column) sums[column] += a[row * side + k] * b[k * side + column];
  }
}

void softmax(const float* in, float* out, size_t rows, size_t columns) {
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    const float* values = in + row * columns;
    float* __restrict results = out + row * columns;
    float most = values[0], total = 0;
    for (size_t i = 0; i < columns; ++i) most = std::fmax(most, values[i]);
    for (size_t i = 0; i < columns; ++i) total += results[i] = std::exp(values[i] - most);
    for (size_t i = 0; i < columns; ++i) results[i] /= total;
  }
}

void matvec4(const uint32_t* weights, const float* scales, const float* factors, float* out, size_t rows,
             size_t words) {
#pragma omp parallel for
  for (size_t row = 0; row < rows; ++row) {
    float total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t word = 0; word < words; ++word) {
      const size_t at = row * words + word;
      float part = 0;
      for (unsigned k = 0; k < WEIGHTS_PER_WORD; ++k)
        part += float(int(weights[at] >> 4 * k & 15) - 8) * factors[k * words + word];
      total += part * scales[at / WORDS_PER_SCALE];
    }
    out[row] = total;
  }
}

void stencil(const float* in, float* out, size_t side) {
#pragma omp parallel for
  for (size_t row = 0; row < side; ++row) {
    const size_t first = row * side, last = first + side - 1;
    const bool border = row == 0 || row == side - 1;
    out[first] = in[first];
    out[last] = in[last];
#pragma omp simd
    for (size_t at = first + 1; at < last; ++at)
      out[at] = border ? in[at] : 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
  }
}

void histogram(const uint32_t* values, int* bins, size_t count) {
#pragma omp parallel for reduction(+ : bins[ : HISTOGRAM_BINS])
  for (size_t i = 0; i < count; ++i) ++bins[values[i] % HISTOGRAM_BINS];
}

void nbody(const float* bodies, float* accelerations, size_t count) {
#pragma omp parallel for
  for (size_t i = 0; i < count; ++i) {
    const float* own = bodies + 4 * i;
    float x = 0, y = 0, z = 0;
    for (size_t j = 0; j < count; ++j) {
      const float* other = bodies + 4 * j;
      const float dx = other[0] - own[0], dy = other[1] - own[1], dz = other[2] - own[2];
      const float nearness = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + SOFTENING);
      const float pull = other[3] * nearness * nearness * nearness;
      x += pull * dx;
      y += pull * dy;
      z += pull * dz;
    }
    accelerations[i] = x;
    accelerations[i + count] = y;
    accelerations[i + 2 * count] = z;
  }
}

} // namespace metalloid::bench::loops
