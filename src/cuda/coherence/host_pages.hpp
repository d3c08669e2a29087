// The host's side of a shared buffer, and what the system lets us learn and control of the program's use of it.
#pragma once

#include "support/range.hpp"

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace metalloid::coherence {

// State is kept for blocks, which are whole pages. Comparing one with its twin is quicker than asking the system about
// it.
constexpr uint64_t blockSize = 64 * kibibyte;

// How the program's use of a buffer is learnt. With none of these, buffers are simply copied.
struct Abilities {
  bool seesWrites = false;      // userfaultfd records which pages were written
  bool hidesPages = false;      // touching a hidden page waits for us, in a system call too
  bool seesTouches = false;     // the page tables show which pages were read or written
  bool followsContents = false; // the program has promised to ask for the view again before each use

  // Whether the host's bytes may be behind the device's once its work is done.
  bool defersFetches() const { return hidesPages || followsContents; }
  bool operator==(const Abilities&) const = default;
};

// Those of `wanted` that this process is permitted.
Abilities permitted(Abilities wanted);

// Called on one thread of the library's own.
class FaultHandler {
public:
  virtual ~FaultHandler() = default;

  // Lets a thread that touched `offset` go on.
  virtual void serve(uint64_t offset, bool isWrite) = 0;

  // Does a small piece of work that may save a fault. False if there is no more.
  virtual bool readAhead() = 0;
};

// Ranges are offsets from the first byte, and begin on a page. This base class knows nothing of the program's use.
class HostPages {
public:
  explicit HostPages(std::byte* memory) : view_(memory), backDoor_(memory) {}
  HostPages(const HostPages&) = delete;
  virtual ~HostPages() = default;

  // The program's pointer, and ours to the same bytes. Ours bypasses hiding and protection, unless it is the same.
  std::byte* view() const { return view_; }
  std::byte* backDoor() const { return backDoor_; }

  virtual Abilities abilities() const { return {}; }
  virtual bool isWritable() const { return true; }
  virtual bool isConstant() const { return false; }

  // The pages that may have been written since they were protected, in order. It holds for hidden pages too.
  virtual std::vector<Range> written(Range range) { return {range}; }
  virtual void protect(Range /*range*/) {}

  // Only where fetches are deferred, and there all pages start out hidden. Hiding keeps their bytes.
  virtual void hide(Range /*range*/) {}
  virtual void reveal(Range /*range*/, bool /*protect*/) {}

  // No call to the handler follows.
  virtual void stopServing() {}

protected:
  std::byte* view_;
  std::byte* backDoor_;
};

// Comes before the acquires of each batch of work.
void prepareToAcquire();

// Zeroed memory with as many of `abilities` as it can get.
std::unique_ptr<HostPages> allocatePages(uint64_t size, Abilities abilities, FaultHandler& handler);

// The program's own memory, which cannot be hidden.
std::unique_ptr<HostPages> borrowPages(std::span<std::byte> memory, Abilities abilities);

} // namespace metalloid::coherence
