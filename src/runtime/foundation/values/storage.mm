#include "foundation/values/storage.hpp"

namespace metalloid::runtime {

// Large blocks start at a page on macOS, and programs make buffers of them without a copy.
ByteStorage::ByteStorage(size_t capacity) : capacity_(capacity) {
  constexpr size_t pageSize = 16384;
  void* memory = nullptr;
  if (posix_memalign(&memory, capacity >= pageSize ? pageSize : alignof(std::max_align_t), capacity) != 0)
    raiseException(NSMallocException, fmt::format("unable to allocate {} bytes", capacity), "NSData");
  memory_ = {static_cast<char*>(memory), std::free};
}

void ByteStorage::replace(NSRange range, const void* inserted, size_t length) {
  if (length > PTRDIFF_MAX) raiseException(NSMallocException, fmt::format("absurd length: {}", length), "NSData");
  const size_t tail = length_ - NSMaxRange(range), total = length_ - range.length + length;
  const bool movesTail = tail > 0 && length != range.length;
  const bool isInside = inserted >= bytes() && inserted < bytes() + length_;
  ByteStorage old;
  if (total > capacity_ || (movesTail && isInside)) {
    old = std::exchange(*this, ByteStorage(std::max(total, 2 * length_)));
    std::copy_n(old.bytes(), range.location, bytes());
  }
  char* const place = bytes() + range.location;
  if (movesTail) std::memmove(place + length, (old.bytes() ?: bytes()) + NSMaxRange(range), tail);
  if (inserted && length > 0)
    std::memmove(place, inserted, length);
  else
    std::fill_n(place, length, 0);
  length_ = total;
}

} // namespace metalloid::runtime
