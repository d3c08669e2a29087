#pragma once

#include "matrices.hpp"
#include "progress.hpp"
#include "results.hpp"
#include "timing.hpp"

namespace metalloid::command {

// One product of random matrices, on the device and through BLAS, which takes 16-bit inputs as floats.
struct Comparison {
  static void requireRoom(const Context& context, const Shape& shape, const ElementType& type);

  Comparison(const Shape& sizes, const ElementType& type);

  void timeBlas(uint64_t times, Progress& progress);
  void timeDevice(const Context& context, uint64_t times, Progress& progress);
  // From the program's own arrays to shared buffers, and from the result's back.
  void timeWithTransfers(const Context& context, uint64_t times, Progress& progress);

  // Holds the device's latest result to that of BLAS.
  void check();

  double gigaflops(const Timing& timing) const { return shape.operations() / timing.least / 1e9; }
  Json json(const Timing& timing) const;
  Json json() const;

  Shape shape;
  HostMatrix left, right, result, blasResult;
  Timing blasTime, deviceTime, transferTime;
  double largestError = 0;
  bool isCorrect = true;
};

} // namespace metalloid::command
