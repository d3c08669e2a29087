// MSL source to kernel IR.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace metalloid::frontend {

enum class MathMode { Safe, Relaxed, Fast };

// That of the macOS which Metalloid stands in for.
unsigned defaultLanguageVersion();

struct Options {
  unsigned languageVersion = defaultLanguageVersion(); // as __METAL_VERSION__
  MathMode mathMode = MathMode::Fast;
  bool preciseFunctions = false; // unqualified math functions are those of metal::precise
  bool logging = false;
  bool contraction = true;   // a product and a sum may be fused
  bool recordSources = true; // the library keeps the text, for the checker's reports
  unsigned maxThreadsPerThreadgroup = 0;
  std::array<uint32_t, 3> requiredThreadsPerThreadgroup{};
  std::vector<std::pair<std::string, std::string>> macros;
  std::vector<std::string> includeFolders;
  std::vector<std::string> undefinedMacros;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> warningFlags; // as on a command line: -Wall, -Werror, -w

  // For the checker's strict mode. A flag of the user's own overrides it.
  void makeStrict() { warningFlags.insert(warningFlags.begin(), "-Werror=portability"); }
};

// In SARIF, the rule of a diagnostic that is in no group.
constexpr const char* diagnosticRule = "compiler";

// A question that a compile put to the disk. A search for a header asks also where it finds nothing.
struct FileLookup {
  std::string path;
  bool isRead = false; // else it only asked what is there
  std::string answer;

  auto operator<=>(const FileLookup&) const = default;
};

// Whether the disk gives the same answers now, so that the compile would give the same result.
bool areCurrent(const std::vector<FileLookup>& lookups);

struct Compiled {
  std::string library; // for ir::Library::open
  std::string warnings;
  std::vector<std::string> includedFiles; // the user's own, not the standard library's
  std::string includeTree;                // a line for each inclusion of one of them, with a dot for each level
  std::vector<FileLookup> lookups;
};

// `name` stands for the source in messages. Throws an Error that holds the compiler's diagnostics.
Compiled compile(const std::string& source, const std::string& name, const Options& options);

// As `compile`, but makes no library.
Compiled check(const std::string& source, const std::string& name, const Options& options);

struct Printing {
  bool lineMarkers = true;
  bool comments = false;
  bool macrosOnly = false;
};

// As `compile`, but the result's `library` is the source as text, with its includes and macros expanded.
Compiled preprocess(const std::string& source, const std::string& name, const Options& options,
                    const Printing& printing);

} // namespace metalloid::frontend
