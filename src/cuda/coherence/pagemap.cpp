#include "coherence/pagemap.hpp"

#include "coherence/ranges.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <fstream>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

namespace metalloid::coherence::pagemap {
namespace {

// Linux 6.7's interface, which older headers lack.
constexpr uint64_t pageIsWritten = 1 << 1, pageIsPresent = 1 << 3, pageIsSwapped = 1 << 4;

struct PageRegion {
  uint64_t start, end, categories;
};

struct ScanRequest {
  uint64_t size = sizeof(ScanRequest), flags, start, end, walkEnd, regions, regionCount, maxPages, inverted, allOf,
           anyOf, returned;
};

constexpr unsigned long pagemapScan = _IOWR('f', 16, ScanRequest);

std::atomic<uint64_t> swaps = 0;

int file() {
  static const int number = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  return number;
}

std::optional<std::vector<Range>> scan(Range addresses, ScanRequest request) {
  std::vector<Range> found;
  std::array<PageRegion, 64> regions;
  request.regions = reinterpret_cast<uint64_t>(regions.data());
  request.regionCount = regions.size();
  request.end = addresses.end;
  for (request.start = addresses.begin; request.start < request.end; request.start = request.walkEnd) {
    const int count = ioctl(file(), pagemapScan, &request);
    if (count < 0) return std::nullopt;
    for (const PageRegion& region : std::span(regions).first(count)) append(found, {region.start, region.end});
  }
  return found;
}

// The older interface, which has a word for each page.
std::optional<std::vector<Range>> readMapped(Range addresses) {
  constexpr uint64_t presentOrSwapped = uint64_t(3) << 62;
  const uint64_t page = getpagesize();
  std::vector<Range> found;
  std::array<uint64_t, 4096> words;
  for (uint64_t at = addresses.begin; at < addresses.end;) {
    const auto part = std::span(words).first(std::min<uint64_t>(words.size(), (addresses.end - at) / page));
    if (pread(file(), part.data(), part.size_bytes(), off_t(at / page * sizeof at)) != ssize_t(part.size_bytes()))
      return std::nullopt;
    for (const uint64_t word : part) {
      if (word & presentOrSwapped) append(found, {at, at + page});
      at += page;
    }
  }
  return found;
}

} // namespace

bool isReadable() {
  const uint64_t ownStack = roundDown(reinterpret_cast<uint64_t>(__builtin_frame_address(0)), getpagesize());
  return readMapped({ownStack, ownStack + getpagesize()}).value_or(std::vector<Range>()).size() == 1;
}

bool showsWrites() {
  static const bool answer = [] {
    ScanRequest nothing{};
    return ioctl(file(), pagemapScan, &nothing) == 0;
  }();
  return answer;
}

// A written page leaves no trace once it is unmapped, while a protected one leaves a marker, which counts as swapped.
std::vector<Range> unwritten(Range addresses) {
  const ScanRequest request{.inverted = pageIsWritten,
                            .allOf = pageIsWritten,
                            .anyOf = pageIsPresent | pageIsSwapped,
                            .returned = pageIsWritten};
  return scan(addresses, request).value_or(std::vector<Range>());
}

// A page that is being moved counts as swapped.
std::vector<Range> mapped(Range addresses) {
  const ScanRequest request{.anyOf = pageIsPresent | pageIsSwapped, .returned = pageIsPresent};
  auto found = showsWrites() ? scan(addresses, request) : readMapped(addresses);
  return found ? std::move(*found) : std::vector{addresses};
}

uint64_t swapCount() { return swaps; }
void noteSwapping() { ++swaps; }

// A page that was touched is passed over at least once before it is taken, so the counter has risen well before then.
void lookForSwapping() {
  if (struct sysinfo system{}; sysinfo(&system) == 0 && system.totalswap == 0) return;
  static std::mutex mutex;
  static uint64_t pagesScanned = 0;
  const std::lock_guard lock(mutex);
  std::ifstream counters("/proc/vmstat");
  std::string name;
  uint64_t count = 0;
  while (counters >> name >> count && name != "pgscan_anon") continue;
  if (std::exchange(pagesScanned, count) != count || !counters) noteSwapping();
}

} // namespace metalloid::coherence::pagemap
