#pragma once

#include "sdk/layout.hpp"
#include "sdk/process.hpp"

namespace metalloid::sdk {

// The arguments that make the system's Clang do what Apple's would with these. Throws an Error for what cannot be done.
Words rewriteForLinux(const Layout& layout, int clangVersion, const Words& words);

} // namespace metalloid::sdk
