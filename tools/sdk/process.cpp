#include "sdk/process.hpp"

#include "sdk/layout.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <sstream>

namespace metalloid::sdk {

Words systemFolders(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value ? value : "");
  Words folders;
  for (std::string folder; std::getline(list, folder, ':');)
    if (!isInAnSdk(folder)) folders.push_back(folder);
  return folders;
}

void setFolders(const char* variable, const Words& folders) {
  std::string list;
  for (const std::string& folder : folders) list += (&folder == folders.data() ? "" : ":") + folder;
  setenv(variable, list.c_str(), 1);
}

bool isProgram(const fs::path& file) { return access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file); }

std::optional<fs::path> findProgram(const std::string& name, const Words& folders) {
  for (const fs::path folder : folders)
    if (isProgram(folder / name)) return fs::absolute(folder / name);
  return std::nullopt;
}

void replaceProcess(const Words& command) {
  std::vector<char*> arguments(command.size() + 1);
  for (size_t at = 0; at < command.size(); ++at) arguments[at] = const_cast<char*>(command[at].c_str());
  execvp(arguments[0], arguments.data());
  throw std::system_error(errno, std::generic_category(), "cannot run '" + command[0] + "'");
}

std::string inheritedFile(std::string_view contents) {
  const int file = memfd_create("metalloid", 0);
  if (file < 0 || write(file, contents.data(), contents.size()) != ssize_t(contents.size()))
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  return "/proc/self/fd/" + std::to_string(file);
}

} // namespace metalloid::sdk
