// MSL source to kernel IR.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace metalloid::frontend {

enum class MathMode { Safe, Relaxed, Fast };

struct Options {
  unsigned languageVersion = 320; // as __METAL_VERSION__
  MathMode mathMode = MathMode::Fast;
  bool preciseFunctions = false; // unqualified math functions are those of metal::precise
  bool logging = false;
  unsigned maxThreadsPerThreadgroup = 0;
  std::vector<std::pair<std::string, std::string>> macros;
  std::vector<std::string> includeFolders;
};

struct Compiled {
  std::string library; // for ir::Library::open
  std::string warnings;
  std::vector<std::string> includedFiles; // the user's own, not the standard library's
};

// `name` stands for the source in messages. Throws an Error that holds the compiler's diagnostics.
Compiled compile(const std::string& source, const std::string& name, const Options& options);

} // namespace metalloid::frontend
