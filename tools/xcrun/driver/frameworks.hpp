// Which of Apple's frameworks there are.
#pragma once

#include "driver/arguments.hpp"
#include "driver/includes.hpp"
#include "sdk/layout.hpp"

namespace metalloid::sdk {

// The true spelling of a name in any letter case, as a Mac's disk takes it. CMake may give its library's name.
std::optional<std::string> providedFramework(const Layout& layout, const std::string& name);

[[noreturn]] void refuseFramework(std::string_view name);

// Refuses a source that is sure to import a framework that is missing.
void checkImports(const std::vector<Include>& includes, const Arguments& arguments);

// Lets Clang find the frameworks' headers that the source spells in another letter case, as in <metal/metal.h>.
Words optionsForLetterCase(const Layout& layout, const std::vector<Include>& includes);

} // namespace metalloid::sdk
