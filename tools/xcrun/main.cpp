// `xcrun` finds and runs a developer's tool. Each tool in the SDK's bin is a script that calls it.
#include "darwin/macos_release.hpp"
#include "driver/rewrite.hpp"
#include "driver/system_clang.hpp"
#include "support/error.hpp"
#include "system_tools.hpp"

#include <map>
#include <set>

namespace metalloid::sdk {
namespace {

constexpr std::string_view help = R"(Usage: xcrun [-sdk NAME] TOOL ARGUMENT...
       xcrun [-sdk NAME] --find TOOL | --show-sdk-version | --show-sdk-path
Runs metal, metallib, a compiler such as clang, or another tool on the path.)";

[[noreturn]] void compile(const Layout& layout, const std::string& name, const Words& arguments) {
  const Words folders = systemFolders("PATH");
  const Clang clang = findSystemClang(folders);
  Words command = rewriteForLinux(layout, clang.version, arguments);
  if (name.ends_with("++")) command.insert(command.begin(), "--driver-mode=g++");
  command.insert(command.begin(), clang.path);
  // Clang hands some files on to gcc, which must not be this program again.
  setFolders("PATH", folders);
  replaceProcess(command);
}

// An archive of .air files serves only as an input of metallib, so a library can stand for it.
[[noreturn]] void archive(const Layout& layout, Words arguments) {
  if (arguments.size() < 3 || arguments[0].find_first_of("qr") == std::string::npos)
    fail("the only use is: metal-ar r ARCHIVE FILE...");
  arguments[0] = "-o";
  arguments.insert(arguments.begin(), layout.commands() / "metallib");
  replaceProcess(arguments);
}

fs::path locate(const Layout& layout, const std::string& tool) {
  Words folders = systemFolders("PATH");
  folders.insert(folders.begin(), layout.sdk("bin"));
  if (tool == "metal" || tool == "metallib" || tool == "xcrun") return layout.commands() / tool;
  const auto found = findProgram(tool, folders);
  if (!found) fail("unable to find utility \"{}\", which is neither Metalloid's nor on the path", tool);
  return *found;
}

void runTool(const Layout& layout, const std::string& tool, Words arguments) {
  for (const char* driver : {"clang", "clang++", "cc", "c++", "gcc", "g++"})
    if (tool == driver) compile(layout, tool, arguments);
  if (tool == "swift" || tool == "swiftc") fail("Metalloid does not support Swift; it runs Objective-C and C++ hosts");
  if (tool == "metal-ar") archive(layout, arguments);
  // Linux runs a program with no signature.
  if (tool == "codesign") return;
  if (tool == "sw_vers") return printVersions(arguments);
  if (tool == "sysctl") return printSystemValues(arguments);
  if (tool == "xcode-select") return printDeveloperFolder(layout, arguments);
  arguments.insert(arguments.begin(), locate(layout, tool));
  replaceProcess(arguments);
}

// `speaker` becomes the tool's name once an error would be the tool's own.
void run(const Words& arguments, std::string& speaker) {
  const Layout layout = Layout::ofThisProgram();
  const std::map<std::string, std::string> answers = {{"show-sdk-version", darwin::macOsRelease().version},
                                                      {"show-sdk-platform-version", darwin::macOsRelease().version},
                                                      {"show-sdk-build-version", darwin::macOsRelease().build},
                                                      {"show-sdk-path", layout.prefix},
                                                      {"show-sdk-platform-path", layout.prefix},
                                                      {"help", std::string(help)},
                                                      {"h", std::string(help)}};
  bool finds = false;
  for (auto at = arguments.begin(); at != arguments.end(); ++at) {
    if (!at->starts_with('-')) {
      const fs::path tool = locate(layout, *at);
      if (finds) return fmt::print("{}\n", tool.native());
      speaker = *at;
      return runTool(layout, *at, {at + 1, arguments.end()});
    }
    const std::string option = at->substr(at->starts_with("--") ? 2 : 1);
    if (answers.contains(option)) return fmt::print("{}\n", answers.at(option));
    if (option == "version") return runTool(layout, "metal", {"--version"});
    if ((option == "sdk" || option == "toolchain") && at + 1 != arguments.end())
      ++at;
    else if (option == "find" || option == "f")
      finds = true;
    else if (!std::set<std::string>{"run", "r", "no-cache", "n", "kill-cache", "k", "log", "l"}.contains(option))
      fail("unknown argument '{}'", *at);
  }
  fail("no tool is named; try 'xcrun --help'");
}

} // namespace
} // namespace metalloid::sdk

int main(int argc, char** argv) {
  std::string speaker = "xcrun";
  try {
    metalloid::sdk::run({argv + 1, argv + argc}, speaker);
    if (std::fflush(stdout) == 0) return 0;
    std::perror(speaker.c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: error: %s\n", speaker.c_str(), error.what());
  }
  return 1;
}
