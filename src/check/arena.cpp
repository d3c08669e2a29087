#include "check/arena.hpp"

#include "support/range.hpp"

#include <sys/mman.h>

namespace metalloid::check {
namespace {

// Faults on small pages would take longer than all the checking. Huge ones start once the arena has filled several.
constexpr uint64_t hugePage = 2 * mebibyte, smallTotal = 4 * hugePage, largeChunk = 32 * hugePage;

} // namespace

Stamp* Arena::take(size_t count) {
  const std::lock_guard lock(mutex_);
  if (rest_.size() < count) {
    const bool isLarge = total_ >= smallTotal;
    const size_t bytes = std::max(count * sizeof(Stamp), isLarge ? largeChunk : 0);
    void* chunk = chunks_.emplace_back(std::calloc(bytes, 1), std::free).get();
    if (!chunk) throw std::bad_alloc();
    if (isLarge)
      madvise(reinterpret_cast<void*>(roundUp(reinterpret_cast<uint64_t>(chunk), hugePage)), bytes - hugePage,
              MADV_HUGEPAGE);
    rest_ = {static_cast<Stamp*>(chunk), bytes / sizeof(Stamp)};
    total_ += bytes;
  }
  return std::exchange(rest_, rest_.subspan(count)).data();
}

} // namespace metalloid::check
