// Where things lie in an install, and so in the build tree.
#pragma once

#include <filesystem>

namespace metalloid::sdk {

namespace fs = std::filesystem;

struct Layout {
  // Of the install whose bin holds the running program.
  static Layout ofThisProgram();

  fs::path commands() const { return prefix / "bin"; }
  fs::path library() const { return prefix / "lib/libmetalloid.so"; }
  // The other libraries that a wheel or the tarball carries.
  fs::path bundled() const { return prefix / "lib/metalloid"; }
  fs::path sdk(const char* part) const { return bundled() / "sdk" / part; }

  fs::path prefix;
};

// Whether the path leads into the SDK of any install.
bool isInAnSdk(std::string_view path);

} // namespace metalloid::sdk
