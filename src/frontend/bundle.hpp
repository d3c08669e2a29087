// The files that every compile can see: the standard library's headers, and their precompiled forms.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace metalloid::frontend {

constexpr std::string_view headerFolder = "/metalloid/include/";
// Holds an empty file for each header that is precompiled, and is searched first.
constexpr std::string_view loadedFolder = "/metalloid/loaded/";

constexpr std::string_view precompiledPath(bool preciseFunctions) {
  return preciseFunctions ? "/metalloid/precise.pch" : "/metalloid/fast.pch";
}

// In a bundle, both views are aligned, and a NUL follows each.
struct BundledFile {
  std::string_view path;
  std::string_view bytes;
};

void addToBundle(std::string& bundle, const BundledFile& file);
std::vector<BundledFile> readBundle(std::string_view bundle);

// The bundle that was made when Metalloid was built.
std::string_view embeddedBundle();

// The precompiled form of the headers in `bundle`. Throws an Error if they do not compile.
std::string precompile(std::string_view bundle, bool preciseFunctions);

} // namespace metalloid::frontend
