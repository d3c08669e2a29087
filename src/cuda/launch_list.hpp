// Grids that follow one another in a stream, kept until they are launched together.
#pragma once

#include "cuda/codegen/ptx.hpp"
#include "cuda/module.hpp"

#include <vector>

namespace metalloid::cuda {

class LaunchList {
public:
  struct Entry {
    const Module* module = nullptr;
    LaunchShape shape;
    bool overlaps = false;      // it may start before the one before it has ended
    size_t first = 0, size = 0; // of its parameter
    Address frames = 0;
  };

  // `canOverlap` is from its LaunchNeeds. `isIndependent` says that it has nothing to do with the grids since
  // the last that was not, that one included.
  void add(const Module& module, const GridLaunch& grid, Address frames, bool canOverlap, bool isIndependent);
  void clear();

  size_t size() const { return entries_.size(); }
  const Entry& operator[](size_t index) const { return entries_[index]; }

  // Whether the next grid could run beside the last.
  bool canOverlap() const { return canLastOverlap_; }

  // They point into the list.
  std::array<const void*, 2> parametersOf(size_t index) const;
  bool hasSameArguments(size_t index, const LaunchList& other) const;

  // Equal for lists of the same kernels in the same order.
  std::vector<uint64_t> signature() const;

  void launchEach(Handle stream) const;

private:
  std::vector<Entry> entries_;
  std::vector<std::byte> parameters_;
  bool canLastOverlap_ = false;
};

} // namespace metalloid::cuda
