// One dispatch, and the facts about it that compiled code may be specialised for.
#pragma once

#include "ir/reflection.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

namespace metalloid::ir {

using Extent = std::array<uint32_t, 3>;

// What is bound to one argument.
struct Binding {
  uint64_t address = 0;        // on the device, with the offset added; 0 if unbound, and for threadgroup memory
  uint64_t length = 0;         // bytes from there to the buffer's end, or of threadgroup memory
  const void* bytes = nullptr; // the host's copy of setBytes data, of a texture's record or of a sampler's word
};

// No extent is 0. A threadgroup at the grid's edge is smaller where `groupSize` does not divide `threads`.
struct Launch {
  Extent threads{};
  Extent groupSize{};
  std::span<const Binding> bindings; // one for each of the kernel's arguments, in their order
  uint64_t logAddress = 0;
  uint64_t trapAddress = 0;     // of a TrapCause, which a thread that traps writes
  uint64_t observerAddress = 0; // of the Observer that an instrumented kernel calls

  double threadCount() const { return double(threads[0]) * threads[1] * threads[2]; }

  Extent groups() const {
    Extent count{};
    for (size_t axis = 0; axis < 3; ++axis) count[axis] = (threads[axis] - 1) / groupSize[axis] + 1;
    return count;
  }
};

// How many low bits are zero in each of the strides that `prepare` found.
using StrideZeros = std::array<uint8_t, 32>;

// The default promises nothing, and so serves every launch.
struct Variant {
  Extent groupSize{};                           // 0 on an axis where it is read at run time
  std::array<bool, 3> ragged{true, true, true}; // the last threadgroup on the axis may be smaller
  bool disjoint = false;                        // no buffer that the kernel writes overlaps another argument
  bool smallBuffers = false;                    // no binding is longer than `smallBufferLength`
  bool alignedBuffers = false;                  // every binding starts at a multiple of 16
  bool alignedElements = false;                 // or at least at a multiple of its `elementAlignment`
  bool manyGroups = false;                      // the grid is so large that more code may be worth its compile time
  bool outgrowsCaches = false; // the threads and a buffer that they write are too many for a CPU's caches
  uint64_t unchanging = 0;     // a bit for each argument that the kernel writes neither directly nor through another
  uint64_t inlineBytes = 0;    // a bit for each argument whose setBytes data travel in the launch's parameters
  StrideZeros strideZeros{};
  std::vector<uint64_t> settings; // for each argument, its texture's format or its sampler's word, or 0; or empty

  // Offsets into such a buffer, and a little way past either end, fit in 32 signed bits.
  static constexpr uint64_t smallBufferLength = (uint64_t(1) << 31) - (1 << 24);

  static uint32_t elementAlignment(const Argument& argument) {
    return std::clamp(std::bit_floor(argument.alignment), 1U, 4U);
  }

  bool isInline(size_t argument) const { return argument < 64 && (inlineBytes >> argument & 1) != 0; }
  bool isUnchanging(size_t argument) const { return argument < 64 && (unchanging >> argument & 1) != 0; }
  uint64_t settingOf(size_t argument) const { return argument < settings.size() ? settings[argument] : 0; }
  bool hasGroupSize() const { return groupSize[0] != 0 && groupSize[1] != 0 && groupSize[2] != 0; }
  uint32_t mostThreads() const {
    return hasGroupSize() ? groupSize[0] * groupSize[1] * groupSize[2] : maxThreadsPerThreadgroup;
  }
  bool hasWholeSimdgroups() const {
    return hasGroupSize() && mostThreads() % simdWidth == 0 && ragged == std::array{false, false, false};
  }
  auto operator<=>(const Variant&) const = default;
};

} // namespace metalloid::ir
