// The ways in which a build for macOS embeds a file. Mach-O's section `sect` of segment `SEG` is ELF's "SEG,sect".
#pragma once

#include "sdk/process.hpp"

namespace metalloid::sdk {

// For -sectcreate, whose values are a segment, a section and a file, again and again.
std::string assemblyOfSections(const Words& values);

// These give the text for ELF, or nothing if it was not written for Mach-O alone.
std::optional<std::string> portedAssembly(const std::string& assembly);
std::optional<std::string> portedInlineAssembly(const std::string& source);

} // namespace metalloid::sdk
