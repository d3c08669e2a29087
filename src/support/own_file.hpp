// The running program's executable.
#pragma once

#include <filesystem>

namespace metalloid {

// It opens the file even after that has been deleted or replaced.
constexpr const char* ownFileLink = "/proc/self/exe";

// Empty where there is no /proc.
inline std::filesystem::path ownFile() {
  std::error_code unknown;
  return std::filesystem::read_symlink(ownFileLink, unknown);
}

} // namespace metalloid
