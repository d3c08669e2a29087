// The release of macOS that Metalloid stands in for. Whatever reports a version takes it from here.
#pragma once

#include <array>

namespace metalloid::darwin {

struct MacOsRelease {
  std::array<long, 3> numbers;
  const char *version, *build, *darwin;
};

// That of the SDK's headers, or with a chosen Apple GPU the first in which programs use tensors.
const MacOsRelease& macOsRelease();

} // namespace metalloid::darwin
