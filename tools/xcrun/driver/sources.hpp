// The text of a project's sources, as the drivers read and change it.
#pragma once

#include "driver/arguments.hpp"
#include "driver/includes.hpp"
#include "sdk/layout.hpp"

namespace metalloid::sdk {

struct Source {
  // Anything but a plain file counts as empty, since a pipe can be read only once.
  explicit Source(const fs::path& file);

  fs::path path;
  std::string text;
  std::vector<Include> includes;
};

// The headers that the source includes, directly or not, from beside it and from the folders that the line names.
std::vector<Source> headersOf(const Source& source, const Arguments& arguments);

// With __builtin_available, which the SDK can define, for each @available, which it cannot.
std::string portedAvailability(std::string_view text);

// Options that make the preprocessor read the text under the file's name, which outputs and diagnostics take theirs
// from.
Words optionsToReplace(const fs::path& file, std::string_view text);

} // namespace metalloid::sdk
