// What a library offers to others, and needs of them. All of it is kept among the units' exported symbols.
#pragma once

#include "ir/library.hpp"

namespace metalloid::ir {

using Libraries = std::vector<std::shared_ptr<const Library>>;

// The exported symbol of the [[visible]] function with this host name, which is an alias of its code.
std::string visibleSymbol(std::string_view name);
std::vector<std::string_view> visibleFunctionNames(const Library& library);

// Only a dynamic library has one.
std::optional<std::string_view> installName(const Library& library);
// The install names of the dynamic libraries that it was linked with.
std::vector<std::string_view> neededLibraries(const Library& library);

// The bytes of `library`, linked with the dynamic libraries `needed`. With an install name it becomes one itself.
std::string linkDynamically(const Library& library, const Libraries& needed, const std::optional<std::string>& name);

} // namespace metalloid::ir
