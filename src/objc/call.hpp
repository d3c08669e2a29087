// Moves the values of a call between memory and where the calling convention has them.
#pragma once

#include "objc/encoding.hpp"
#include "objc/machine.hpp"

namespace metalloid::objc {

// The bytes of each type of a Signature.
using Values = std::vector<std::vector<std::byte>>;

// These two answer a call that was intercepted. The first throws an Error if it sees a call of another shape.
void readArguments(const Signature& signature, CallFrame& frame, Values& values);
void writeResult(const Signature& signature, const Values& values, CallFrame& frame);

void callWithValues(IMP function, const Signature& signature, Values& values);

// What the conventions have in common.

constexpr size_t word = 8;

// The offset of an argument that goes after the `used` bytes of stack, which then take it in.
size_t takeStack(size_t& used, const Type& type);
size_t largestStack(const Signature& signature);

// A small integer fills its word.
void storeWidened(const Type& type, void* place, const std::byte* bytes, size_t size);

} // namespace metalloid::objc
