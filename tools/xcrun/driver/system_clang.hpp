#pragma once

#include "sdk/process.hpp"

namespace metalloid::sdk {

// What METALLOID_CLANG names, or else the newest clang-N in the folders, or else their clang. Throws an Error if there
// is none, or it is too old.
std::filesystem::path findSystemClang(const Words& folders);

} // namespace metalloid::sdk
