#pragma once

#include <string>

namespace metalloid::cuda {

// Rewrites the instructions that the driver's compiler gets wrong, as that of CUDA 13.0 does:
// - It converts a float to an integer when only the low bytes of its register are stored.
// - It does not wrap the negation or the absolute value of the lowest 16-bit integer.
// - Where a register is set on one path and undefined on another, it reuses the register for the same value later on.
std::string avoidDriverBugs(const std::string& ptx);

} // namespace metalloid::cuda
