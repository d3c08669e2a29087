// What the runtime needs of the processor. Each processor's folder has it.
#pragma once

#ifdef __aarch64__
#include "objc/aarch64/frame.hpp"
#else
#include "objc/x86_64/frame.hpp"
#endif

namespace metalloid::objc {

// The data of a piece of code that jumps to `handler`, which finds the data in a spare register.
struct Trampoline {
  static constexpr size_t distance = largestPage; // From the code to its data.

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
