#include "ir/dynamic_linking.hpp"

#include <algorithm>

namespace metalloid::ir {
namespace {

// Stored libraries hold these, so they never change.
constexpr std::string_view visiblePrefix = "__metalloid_visible.";
constexpr std::string_view installNamePrefix = "__metalloid_install_name.";
constexpr std::string_view neededPrefix = "__metalloid_needed.";

// What follows the prefix in each symbol that has it, without repeats.
std::vector<std::string_view> exportsAfter(std::string_view prefix, const Library& library) {
  std::vector<std::string_view> found;
  for (const Unit& unit : library.units())
    for (const std::string_view symbol : unit.exports)
      if (symbol.starts_with(prefix) && std::ranges::count(found, symbol.substr(prefix.size())) == 0)
        found.push_back(symbol.substr(prefix.size()));
  return found;
}

} // namespace

std::string visibleSymbol(std::string_view name) { return std::string(visiblePrefix).append(name); }

std::vector<std::string_view> visibleFunctionNames(const Library& library) {
  return exportsAfter(visiblePrefix, library);
}

std::optional<std::string_view> installName(const Library& library) {
  const std::vector<std::string_view> names = exportsAfter(installNamePrefix, library);
  return names.empty() ? std::nullopt : std::optional(names.front());
}

std::vector<std::string_view> neededLibraries(const Library& library) { return exportsAfter(neededPrefix, library); }

std::string linkDynamically(const Library& library, const Libraries& needed, const std::optional<std::string>& name) {
  std::vector<Unit> units(library.units().begin(), library.units().end());
  for (Unit& unit : units) {
    if (name) unit.exports.push_back(std::string(installNamePrefix) + *name);
    for (const auto& other : needed) {
      unit.exports.push_back(std::string(neededPrefix).append(installName(*other).value_or("")));
      std::erase_if(unit.imports, [&](const std::string& symbol) { return other->findDefinition(symbol).has_value(); });
    }
  }
  return writeContainer(ContainerKind::Library, units);
}

} // namespace metalloid::ir
