#pragma once

#include <objc/objc.h>

#include <cstddef>

namespace metalloid::objc {

constexpr size_t largestPage = 4096;

// The registers and the stack of one call, with the layout that messenger.S gives them.
struct alignas(16) CallFrame {
  // The address of a result in memory comes before the receiver and the selector, and only a selector is odd.
  bool returnsInMemory() const { return integers[1] % 2 == 0; }
  id& receiver() { return reinterpret_cast<id&>(integers[returnsInMemory()]); }
  SEL selector() const { return reinterpret_cast<SEL>(integers[returnsInMemory() + 1]); }

  std::byte vectors[8][16];
  uintptr_t integers[6];
  uintptr_t vectorsUsed;
  std::byte* stack;

  std::byte vectorResults[2][16];
  uintptr_t integerResults[2];
  long double x87Results[2];
  uintptr_t x87ResultsUsed;
};

} // namespace metalloid::objc
