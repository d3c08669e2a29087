// Where a texture's texels lie, and how a box of them is copied.
#pragma once

#include "metal/textures/descriptor.hpp"
#include "support/row_copy.hpp"

namespace metalloid::runtime {

// Where a box of texels lies, in bytes.
struct Pitched {
  // From the box's first byte to its last. It is not empty.
  Range extent(MTL::Size box, uint64_t texelSize) const {
    return {first, first + (box.width - 1) * strides[0] + (box.height - 1) * strides[1] + (box.depth - 1) * strides[2] +
                       texelSize};
  }

  uint64_t first = 0;
  std::array<uint64_t, 3> strides{};
};

inline MTL::Region regionOf(MTL::Origin origin, MTL::Size box) {
  return {origin.x, origin.y, origin.z, box.width, box.height, box.depth};
}

inline bool isEmpty(MTL::Size box) { return box.width == 0 || box.height == 0 || box.depth == 0; }

// For a box in the program's bytes or in a buffer. Throws an Error if its rows or its images would overlap.
Pitched pitchedAs(uint64_t first, MTL::Size box, uint64_t texelSize, uint64_t bytesPerRow, uint64_t bytesPerImage);

// Gives as few copies as move `texelSize` bytes of each texel of a box.
void forEachCopy(const Pitched& to, const Pitched& from, MTL::Size box, uint64_t texelSize,
                 const std::function<void(const RowCopy&)>& visit);

// The record's `texels` is an offset.
struct TextureLayout {
  // With no padding, from offset 0. Throws an Error unless the settings are valid.
  explicit TextureLayout(const TextureSettings& settings);

  // Of some levels of some slices of this one, which have these settings.
  TextureLayout part(const TextureSettings& settings, uint64_t firstLevel, uint64_t firstSlice) const;

  // These throw an Error unless the texture has all that they name.
  MTL::Size sizeOf(uint64_t level) const;
  Pitched locate(const MTL::Region& region, uint64_t level, uint64_t slice) const;

  // From the first texel to the last.
  Range extent() const;

  ir::TextureRecord record;
  uint64_t texelSize;
};

} // namespace metalloid::runtime
