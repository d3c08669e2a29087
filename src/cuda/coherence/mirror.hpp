// Keeps an allocation on a device and the host's view of it in step. docs/shared-buffers.md explains the method.
#pragma once

#include "coherence/at_exit.hpp"
#include "coherence/host_pages.hpp"
#include "coherence/link.hpp"
#include "coherence/mapping.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

namespace metalloid::coherence {

// Safe to share between threads. The host and kernels may write at the same time, to different bytes.
class Mirror : private FaultHandler {
public:
  // The view is made when it is first asked for. Until then the allocation lives on the device alone.
  Mirror(std::unique_ptr<Link> link, uint64_t size, Abilities abilities, bool holdsZeros);

  // The view is the program's own memory.
  Mirror(std::unique_ptr<Link> link, std::span<std::byte> memory, Abilities abilities);
  ~Mirror() override;

  // Comes before the destructor. False if the fetch at exit is stuck in this mirror, which must then be leaked.
  bool retire() { return !listing_ || listing_->withdraw(); }

  uint64_t size() const { return size_; }
  std::byte* view();
  bool hasView() const { return view_ != nullptr; }

  // Without a view, these move just their bytes, at once. With one they do nothing, and return false.
  bool sendRows(const RowCopy& copy);
  bool fetchRows(const RowCopy& copy);

  // Whether the view is a file that is mapped read-only.
  bool isConstant() const { return isBorrowed_ && pages_->isConstant(); }

  // The view, if it is the program's own memory and no work may be writing newer bytes. Otherwise null.
  const std::byte* currentBorrowedView();

  // Fetches a part of what the host would otherwise fetch when it looks, and returns its size: 0 if there is no more.
  // A buffer with no view gets one, unless it is larger than `most`. Throws if the device is lost.
  uint64_t fetchSome(uint64_t most);

  // These bracket the device's work on a range. The first sends what the host wrote. After the second, the host reads
  // what the device wrote. Work that only reads needs no release.
  void acquire(Range range, bool writes);
  void release(Range range);

  // In place of an acquire, for work that writes every byte and reads none.
  void acquireToReplace();
  // Comes before the release if that work has failed, so that the host keeps its bytes.
  void cancelReplacing();

private:
  // One flag for each block.
  class Flags {
  public:
    void reset(uint64_t size, bool value);
    void set(Range range, bool value);
    bool at(uint64_t offset) const { return flags_[offset / blockSize] != 0; }

    // The stretches of `range` where the flag has this value.
    std::vector<Range> runs(Range range, bool value) const;

  private:
    std::vector<uint8_t> flags_;
  };

  void serve(uint64_t offset, bool isWrite) override;
  bool readAhead() override;

  Range blocksAround(Range range) const;
  void list();
  void adopt(std::unique_ptr<HostPages> pages, bool isStale);
  void revealAll();
  void takeBack(Range range, bool writes);
  void countBlindCopy(uint64_t size);
  bool shouldHide(std::span<const Range> visible, bool writes) const;
  void markHidden(Range range);
  void reveal(Range range, bool protect);
  void refresh(Range range);

  std::byte* twin();
  void keepTwin(Range range);
  void protectWritten(Range run);
  bool sendWritten(Range range, bool isHidden);
  void sendAndKeepTwin(Range range);
  bool sendDifferences(Range range, bool protect);
  void mergeFromDevice(Range range);

  const uint64_t size_;
  const Abilities abilities_;
  std::once_flag viewMade_;
  std::atomic<std::byte*> view_ = nullptr;

  std::mutex mutex_;
  std::unique_ptr<HostPages> pages_;
  std::unique_ptr<Link> link_; // after the pages, which it may have pinned
  bool isBorrowed_ = false;    // the view is the program's own memory
  bool holdsZeros_ = false;    // on the device, before there is a view
  bool wasAcquired_ = false;
  bool isBeingReplaced_ = false; // the next release fetches all, and until then nothing is sent
  unsigned writers_ = 0;         // acquired and not yet released

  Flags isVisible_; // the program can touch the block unnoticed
  Flags isStale_;   // the block is hidden, and the device may have newer bytes
  // The block is visible, and the twin holds what both sides last agreed on, so that each side's changes can be told
  // apart. It is so for every visible block that a kernel may be writing.
  Flags hasTwin_;
  std::optional<Mapping> twin_;
  std::vector<uint8_t> wasRewritten_; // for each piece: the host's last write to it covered all of it

  unsigned faults_ = 0;                      // since blocks were last hidden
  unsigned visits_ = 0;                      // acquires for writing, in a row, that found blocks visible
  unsigned quietScans_ = 0;                  // in a row that found nothing written
  unsigned uses_ = 0;                        // acquires since the program last asked for the view
  uint64_t blindlyCopied_ = 0;               // bytes that crossed the bus for want of knowing better
  std::deque<std::pair<Range, bool>> ahead_; // what to reveal next, and whether to protect it

  std::optional<ExitListing> listing_; // once there is a view, or work has written
};

} // namespace metalloid::coherence
