// METALLOID_APPLE_GPU: the Mac that programs are told they run on, since many choose their kernels by it.
#pragma once

#include <optional>
#include <string>

namespace metalloid {

struct AppleGpu {
  std::string name;         // "Apple M5 Max"
  std::string architecture; // "applegpu_g17s"
  int family;               // 10 for Apple10
};

bool isAppleGpuChosen();

// Throws an Error if the setting names no GPU.
std::optional<AppleGpu> chosenAppleGpu();

} // namespace metalloid
