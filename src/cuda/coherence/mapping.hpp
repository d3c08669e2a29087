#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <system_error>

namespace metalloid::coherence {

// Readable and writable: of `file`, or else anonymous and committed only as it is touched.
class Mapping {
public:
  explicit Mapping(size_t size, int file = -1, size_t alignment = getpagesize()) : size_(size) {
    std::byte* place = alignment > size_t(getpagesize()) ? reserve(size, alignment) : nullptr;
    const int kind = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED;
    data_ = map(place, size, PROT_READ | PROT_WRITE, kind | (place ? MAP_FIXED : 0), file);
  }
  Mapping(const Mapping&) = delete;
  ~Mapping() { munmap(data_, size_); }

  std::byte* data() const { return data_; }
  size_t size() const { return size_; }

private:
  static std::byte* map(std::byte* place, size_t size, int access, int flags, int file) {
    void* mapped = mmap(place, size, access, flags, file, 0);
    if (mapped == MAP_FAILED) throw std::system_error(errno, std::system_category(), "mapping host memory");
    return static_cast<std::byte*>(mapped);
  }

  // `size` is whole pages.
  static std::byte* reserve(size_t size, size_t alignment) {
    std::byte* room = map(nullptr, size + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    const size_t lead = -reinterpret_cast<uintptr_t>(room) % alignment;
    munmap(room, lead);
    munmap(room + lead + size, alignment - lead);
    return room + lead;
  }

  std::byte* data_;
  size_t size_;
};

} // namespace metalloid::coherence
