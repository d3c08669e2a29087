#pragma once

#include <cstddef>
#include <cstdint>

namespace metalloid::cpu {

struct FloatState {
  static FloatState standard() { return {}; }
  static FloatState flushing() { return {.control = 1 << 24}; } // FZ, which leaves halves alone
  static FloatState current() { return {__builtin_arm_rsr64("fpcr"), __builtin_arm_rsr64("fpsr")}; }

  void restore() const {
    // Writing the mode drains the pipeline.
    if (control != __builtin_arm_rsr64("fpcr")) __builtin_arm_wsr64("fpcr", control);
    __builtin_arm_wsr64("fpsr", status);
  }

  uint64_t control, status;
};

// The usual barriers order them.
inline void orderStreamedStores() {}

inline void seeNewCode() { asm volatile("isb" ::: "memory"); }

struct Neon {
  static constexpr size_t vectorBytes = 16, panelVectors = 4;
  template <class Code> [[gnu::noinline]] static void run(Code code) { code(); }
};

auto withVectorsOf(size_t /*bytes*/, auto function) { return function(Neon()); }

} // namespace metalloid::cpu
