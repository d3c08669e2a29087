#include "engine/pool.hpp"

#include <unistd.h>

namespace metalloid::engine {

Pool::Block Pool::take(uint64_t size) {
  const uint64_t wanted = roundUp(std::max<uint64_t>(size, 1), bufferAlignment);
  // Kernels that pass on a Mac store a few elements past their output.
  size = wanted + (wanted < largestInSlab_ ? bufferAlignment : 0);
  if (size > largestInSlab_) {
    const uint64_t address = reserve(size + guardSize);
    return {this, {address, address + size}};
  }
  const uint64_t page = getpagesize();
  const uint64_t alignment = wanted >= page ? page : bufferAlignment;
  const std::lock_guard lock(mutex_);
  if (const auto range = free_.take(size, alignment)) return {this, *range};
  if (spare_.empty()) {
    const uint64_t address = reserve(slabSize_ + guardSize);
    spare_ = {address, address + slabSize_};
  }
  free_.give(std::exchange(spare_, {}));
  return {this, *free_.take(size, alignment)};
}

void Pool::give(Range range) noexcept {
  if (range.size() <= largestInSlab_) {
    const std::lock_guard lock(mutex_);
    // Guards keep the free ranges of two slabs apart.
    range = free_.give(range);
    if (range.size() < slabSize_) return;
    free_.forget(range);
    std::swap(range, spare_);
  }
  if (!range.empty()) release(range.begin, range.size() + guardSize);
}

} // namespace metalloid::engine
