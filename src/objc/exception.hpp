// An Objective-C exception is a C++ exception of type `id`, and so is no std::exception.
#pragma once

#include <objc/objc-exception.h>

#include <string>
#include <string_view>

namespace metalloid::objc {

// Raises an NSException.
[[noreturn]] void raise(const char* name, std::string_view reason);

[[noreturn]] void raiseUnrecognized(id receiver, SEL selector);

// The name and the reason of an NSException, or the description of any other object.
std::string describeException(id exception);

} // namespace metalloid::objc
