#include "darwin/macos_release.hpp"

#include <strings.h>

#include <array>
#include <cstdlib>
#include <cstring>

// For @available and __builtin_available, whose arguments these are: "iOS 18, macOS 15.0, *".
extern "C" [[gnu::visibility("default")]] int metalloid_is_available(const char* platforms) {
  const char* macOS = strcasestr(platforms, "macos");
  if (!macOS) return true;
  std::array<long, 3> wanted{};
  char* rest = const_cast<char*>(macOS) + std::strcspn(macOS, " ");
  for (long& part : wanted) {
    part = std::strtol(rest, &rest, 10);
    if (*rest != '.' && *rest != '_') break;
    ++rest;
  }
  return wanted <= metalloid::darwin::macOsRelease().numbers;
}
