// What can happen at a site, and which accesses conflict.
#pragma once

#include <cstdint>

namespace metalloid::check {

// Beside each is what its event carries for each lane.
enum class Action : uint8_t {
  // The 64-bit offset, then the object if it varies. A lane is flagged if it is out of bounds.
  Read,  // gives a label
  Write, // to shared memory, the data's words and the labels follow
  // Atomics, by the part that they play.
  Poll,        // a load that only guides what its thread does next
  AtomicLoad,  // a load whose value is kept in memory
  AtomicStore, // a store
  Reduction,   // arithmetic whose result is unused
  FetchUpdate, // arithmetic whose result is used
  Exchange,    // any other update, and one that a loop waits on

  ThreadgroupBarrier, // its mem_flags, in 64 bits
  SimdgroupBarrier,   // its mem_flags
  Fence,              // its mem_flags and its thread_scope
  Shuffle,            // a lane is flagged if its source is inactive
  Use,                // the label of a value that matters; a lane is flagged if it has one
  Misaligned,         // the offset and the object of an access; a lane is flagged if it lacks the alignment in `size`
  Trap,
  ReadOutside,  // the texture's object and a TexelPlace; a lane is flagged if that is outside the texture
  WriteOutside, // the same
  Begin,        // a threadgroup starts; gives 1 if the host wants to hear of its objects
  Declare,      // the address of a threadgroup object
  Locate,       // an address that came from memory or from an integer; gives the object
};

constexpr bool isAccess(Action action) { return action <= Action::Exchange; }
constexpr bool isAtomic(Action action) { return action >= Action::Poll && isAccess(action); }

// A set of accesses' actions.
using Actions = uint8_t;

template <class... Each> constexpr Actions setOf(Each... each) { return ((1U << unsigned(each)) | ...); }

constexpr Actions writers =
    setOf(Action::Write, Action::AtomicStore, Action::Reduction, Action::FetchUpdate, Action::Exchange);
constexpr bool writes(Action action) { return isAccess(action) && (setOf(action) & writers); }

// The earlier accesses that conflict with this one unless something orders the two. Two atomics never race, but a
// load of a count that others are still making is a matter of timing, and so is a store to it. A store after
// updates whose results were used is not: it is how the thread that came last tidies up.
constexpr Actions conflictingWith(Action later) {
  using enum Action;
  constexpr Actions plain = setOf(Read, Write), counting = plain | setOf(AtomicLoad, AtomicStore);
  constexpr Actions conflicting[] = {
      writers,  0xFF,     setOf(Write), setOf(Write, Reduction, FetchUpdate), plain | setOf(Reduction),
      counting, counting, plain};
  return conflicting[unsigned(later)];
}

} // namespace metalloid::check
