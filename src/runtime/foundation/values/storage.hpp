// The bytes of an NSData: from malloc, or the program's own with its way to free them.
#pragma once

#include "foundation/ids.hpp"

namespace metalloid::runtime {

class ByteStorage {
public:
  using Free = std::function<void(void*)>;

  ByteStorage() = default;
  explicit ByteStorage(size_t capacity);
  ByteStorage(void* bytes, size_t length, Free free)
      : memory_(static_cast<char*>(bytes), std::move(free)), length_(length), capacity_(length) {}

  char* bytes() const { return memory_.get(); }
  size_t length() const { return length_; }

  // `inserted` may lie within these bytes. Null stands for zeros.
  void replace(NSRange range, const void* inserted, size_t length);

private:
  std::unique_ptr<char, Free> memory_;
  size_t length_ = 0, capacity_ = 0;
};

} // namespace metalloid::runtime
