// The commands through which a build asks macOS about itself.
#pragma once

#include "sdk/layout.hpp"
#include "sdk/process.hpp"

namespace metalloid::sdk {

// sw_vers, sysctl and xcode-select
void printVersions(const Words& arguments);
void printSystemValues(const Words& arguments);
void printDeveloperFolder(const Layout& layout, const Words& arguments);

} // namespace metalloid::sdk
