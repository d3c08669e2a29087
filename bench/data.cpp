#include "data.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <omp.h>
#include <random>
#include <sys/mman.h>

namespace metalloid::bench {
namespace {

constexpr size_t hugePage = 2 << 20, valuesPerSeed = 1 << 16;

// Memory that only grows, in huge pages where the system has them, as the runtimes' own buffers may be.
template <class T> class Pool {
public:
  // `make` draws a value from an engine.
  template <class Make> std::span<T> take(size_t count, unsigned seed, Make make) {
    if (count > count_) grow(count, seed, make);
    return {values_.get(), count};
  }

private:
  template <class Make> void grow(size_t count, unsigned seed, Make make) {
    const size_t bytes = (count * sizeof(T) + hugePage - 1) / hugePage * hugePage;
    values_.reset(static_cast<T*>(std::aligned_alloc(hugePage, bytes)));
    if (!values_) throw std::bad_alloc();
    madvise(values_.get(), bytes, MADV_HUGEPAGE);
    count_ = count;
#pragma omp parallel for
    for (size_t first = 0; first < count; first += valuesPerSeed) {
      std::mt19937 engine(first + seed);
      std::generate_n(values_.get() + first, std::min(valuesPerSeed, count - first), [&] { return make(engine); });
    }
  }

  std::unique_ptr<T, decltype(&std::free)> values_{nullptr, std::free};
  size_t count_ = 0;
};

} // namespace

std::span<const float> randomFloats(size_t count, unsigned slot) {
  static std::array<Pool<float>, 2> pools;
  return pools.at(slot).take(count, slot + 1, [](auto& engine) { return float(engine() >> 8) * 0x1p-24F; });
}

std::span<const uint32_t> randomWords(size_t count) {
  static Pool<uint32_t> pool;
  return pool.take(count, 0, [](auto& engine) { return uint32_t(engine()); });
}

std::span<std::byte> outputSpace(size_t bytes) {
  static Pool<std::byte> pool;
  return pool.take(bytes, 0, [](auto&) { return std::byte(); });
}

template <class T>
bool matches(const T* got, size_t count, const std::function<double(size_t)>& wanted, const Tolerance& tolerance) {
  size_t strays = 0;
#pragma omp parallel for reduction(+ : strays)
  for (size_t i = 0; i < count; i += tolerance.stride) {
    const double value = wanted(i);
    strays += !(std::abs(double(got[i]) - value) <= tolerance.error * std::max(tolerance.scale, std::abs(value)));
  }
  return double(strays * tolerance.stride) <= tolerance.strayShare * double(count);
}

template bool matches(const float*, size_t, const std::function<double(size_t)>&, const Tolerance&);
template bool matches(const int*, size_t, const std::function<double(size_t)>&, const Tolerance&);

void restOpenMP() { omp_pause_resource_all(omp_pause_soft); }

} // namespace metalloid::bench
