// Gives a command the SDK, through its environment alone.
#include "commands.hpp"
#include "sdk/layout.hpp"
#include "sdk/process.hpp"

#include <fstream>
#include <iterator>
#include <sstream>

namespace metalloid::command {
namespace {

using namespace sdk;

void prependFolder(const char* variable, const fs::path& folder) {
  Words folders = systemFolders(variable);
  folders.insert(folders.begin(), folder);
  setFolders(variable, folders);
}

void setCommandFolders(const Layout& layout) {
  Words folders = std::getenv("PATH") ? systemFolders("PATH") : Words{"/usr/bin", "/bin"};
  if (std::getenv("METALLOID_DARWIN")) folders.insert(folders.begin(), layout.sdk("darwin"));
  folders.insert(folders.begin(), layout.sdk("bin"));
  folders.push_back(layout.sdk("fallback"));
  setFolders("PATH", folders);
}

void setToolchainFile(const Layout& layout) {
  const char* usersFile = std::getenv("CMAKE_TOOLCHAIN_FILE");
  if (usersFile && *usersFile && !isInAnSdk(usersFile)) setenv("METALLOID_NEXT_TOOLCHAIN_FILE", usersFile, 1);
  setenv("CMAKE_TOOLCHAIN_FILE", layout.sdk("cmake/Toolchain.cmake").c_str(), 1);
}

// A script may name an interpreter by a path that only macOS has, such as /bin/zsh. PATH then supplies it.
Words withInterpreter(Words command) {
  std::string line;
  if (command[0].find('/') != std::string::npos && isProgram(command[0])) std::getline(std::ifstream(command[0]), line);
  if (!line.starts_with("#!")) return command;
  std::istringstream words(line.substr(2));
  Words interpreter(std::istream_iterator<std::string>(words), {});
  if (interpreter.empty() || isProgram(interpreter[0])) return command;
  interpreter[0] = fs::path(interpreter[0]).filename();
  command.insert(command.begin(), interpreter.begin(), interpreter.end());
  return command;
}

} // namespace

void exec(const ExecOptions& options) {
  const Layout layout = Layout::ofThisProgram();
  if (layout.prefix.native().find(':') != std::string::npos)
    throw std::runtime_error("PATH cannot hold '" + layout.prefix.native() + "'; move it to a folder with no colon");

  if (options.darwin) setenv("METALLOID_DARWIN", "1", 1);
  setCommandFolders(layout);
  // Bare names, because builds split these at spaces.
  for (const char* variable : {"CC", "OBJC"}) setenv(variable, "clang", 1);
  for (const char* variable : {"CXX", "OBJCXX"}) setenv(variable, "clang++", 1);
  setToolchainFile(layout);
  for (const char* variable : {"CMAKE_LIBRARY_PATH", "LD_LIBRARY_PATH"}) prependFolder(variable, layout.sdk("lib"));
  prependFolder("PYTHONPATH", layout.sdk("python"));
  replaceProcess(withInterpreter(options.command));
}

} // namespace metalloid::command
