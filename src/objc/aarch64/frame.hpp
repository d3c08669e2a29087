#pragma once

#include <objc/objc.h>

#include <cstddef>

namespace metalloid::objc {

constexpr size_t largestPage = 65536;

// The registers and the stack of one call, with the layout that messenger.S gives them.
struct alignas(16) CallFrame {
  id& receiver() { return reinterpret_cast<id&>(integers[0]); }
  SEL selector() const { return reinterpret_cast<SEL>(integers[1]); }

  std::byte vectors[8][16];
  uintptr_t integers[8];
  std::byte* resultAddress;
  std::byte* stack;

  std::byte vectorResults[4][16];
  uintptr_t integerResults[2];
};

} // namespace metalloid::objc
