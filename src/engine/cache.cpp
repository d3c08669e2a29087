#include "engine/cache.hpp"

#include "support/digest.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/range.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <span>
#include <utility>
#include <vector>

// The linker's name for the header of the binary that this code is in.
extern "C" const ElfW(Ehdr) __ehdr_start; // NOLINT(bugprone-reserved-identifier)

namespace metalloid::engine {
namespace {

namespace fs = std::filesystem;

constexpr size_t checksumSize = 32;

// The binary's notes, which hold its build ID.
std::string buildIdentity() {
  const char* base = reinterpret_cast<const char*>(&__ehdr_start);
  std::string notes;
  for (const auto& segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(base + __ehdr_start.e_phoff), __ehdr_start.e_phnum))
    if (segment.p_type == PT_NOTE) notes.append(base + segment.p_offset, segment.p_filesz);
  return notes;
}

uint64_t sizeLimit() {
  const char* megabytes = std::getenv("METALLOID_CACHE_MB");
  char* end = nullptr;
  const uint64_t asked = megabytes ? std::strtoull(megabytes, &end, 10) : 0;
  return (megabytes && end != megabytes ? std::min<uint64_t>(asked, UINT32_MAX) : 1024) * mebibyte;
}

// Empty if the user has none. The XDG specification says to ignore a relative path.
fs::path cacheFolder() {
  const char* cache = secure_getenv("XDG_CACHE_HOME");
  if (cache && cache[0] == '/') return fs::path(cache) / "metalloid";
  const char* home = secure_getenv("HOME");
  return home && home[0] == '/' ? fs::path(home) / ".cache/metalloid" : fs::path();
}

std::string checksum(const fs::path& file, std::string_view payload) {
  return digest({file.filename().native(), payload});
}

// An entry is its payload, then the checksum.
std::optional<std::string> load(const fs::path& file) {
  std::optional<std::string> entry = readFile(file);
  if (!entry || entry->size() < checksumSize) return std::nullopt;
  const std::string stored = entry->substr(entry->size() - checksumSize);
  entry->resize(entry->size() - checksumSize);
  if (stored != checksum(file, *entry)) return std::nullopt;
  utimensat(AT_FDCWD, file.c_str(), nullptr, 0); // Trimming goes by the time of last use.
  return entry;
}

void store(const fs::path& file, const std::string& payload) {
  // Writing past this limit would raise a signal that ends the program.
  rlimit largestFile{};
  if (getrlimit(RLIMIT_FSIZE, &largestFile) == 0 && largestFile.rlim_cur < payload.size() + checksumSize) return;
  std::error_code ignored;
  fs::create_directories(file.parent_path(), ignored);
  // An entry may hold the user's source, so nobody else may read it.
  ignored = replaceFile(file, {payload, checksum(file, payload)}, S_IRUSR | S_IWUSR);
}

uint64_t sizeOnDisk(uint64_t size) { return roundUp(size, 4 * kibibyte); }

// Removes the entries that have gone unused the longest, until the rest fit in `room`.
void trim(const fs::path& folder, uint64_t room) {
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> entries;
  std::error_code problem, gone;
  for (fs::directory_iterator at(folder, problem), end; at != end; at.increment(problem))
    if (const uint64_t size = at->file_size(gone); !gone)
      entries.emplace_back(at->last_write_time(gone), sizeOnDisk(size), at->path());
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > room) fs::remove(path, gone);
  }
}

std::string cachedOnDisk(std::string_view kind, const std::string& hash, const std::function<std::string()>& make,
                         const std::function<bool(const std::string&)>& isCurrent) {
  const uint64_t limit = sizeLimit();
  const fs::path folder = cacheFolder();
  // Whoever asks to see the passes at work needs them to run.
  if (limit == 0 || folder.empty() || std::getenv("METALLOID_DUMP_IR")) return make();

  const fs::path file = folder / fmt::format("{}.{}", hash, kind);
  if (auto entry = load(file); entry && (!isCurrent || isCurrent(*entry))) return std::move(*entry);

  std::string payload = make();
  if (payload.size() > limit / 4) return payload;
  store(file, payload);
  // Listing the folder is slow, and no count is shared between processes. So the hash draws lots, for a trim each
  // time that a 64th of the limit has been written, on average.
  if (std::stoull(hash.substr(0, 15), nullptr, 16) % (limit / 64) < sizeOnDisk(payload.size() + checksumSize))
    trim(folder, limit / 4 * 3);
  return payload;
}

thread_local CacheEntries* overlay = nullptr;

} // namespace

CacheOverlay::CacheOverlay(CacheEntries& entries) : outer_(std::exchange(overlay, &entries)) {}
CacheOverlay::~CacheOverlay() { overlay = outer_; }

std::string cached(std::string_view kind, std::string_view key, const std::function<std::string()>& make,
                   const std::function<bool(const std::string&)>& isCurrent) {
  const std::string hash = digest({buildIdentity(), kind, key});
  if (!overlay) return cachedOnDisk(kind, hash, make, isCurrent);
  if (const auto entry = overlay->find(hash); entry != overlay->end() && (!isCurrent || isCurrent(entry->second)))
    return entry->second;
  return (*overlay)[hash] = cachedOnDisk(kind, hash, make, isCurrent);
}

} // namespace metalloid::engine
