#include "support/file.hpp"

#include <cerrno>
#include <fstream>

namespace metalloid {

std::optional<std::string> readFile(const std::filesystem::path& path) {
  std::error_code problem;
  const auto size = std::filesystem::file_size(path, problem);
  if (problem) {
    errno = problem.value();
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::streamsize(size))) return std::nullopt;
  return bytes;
}

} // namespace metalloid
