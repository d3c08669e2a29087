#pragma once

#include "engine/free_list.hpp"

#include <mutex>
#include <utility>

namespace metalloid::engine {

constexpr uint64_t bufferAlignment = 256;

// A device's memory. Small blocks share slabs, and at least 64 KiB after any block can be read. Safe to share.
class Pool {
public:
  class Block {
  public:
    Block(Block&& other) noexcept : pool_(std::exchange(other.pool_, nullptr)), range_(other.range_) {}
    ~Block() {
      if (pool_) pool_->give(range_);
    }

    uint64_t address() const { return range_.begin; }
    bool isInSlab() const { return range_.size() <= largestInSlab; }

  private:
    friend class Pool;
    Block(Pool* pool, Range range) : pool_(pool), range_(range) {}

    Pool* pool_;
    Range range_;
  };

  virtual ~Pool() = default;

  // Throws a Failure if there is no room.
  Block take(uint64_t size);

private:
  static constexpr uint64_t largestInSlab = 256 * kibibyte, guardSize = 64 * kibibyte;
  static constexpr uint64_t slabSize = 2 * mebibyte - guardSize;

  virtual uint64_t reserve(uint64_t size) = 0;
  virtual void release(uint64_t address, uint64_t size) noexcept = 0;

  void give(Range range) noexcept;

  std::mutex mutex_;
  FreeList free_;
  Range spare_; // one empty slab is kept back
};

} // namespace metalloid::engine
