// What a source includes, as far as that shows without preprocessing it.
#pragma once

#include <string>
#include <vector>

namespace metalloid::sdk {

struct Include {
  std::string name; // `@import Metal;` counts as Metal/Metal.h
  bool isQuoted = false;
  bool isConditional = false;

  bool operator==(const Include&) const = default;
};

std::vector<Include> includesOf(std::string_view source);

// Whether the header is one of the C++ library's own, or may lead to one.
bool mayReachCxxLibrary(const Include& include);

} // namespace metalloid::sdk
