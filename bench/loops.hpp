// Each job as a plain OpenMP loop, compiled for this machine with fast math.
#pragma once

#include <cstddef>
#include <cstdint>

namespace metalloid::bench::loops {

void triad(const float* b, const float* c, float* a, float scalar, size_t count);
uint32_t sum(const uint32_t* values, size_t count);
void scale(const float* in, float* out, size_t count);
void cosine(const float* in, float* out, size_t count);
void mandelbrot(int* steps, size_t side);
void product(const float* a, const float* b, float* c, size_t side);
void softmax(const float* in, float* out, size_t rows, size_t columns);
void matvec4(const uint32_t* weights, const float* scales, const float* factors, float* out, size_t rows, size_t words);
void stencil(const float* in, float* out, size_t side);
void histogram(const uint32_t* values, int* bins, size_t count);
void nbody(const float* bodies, float* accelerations, size_t count);

} // namespace metalloid::bench::loops
