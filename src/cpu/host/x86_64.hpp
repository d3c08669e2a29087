#pragma once

#include <pmmintrin.h>

#include <cstddef>

namespace metalloid::cpu {

struct FloatState {
  static FloatState standard() { return {_MM_MASK_MASK}; }
  static FloatState flushing() { return {_MM_MASK_MASK | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON}; }
  static FloatState current() { return {_mm_getcsr()}; }
  void restore() const { _mm_setcsr(controlAndStatus); }

  unsigned controlAndStatus;
};

inline void orderStreamedStores() { _mm_sfence(); }

inline void seeNewCode() {}

struct Sse2 {
  static constexpr size_t vectorBytes = 16, panelVectors = 2;
  template <class Code> [[gnu::noinline]] static void run(Code code) { code(); }
};

struct Avx2 {
  static constexpr size_t vectorBytes = 32, panelVectors = 2;
  template <class Code> [[gnu::noinline, gnu::target("avx2,fma,f16c")]] static void run(Code code) { code(); }
};

struct Avx512 {
  static constexpr size_t vectorBytes = 64, panelVectors = 4;
  template <class Code> [[gnu::noinline, gnu::target("avx512bw,avx512vl")]] static void run(Code code) { code(); }
};

auto withVectorsOf(size_t bytes, auto function) {
  return bytes == Avx512::vectorBytes ? function(Avx512())
         : bytes == Avx2::vectorBytes ? function(Avx2())
                                      : function(Sse2());
}

} // namespace metalloid::cpu
