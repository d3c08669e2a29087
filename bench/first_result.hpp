#pragma once

#include <string>

namespace metalloid::bench {

// The program starts itself with this option and a runner's name, so that each measurement has a new process.
constexpr const char* firstResultOption = "--first-result-of";

// Compiles and runs a small kernel, and prints the seconds that took. Returns whether the result was right.
bool printFirstResult(const std::string& runner);

} // namespace metalloid::bench
