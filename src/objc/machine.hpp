// What the runtime needs of the processor. x86_64/ has it.
#pragma once

#include <objc/objc.h>

#include <cstddef>

namespace metalloid::objc {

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

// The data of a piece of code that jumps to `handler`, which finds the data in a spare register.
struct Trampoline {
  static constexpr size_t distance = 4096; // From the code to its data.

  IMP handler;
  void* payload;
};

extern "C" {

// That code, which may be copied anywhere.
extern const std::byte metalloid_objc_trampoline[sizeof(Trampoline)];

// Handlers. Two call the payload as a block with the receiver first, and one as a method that returns a BOOL.
void metalloid_objc_call_block();
void metalloid_objc_call_block_stret();
void metalloid_objc_widen_result();

// The messenger calls this when the class's table has no implementation.
IMP metalloid_objc_miss(Class cls, const CallFrame* frame);

// `_objc_msgForward` calls this. It either gives the frame another receiver and returns true, or fills in the results.
bool metalloid_objc_forward(CallFrame* frame);

// Calls a function with the frame's arguments, and fills in the results.
void metalloid_objc_call(IMP function, CallFrame* frame, size_t stackSize);
}

// Whether a caller passed a result straight on: these are the return addresses of its two calls.
inline bool areAdjacentCalls(const void* first, const void* second) {
  constexpr uintptr_t longestGap = 24; // Unoptimised code spills the result, jumps, and loads it again.
  return reinterpret_cast<uintptr_t>(second) - reinterpret_cast<uintptr_t>(first) <= longestGap;
}

} // namespace metalloid::objc
