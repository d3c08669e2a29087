#pragma once

#include <string>

namespace metalloid::cuda {

// LLVM has one switch for flushing. This undoes it for 16-bit numbers, and for instructions that only change a sign.
std::string flushOnlyFloatArithmetic(const std::string& ptx);

} // namespace metalloid::cuda
