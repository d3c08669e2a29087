// From the options of Apple's linker to those of the linkers on Linux.
#pragma once

#include "driver/arguments.hpp"
#include "sdk/layout.hpp"

#include <set>

namespace metalloid::sdk {

// Nothing for a word that is not one of those that need translating.
std::optional<unsigned> valueCountInApplesLinker(std::string_view option);

// Each function gives words for Clang's line.
class LinkTranslator {
public:
  LinkTranslator(const Layout& layout, int clangVersion, const Arguments& arguments);

  Words opening() const;
  // The argument is an option for the linker, or an input that is no source.
  Words translate(const Argument& argument);
  Words closing() const;

private:
  Words option(const std::string& name, const Words& values);
  Words framework(const std::string& name, bool isRequired);
  Words library(const std::string& name);
  Words file(const fs::path& path);
  Words fileList(const Words& values);
  Words systemLibraries() const;
  bool loadsWhole(const fs::path& archive) const;
  bool groupsArchives() const;

  const Layout& layout_;
  int clangVersion_;
  const Arguments& arguments_;
  std::set<fs::path> wholeArchives_, runPaths_;
  bool namesFramework_ = false, needsBlas_ = false;
};

} // namespace metalloid::sdk
