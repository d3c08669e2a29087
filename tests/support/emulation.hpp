#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

// For a test of the machine's own limits, which scripts/on-arm64 cannot give.
#define SKIP_IF_EMULATED(reason)                                                                                       \
  if (std::getenv("METALLOID_EMULATED")) GTEST_SKIP() << "under emulation, " << (reason)

namespace metalloid::test {

constexpr const char* addressSpaceIsUnlimited = "a limit on address space is ignored";
constexpr const char* footprintIsTheEmulators = "the process's memory includes the emulator's";
constexpr const char* threadsAreUnlimited = "there is no other user to become, whose threads could be limited";

} // namespace metalloid::test
