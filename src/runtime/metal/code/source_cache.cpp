#include "metal/code/source_cache.hpp"

#include "check/checker.hpp"
#include "engine/cache.hpp"
#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/fields.hpp"
#include "support/sarif.hpp"

#include <fmt/ranges.h>

#include <filesystem>

namespace metalloid::frontend {
METALLOID_FIELDS(Options, version, mathMode, precise, logging, contraction, records, maxThreads, requiredThreads,
                 macros, folders, undefined, forced, warnings)
}

namespace metalloid::runtime {
namespace {

// An entry is the warnings; the kind, the path and the answer of each lookup; an empty kind; and the library. A zero
// ends each but the last.
std::string writeEntry(frontend::Compiled compiled) {
  std::erase(compiled.warnings, '\0');
  std::string entry = compiled.warnings + '\0';
  for (const auto& [path, isRead, answer] : compiled.lookups)
    for (const char* field : {isRead ? "read" : "ask", path.c_str(), answer.c_str()}) entry.append(field) += '\0';
  return entry + '\0' + compiled.library;
}

// Reads all but the library, and leaves that in `entry`.
frontend::Compiled readHeading(std::string_view& entry) {
  const auto next = [&] {
    std::string field(entry.substr(0, entry.find('\0')));
    entry.remove_prefix(std::min(entry.size(), field.size() + 1));
    return field;
  };
  frontend::Compiled compiled{.warnings = next()};
  for (std::string kind = next(); !kind.empty(); kind = next())
    compiled.lookups.push_back({next(), kind == "read", next()});
  return compiled;
}

template <class Field> decltype(auto) printable(const Field& field) {
  if constexpr (std::is_enum_v<Field>)
    return fmt::underlying(field);
  else
    return field;
}

std::string keyOf(const frontend::Options& options) {
  return std::apply([](const auto&... fields) { return fmt::format("{}", std::make_tuple(printable(fields)...)); },
                    fieldsOf(options));
}

frontend::Compiled compileOnce(const std::string& source, const std::string& name, const frontend::Options& options) {
  const auto makeEntry = [&] { return writeEntry(frontend::compile(source, name, options)); };
  const auto isCurrent = [](std::string_view entry) { return areCurrent(readHeading(entry).lookups); };
  // Where the same text means other files in another working folder, each folder keeps an entry of its own.
  std::error_code unknown;
  const bool mayIncludeFiles = source.find('"') != std::string::npos || !options.includeFolders.empty();
  const std::string folder = mayIncludeFiles ? std::filesystem::current_path(unknown).native() : "";
  const std::string bytes =
      engine::cached("library", digest({source, name, keyOf(options), folder}), makeEntry, isCurrent);
  std::string_view entry = bytes;
  frontend::Compiled compiled = readHeading(entry);
  compiled.library = entry;
  return compiled;
}

} // namespace

frontend::Compiled compileCached(const std::string& source, const std::string& name, frontend::Options options) try {
  if (check::mode() == check::Mode::Strict) options.makeStrict();
  frontend::Compiled compiled = compileOnce(source, name, options);
  if (!compiled.warnings.empty()) recordSarif(compiled.warnings, frontend::diagnosticRule);
  return compiled;
} catch (const Error& diagnostics) {
  recordSarif(diagnostics.what(), frontend::diagnosticRule);
  throw;
}

} // namespace metalloid::runtime
