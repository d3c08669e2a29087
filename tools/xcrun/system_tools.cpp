#include "system_tools.hpp"

#include "darwin/macos_release.hpp"
#include "darwin/system_values.hpp"
#include "support/error.hpp"

#include <strings.h>

#include <algorithm>

namespace metalloid::sdk {

void printVersions(const Words& arguments) {
  const std::pair<const char*, const char*> lines[] = {{"ProductName", "macOS"},
                                                       {"ProductVersion", darwin::macOsRelease().version},
                                                       {"BuildVersion", darwin::macOsRelease().build}};
  if (arguments.empty())
    for (const auto& [name, value] : lines) fmt::print("{}:\t\t{}\n", name, value);
  for (const std::string& option : arguments) {
    const char* name = option.c_str() + std::strspn(option.c_str(), "-");
    const auto* line = std::ranges::find_if(lines, [&](const auto& line) { return strcasecmp(line.first, name) == 0; });
    if (line == std::end(lines))
      fail("unknown argument '{}'; there are -productName, -productVersion and -buildVersion", option);
    fmt::print("{}\n", line->second);
  }
}

void printSystemValues(const Words& arguments) {
  const bool showsNames = std::ranges::count(arguments, "-n") == 0;
  for (const std::string& wanted : arguments) {
    if (wanted == "-n") continue;
    bool isKnown = false;
    for (const darwin::SystemValue& value : darwin::systemValues()) {
      if (wanted != "-a" && value.name != wanted && !value.name.starts_with(wanted + '.')) continue;
      if (showsNames) fmt::print("{}: ", value.name);
      std::visit([](const auto& contents) { fmt::print("{}\n", contents); }, value.contents);
      isKnown = true;
    }
    if (!isKnown) fail("unknown oid '{}'", wanted);
  }
}

void printDeveloperFolder(const Layout& layout, const Words& arguments) {
  if (arguments != Words{"-p"} && arguments != Words{"--print-path"} && arguments != Words{"-print-path"})
    fail("Metalloid's tools are installed already, and --print-path is the only option");
  fmt::print("{}\n", layout.prefix.native());
}

} // namespace metalloid::sdk
