// Shadow memory: the stamps of the accesses that a later one may yet race with.
#pragma once

#include "check/arena.hpp"

#include <array>
#include <atomic>
#include <map>
#include <memory>
#include <mutex>

namespace metalloid::check {

// A cell for each granule of a stretch of memory. Granules are as large as the accesses so far allow, and cells have
// as many layers as the fullest has needed, so most memory costs one stamp for each element.
class Cells {
public:
  static constexpr unsigned maxLayers = 4;

  Cells() = default;
  Cells(Arena& arena, uint32_t bytes) : arena_(&arena), bytes_(bytes) {}

  // Makes granules small enough that one starts at every offset which is a multiple of this one's lowest bit.
  void align(uint32_t offset) {
    if (offset & (granule() - 1)) refine(std::countr_zero(offset));
  }

  uint32_t granule() const { return 1U << shift_; }
  uint32_t indexOf(uint32_t offset) const { return offset >> shift_; }
  unsigned layers() const { return layers_; }
  Stamp& at(unsigned layer, uint32_t index) { return stamps_[layer][index]; }

  // The cell's place in a new layer, or in the last if there can be no more.
  Stamp& grow(uint32_t index);

private:
  void refine(unsigned shift);
  size_t count() const { return (bytes_ + granule() - 1) >> shift_; }

  Arena* arena_ = nullptr;
  std::array<Stamp*, maxLayers> stamps_{};
  uint32_t bytes_ = 0;
  uint8_t shift_ = 4, layers_ = 0;
};

// The cells of device memory, by address, so that buffers which overlap share them. Safe to share between threads.
class DeviceShadow {
public:
  static constexpr uint32_t pageSize = 4096, pagesInARegion = 256, regionSize = pageSize * pagesInARegion;

  class Page {
  public:
    void lock() {
      if (isLocked_.exchange(true, std::memory_order_acquire)) wait();
    }
    void unlock() { isLocked_.store(false, std::memory_order_release); }

    Cells cells;

  private:
    void wait();

    std::atomic<bool> isLocked_ = false;
  };

  using Region = std::array<Page, pagesInARegion>;

  // One thread's way to the pages, which holds the lock of one at a time.
  class Cursor {
  public:
    explicit Cursor(DeviceShadow& shadow) : shadow_(shadow) {}

    Cells& enter(uint64_t address) {
      if (!page_ || address / pageSize != pageNumber_) turnTo(address);
      return page_->cells;
    }
    void leave() {
      if (page_) std::exchange(page_, nullptr)->unlock();
    }

  private:
    void turnTo(uint64_t address);

    DeviceShadow& shadow_;
    Page* page_ = nullptr;
    uint64_t pageNumber_ = 0;
    std::array<std::pair<uint64_t, Region*>, 64> recent_{};
  };

private:
  Arena arena_;
  std::mutex mutex_;
  std::map<uint64_t, Region> regions_;
};

} // namespace metalloid::check
