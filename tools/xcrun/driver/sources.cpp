#include "driver/sources.hpp"

#include "support/file.hpp"

#include <llvm/ADT/StringExtras.h>

#include <fcntl.h>

#include <set>

namespace metalloid::sdk {
namespace {

bool isPlainFile(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable);
}

bool endsInsideAString(llvm::StringRef text) {
  const llvm::StringRef line = text.substr(text.rfind('\n') + 1);
  return (line.count('"') - line.count("\\\"") - line.count("'\"'")) % 2 != 0;
}

} // namespace

Source::Source(const fs::path& file) : path(file), text(isPlainFile(file) ? readFile(file).value_or("") : "") {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  includes = includesOf(text);
}

std::vector<Source> headersOf(const Source& source, const Arguments& arguments) {
  Words folders = arguments.valuesOf({"-iquote", "-I", "-isystem", "-idirafter"});
  folders.emplace(folders.begin());
  std::vector<Source> headers;
  std::set<fs::path> seen;
  const auto find = [&](const std::string& name, const fs::path& beside) {
    folders[0] = beside;
    for (const fs::path folder : folders)
      if (const fs::path file = folder / name; isPlainFile(file) && seen.insert(fs::canonical(file)).second)
        headers.emplace_back(file);
  };
  for (const std::string& name : arguments.valuesOf({"-include"})) find(name, "");
  for (const Include& include : source.includes) find(include.name, source.path.parent_path());
  // The list grows meanwhile, and its elements move.
  for (size_t at = 0; at < headers.size(); ++at)
    for (const Include& include : std::vector(headers[at].includes)) find(include.name, headers[at].path.parent_path());
  return headers;
}

std::string portedAvailability(std::string_view text) {
  constexpr std::string_view keyword = "@available";
  std::string ported;
  size_t done = 0;
  for (size_t at = text.find(keyword); at != text.npos; at = text.find(keyword, at + 1)) {
    const llvm::StringRef rest = text.substr(at + keyword.size());
    if (!rest.ltrim().starts_with('(') || endsInsideAString(text.substr(0, at))) continue;
    ported.append(text, done, at - done) += " __builtin_available";
    done = at + keyword.size();
  }
  return ported.append(text, done);
}

Words optionsToReplace(const fs::path& file, std::string_view text) {
  // Clang splits the value at its first semicolon, but knows a file by any of its names.
  const bool isSplit = file.native().find(';') != std::string::npos;
  const std::string name = isSplit ? "/proc/self/fd/" + std::to_string(open(file.c_str(), O_RDONLY)) : file.native();
  return {"-Xclang", "-remap-file", "-Xclang", name + ';' + inheritedFile(text)};
}

} // namespace metalloid::sdk
