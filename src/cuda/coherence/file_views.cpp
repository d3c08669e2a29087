#include "coherence/file_views.hpp"

#include "coherence/descriptor.hpp"

#include <sys/resource.h>

namespace metalloid::coherence {
namespace {

// The addresses that one page table covers.
uint64_t tableSpan() { return uint64_t(getpagesize()) / sizeof(uint64_t) * getpagesize(); }

// Growing a file past this limit raises a signal that ends the program.
bool mayMakeFile(uint64_t size) {
  rlimit largest{};
  return getrlimit(RLIMIT_FSIZE, &largest) == 0 && size <= largest.rlim_cur;
}

} // namespace

FileViews::FileViews(uint64_t size) : size_(size) {
  const uint64_t fileSize = roundUp(size, getpagesize());
  if (!mayMakeFile(fileSize)) throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
  const Descriptor file(memfd_create("metalloid", MFD_CLOEXEC));
  if (file.get() < 0 || ftruncate(file.get(), off_t(fileSize)) != 0)
    throw std::system_error(errno, std::system_category());
  // A large view shares no page table with its neighbours.
  const uint64_t alignment = size > tableSpan() / 8 ? tableSpan() : getpagesize();
  view_.emplace(roundUp(size, alignment), file.get(), alignment);
  backDoor_.emplace(size, file.get());
}

void FileViews::forbidHugePages() const {
  for (const Mapping* each : {&*view_, &*backDoor_}) madvise(each->data(), each->size(), MADV_NOHUGEPAGE);
}

// Pages that the program has locked refuse the usual advice. Before Linux 5.18 they must be unlocked.
void FileViews::unmap(Range range) const {
  constexpr int evenIfLocked = 24; // MADV_DONTNEED_LOCKED
  const auto advise = [&](int advice) { return madvise(view() + range.begin, range.size(), advice) == 0; };
  if (advise(MADV_DONTNEED) || advise(evenIfLocked)) return;
  munlock(view() + range.begin, range.size());
  if (!advise(MADV_DONTNEED)) throw std::system_error(errno, std::system_category(), "hiding a shared buffer's pages");
}

// With an old size of 0, mremap maps the same pages a second time, in one step that no other thread can see half done.
void FileViews::unmapWithTables(Range range) const {
  const Range tables{roundUp(range.begin, tableSpan()),
                     roundDown(range.end >= size_ ? view_->size() : range.end, tableSpan())};
  if (!tables.empty())
    mremap(backDoor() + tables.begin, 0, tables.size(), MREMAP_MAYMOVE | MREMAP_FIXED, view() + tables.begin);
  unmap(range);
}

} // namespace metalloid::coherence
