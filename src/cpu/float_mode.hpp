#pragma once

#include "cpu/host/host.hpp"

namespace metalloid::cpu {

// The default floating-point mode, while it lives. The program may flush subnormals, round another way or trap.
class DefaultFloatMode {
public:
  explicit DefaultFloatMode(bool flushes = false) {
    (flushes ? FloatState::flushing() : FloatState::standard()).restore();
  }
  ~DefaultFloatMode() { programs_.restore(); }
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  DefaultFloatMode& operator=(const DefaultFloatMode&) = delete;

private:
  FloatState programs_ = FloatState::current();
};

} // namespace metalloid::cpu
