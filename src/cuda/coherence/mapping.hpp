#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <system_error>

namespace metalloid::coherence {

// Readable and writable: of `file`, or else anonymous and committed only as it is touched.
class Mapping {
public:
  explicit Mapping(size_t size, int file = -1)
      : data_(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                   file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE : MAP_SHARED, file, 0)),
        size_(size) {
    if (data_ == MAP_FAILED) throw std::system_error(errno, std::system_category(), "mapping host memory");
  }
  Mapping(const Mapping&) = delete;
  ~Mapping() { munmap(data_, size_); }

  std::byte* data() const { return static_cast<std::byte*>(data_); }

private:
  void* data_;
  size_t size_;
};

} // namespace metalloid::coherence
