// Moves the values of a call between memory and where the calling convention has them.
#pragma once

#include "objc/encoding.hpp"
#include "objc/machine.hpp"

namespace metalloid::objc {

// The bytes of each type of a Signature.
using Values = std::vector<std::vector<std::byte>>;

// These two answer a call that was intercepted. The first throws an Error if the call is of another shape.
void readArguments(const Signature& signature, CallFrame& frame, Values& values);
void writeResult(const Signature& signature, const Values& values, CallFrame& frame);

void callWithValues(IMP function, const Signature& signature, Values& values);

} // namespace metalloid::objc
