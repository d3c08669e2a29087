#pragma once

#include "foundation/ids.hpp"

namespace metalloid::runtime {

// printf's conversions, with %@ for an object's description, and %C and %S for UTF-16.
Text formatted(NSString* format, va_list arguments, const char* call = __builtin_FUNCTION());

} // namespace metalloid::runtime
