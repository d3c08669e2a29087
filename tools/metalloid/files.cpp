#include "files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

namespace metalloid::command {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const char* verb, const std::string& path, int cause = errno) {
  throw std::system_error(cause, std::generic_category(), fmt::format("cannot {} '{}'", verb, path));
}

// The signals that would end the program wait until this is destroyed, whichever thread they reach.
class HeldSignals {
public:
  HeldSignals() {
    for (auto& [number, before] : handlers_) before = std::signal(number, [](int which) { arrived_ = which; });
  }
  ~HeldSignals() {
    for (const auto& [number, before] : handlers_) std::signal(number, before);
    if (const int number = arrived_.exchange(0)) std::raise(number);
  }

private:
  static inline std::atomic<int> arrived_;
  std::array<std::pair<int, sighandler_t>, 4> handlers_{{{SIGHUP, {}}, {SIGINT, {}}, {SIGTERM, {}}, {SIGXFSZ, {}}}};
};

// The file to put a new one in the place of. It is empty for a pipe, a device or an open descriptor.
fs::path replaceable(const std::string& path) {
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (path.empty() || !status_known(status)) refuse("write", path, problem.value());
  if (is_directory(status)) refuse("write", path, EISDIR);
  if (exists(status) && access(path.c_str(), W_OK) != 0) refuse("write", path);
  if (exists(status) && !is_regular_file(status)) return {};
  fs::path file = fs::absolute(path);
  for (; is_symlink(file); file = file.parent_path() / read_symlink(file))
    if (equivalent(file.parent_path(), "/proc/self/fd", problem)) return {};
  if (access(file.parent_path().c_str(), W_OK) != 0) refuse("write", path);
  return file;
}

bool store(const fs::path& path, std::initializer_list<std::string_view> parts) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  for (const std::string_view part : parts) file << part;
  file.close();
  return bool(file);
}

} // namespace

std::string readFile(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string contents;
  for (std::array<char, 1 << 16> block; file; contents.append(block.data(), file.gcount()))
    file.read(block.data(), block.size());
  if (!file.eof()) refuse("read", path);
  return contents;
}

void requireWritable(const std::string& path) { replaceable(path); }

void writeFile(const std::string& path, std::initializer_list<std::string_view> parts) {
  const fs::path file = replaceable(path);
  if (file.empty()) return store(path, parts) ? void() : refuse("write", path);
  const HeldSignals held;
  const fs::path draft = file.parent_path() / fmt::format(".metalloid-{:08x}", std::random_device()());
  if (store(draft, parts)) {
    std::error_code ignored; // Not every file system has permissions.
    if (exists(file)) permissions(draft, status(file).permissions(), ignored);
    if (std::rename(draft.c_str(), file.c_str()) == 0) return;
  }
  const int cause = errno;
  std::remove(draft.c_str());
  refuse("write", path, cause);
}

} // namespace metalloid::command
