// The little of CUDA's headers that the kernels need.
#pragma once

#include "cuda/matmul/parameters.hpp"

#define DEVICE __attribute__((device, always_inline)) inline
#define SHARED __attribute__((shared, aligned(16)))
#define KERNEL(threads, blocksOnAMultiprocessor)                                                                       \
  extern "C" __attribute__((global, launch_bounds(threads, blocksOnAMultiprocessor))) void run

namespace metalloid::cuda::matmul {

template <class T, unsigned Count> using Vector = T __attribute__((ext_vector_type(Count)));
using Float4 = Vector<float, 4>;

template <class T> using Global = T __attribute__((address_space(1)));
template <class T> DEVICE Global<T>* global(uint64_t address) { return reinterpret_cast<Global<T>*>(address); }

DEVICE uint32_t sharedAddress(const void* pointer) {
  return uint32_t(uint64_t((const __attribute__((address_space(3))) void*)pointer));
}

DEVICE unsigned threadIndex() { return __nvvm_read_ptx_sreg_tid_x(); }
DEVICE unsigned blockIndex() { return __nvvm_read_ptx_sreg_ctaid_x(); }
DEVICE unsigned blockRow() { return __nvvm_read_ptx_sreg_ctaid_y(); }
DEVICE unsigned blockCount() { return __nvvm_read_ptx_sreg_nctaid_x(); }

template <class T> DEVICE T least(T a, T b) { return a < b ? a : b; }
template <class T> DEVICE T most(T a, T b) { return a > b ? a : b; }

// The value of the lane whose index differs in the given bits.
template <class T> DEVICE T exchange(T value, unsigned bits) {
  return __builtin_bit_cast(T, __nvvm_shfl_sync_bfly_i32(~0U, __builtin_bit_cast(int, value), bits, 31));
}

template <class Stored, class Sum> DEVICE void update(Global<Stored>* element, Sum scaled, Sum beta) {
  *element = Stored(beta == 0 ? scaled : beta * Sum(*element) + scaled);
}

struct Tile {
  uint64_t row, column;
};

// Tiles that run at the same time lie in a band of rows, so that they share their inputs in the cache.
template <class Index> DEVICE Tile tileAt(Index index, Index down, Index across) {
  constexpr Index bandHeight = 16;
  const Index first = index / (bandHeight * across) * bandHeight, height = least(bandHeight, down - first);
  const Index inBand = index - first * across;
  return {first + inBand % height, inBand / height};
}

// The power of two that takes a line's largest magnitude to [2^14, 2^15), as far as a float can hold it.
DEVICE int shiftFor(uint32_t largest) { return least(14 + 127 - int(largest >> 23), 114); }
DEVICE float powerOfTwo(int exponent) { return __builtin_bit_cast(float, (exponent + 127) << 23); }

} // namespace metalloid::cuda::matmul
