#include "driver/system_clang.hpp"

#include "sdk/layout.hpp"
#include "support/error.hpp"
#include "support/file.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Program.h>

namespace metalloid::sdk {
namespace {

constexpr int oldestVersion = 14;

int versionInName(const fs::path& program) {
  const std::string name = program.filename();
  int version = 0;
  return name.starts_with("clang-") && llvm::to_integer(name.substr(6), version, 10) ? version : 0;
}

// Asking takes as long as a small compile, so a name that tells is believed.
Clang identified(const fs::path& program) {
  if (const int version = versionInName(program)) return {program, version};
  const std::string answer = inheritedFile("");
  llvm::sys::ExecuteAndWait(program.native(), {program.native(), "-dumpversion"}, std::nullopt, {"", answer, ""});
  Clang clang{program};
  llvm::to_integer(llvm::StringRef(readFile(answer).value_or("")).take_while(llvm::isDigit), clang.version, 10);
  return clang;
}

Clang newestIn(const Words& folders) {
  Clang newest;
  std::error_code unreadable;
  for (const std::string& folder : folders)
    for (const fs::path& file : fs::directory_iterator(folder, unreadable))
      if (const int version = versionInName(file); version > newest.version && isProgram(file))
        newest = {fs::absolute(file), version};
  if (newest.version >= oldestVersion) return newest;
  const auto unversioned = findProgram("clang", folders);
  return unversioned ? identified(*unversioned) : newest;
}

Clang chosenIn(const Words& folders, const std::string& name) {
  const auto found = findProgram(name, name.find('/') == name.npos ? folders : Words{"."});
  if (!found || isInAnSdk(found->native())) fail("METALLOID_CLANG is '{}', which is no program of the system", name);
  return identified(*found);
}

} // namespace

Clang findSystemClang(const Words& folders) {
  const char* chosen = std::getenv("METALLOID_CLANG");
  Clang clang = chosen && *chosen ? chosenIn(folders, chosen) : newestIn(folders);
  if (clang.path.empty())
    fail("Metalloid needs Clang {} or later, and there is none on the path; install the package clang", oldestVersion);
  if (clang.version < oldestVersion)
    fail("Metalloid needs Clang {} or later, and '{}' is version {}", oldestVersion, clang.path.native(),
         clang.version);
  return clang;
}

} // namespace metalloid::sdk
