// The jobs' inputs, and the checking of their outputs.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace metalloid::bench {

// Random values that stay until the next call for the same `slot`. They are made once and shared between jobs, since a
// GPU's jobs take gigabytes.
std::span<const float> randomFloats(size_t count, unsigned slot = 0); // in [0, 1)
std::span<const uint32_t> randomWords(size_t count);

std::span<std::byte> outputSpace(size_t bytes);

struct Tolerance {
  double error = 1e-5; // as a share of the wanted value, or of `scale` if that is larger
  double scale = 1;
  size_t stride = 1;     // every how many elements to check, where the reference is slow
  double strayShare = 0; // of the elements, that may be further off
};

// Whether got[i] is near wanted(i) for `count` elements.
template <class T>
bool matches(const T* got, size_t count, const std::function<double(size_t)>& wanted, const Tolerance& tolerance);

// Stops OpenMP's idle threads from spinning on the cores that the next runner needs.
void restOpenMP();

} // namespace metalloid::bench
