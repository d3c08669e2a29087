#pragma once

#include <xmmintrin.h>

namespace metalloid::cpu {

// The default floating-point mode, while it lives. The program may flush denormals, round another way or trap.
class DefaultFloatMode {
public:
  DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatMode() { _mm_setcsr(programsMode_); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

private:
  unsigned programsMode_ = _mm_getcsr();
};

} // namespace metalloid::cpu
