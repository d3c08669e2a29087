#include "files.hpp"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

namespace metalloid::command {

std::string readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path))
    throw std::system_error(file ? EISDIR : errno, std::generic_category(), "cannot read '" + path + "'");
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

void writeFile(const std::string& path, std::initializer_list<std::string_view> parts) {
  // A link, a pipe or a device must stay what it is.
  const auto status = std::filesystem::symlink_status(path);
  const bool isReplaced = !exists(status) || is_regular_file(status);
  const std::string draft = isReplaced ? path + ".part" + std::to_string(getpid()) : path;
  std::ofstream file(draft, std::ios::binary);
  for (const std::string_view part : parts) file << part;
  file.close();
  if (file && (!isReplaced || std::rename(draft.c_str(), path.c_str()) == 0)) return;
  const int cause = errno;
  if (isReplaced) std::remove(draft.c_str());
  throw std::system_error(cause, std::generic_category(), "cannot write '" + path + "'");
}

} // namespace metalloid::command
