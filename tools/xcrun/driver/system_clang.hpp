#pragma once

#include "sdk/process.hpp"

namespace metalloid::sdk {

struct Clang {
  std::filesystem::path path;
  int version = 0;
};

// What METALLOID_CLANG names, or else the newest clang-N in the folders, or else their clang. Throws an Error if there
// is none, or it is too old.
Clang findSystemClang(const Words& folders);

} // namespace metalloid::sdk
