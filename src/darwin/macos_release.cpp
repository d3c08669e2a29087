#include "darwin/macos_release.hpp"

#include "support/apple_gpu.hpp"

#include <metalloid/macos_version.h>

namespace metalloid::darwin {

const MacOsRelease& macOsRelease() {
  static constexpr MacOsRelease usual{{METALLOID_MACOS_MAJOR, METALLOID_MACOS_MINOR, METALLOID_MACOS_PATCH},
                                      METALLOID_MACOS_VERSION,
                                      METALLOID_MACOS_BUILD,
                                      METALLOID_DARWIN_RELEASE};
  static constexpr MacOsRelease withTensors{{26, 2, 0}, "26.2", "25C56", "25.2.0"};
  static const bool isChosen = isAppleGpuChosen();
  return isChosen ? withTensors : usual;
}

} // namespace metalloid::darwin
