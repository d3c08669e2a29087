// Implementations that are made at run time.
#pragma once

#include "objc/abi.hpp"

namespace metalloid::objc {

// The implementation for a dispatch table. Callers through ctypes read all 32 bits of a BOOL, as Apple silicon lets
// them, so the library's methods that return one are wrapped in code that clears the rest.
IMP withWideResult(Method method);

} // namespace metalloid::objc
