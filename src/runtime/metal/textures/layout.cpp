#include "metal/textures/layout.hpp"

namespace metalloid::runtime {

Pitched pitchedAs(uint64_t first, MTL::Size box, uint64_t texelSize, uint64_t bytesPerRow, uint64_t bytesPerImage) {
  // With this limit no sum overflows.
  static constexpr uint64_t longest = uint64_t(1) << 44;
  const auto require = [](const char* what, uint64_t pitch, uint64_t least) {
    if (pitch < least) fail("{} is {}, and the region needs at least {}", what, pitch, least);
    if (pitch > longest) fail("{} is {}, and the limit is {}", what, pitch, longest);
  };
  const uint64_t row = box.width * texelSize;
  // A pitch that separates nothing may be anything, and is often 0.
  if (box.height == 1) bytesPerRow = std::max(row, box.depth == 1 ? 0 : bytesPerRow);
  require("bytesPerRow", bytesPerRow, row);
  if (box.depth == 1 || bytesPerImage == 0) bytesPerImage = bytesPerRow * box.height;
  require("bytesPerImage", bytesPerImage, bytesPerRow * (box.height - 1) + row);
  return {first, {texelSize, bytesPerRow, bytesPerImage}};
}

void forEachCopy(const Pitched& to, const Pitched& from, MTL::Size box, uint64_t texelSize,
                 const std::function<void(const RowCopy&)>& visit) {
  std::array<uint64_t, 3> counts{box.width, box.height, box.depth};
  RowCopy copy{to.first, from.first, texelSize};
  // The axes on which both sides are dense make a row, the next makes the rows, and any others a copy each.
  for (size_t axis = 0; axis < 3 && copy.rows == 1; ++axis) {
    const uint64_t count = std::exchange(counts[axis], 1);
    if (to.strides[axis] == copy.size && from.strides[axis] == copy.size)
      copy.size *= count;
    else
      copy = {copy.to, copy.from, copy.size, count, to.strides[axis], from.strides[axis]};
  }
  for (uint64_t z = 0; z < counts[2]; ++z)
    for (uint64_t y = 0; y < counts[1]; ++y)
      visit(copy.moved(y * to.strides[1] + z * to.strides[2], y * from.strides[1] + z * from.strides[2]));
}

TextureLayout::TextureLayout(const TextureSettings& settings) : texelSize(factsOf(settings.pixelFormat).texel.size()) {
  settings.requireValid();
  ir::TexelFormat format = factsOf(settings.pixelFormat).texel;
  format.sources = swizzled(format.sources, ir::Source::Zero, ir::Source::One, settings.swizzle);
  format.hasMipmaps = settings.mipmapLevelCount > 1;
  record = {.format = format.word(),
            .size = {uint32_t(settings.width), uint32_t(settings.height), uint32_t(settings.depth)},
            .slices = uint32_t(settings.arrayLength * settings.slicesInAnElement()),
            .levels = uint32_t(settings.mipmapLevelCount),
            .rowStride = uint32_t(settings.width)};
  for (uint32_t level = 0; level < record.levels; ++level) {
    const MTL::Size size = sizeOf(level);
    record.levelOffsets[level] = record.sliceStride;
    record.sliceStride += size.width * size.height * size.depth;
  }
  if (record.sliceStride > UINT32_MAX)
    fail("the texture would have {} texels, and the limit is {}", record.sliceStride, UINT32_MAX);
}

TextureLayout TextureLayout::part(const TextureSettings& settings, uint64_t firstLevel, uint64_t firstSlice) const {
  TextureLayout result(settings);
  const Pitched start = locate({0, 1}, firstLevel, firstSlice);
  result.record.texels = start.first;
  result.record.rowStride = start.strides[1] / texelSize;
  result.record.sliceStride = record.sliceStride;
  return result;
}

MTL::Size TextureLayout::sizeOf(uint64_t level) const {
  if (level >= record.levels) fail("the level is {}, and the texture's last is {}", level, record.levels - 1);
  const auto side = [&](size_t axis) { return std::max(record.size[axis] >> level, 1U); };
  return {side(0), side(1), side(2)};
}

Pitched TextureLayout::locate(const MTL::Region& region, uint64_t level, uint64_t slice) const {
  const MTL::Size whole = sizeOf(level);
  if (slice >= record.slices) fail("the slice is {}, and the texture's last is {}", slice, record.slices - 1);
  const auto& [origin, size] = region;
  const auto passes = [](uint64_t first, uint64_t count, uint64_t end) { return first > end || count > end - first; };
  if (passes(origin.x, size.width, whole.width) || passes(origin.y, size.height, whole.height) ||
      passes(origin.z, size.depth, whole.depth))
    fail("the region of {} x {} x {} at ({}, {}, {}) passes the edge of level {}, which is {} x {} x {}", size.width,
         size.height, size.depth, origin.x, origin.y, origin.z, level, whole.width, whole.height, whole.depth);
  const uint64_t row = level == 0 ? record.rowStride : whole.width, plane = row * whole.height;
  const uint64_t first =
      slice * record.sliceStride + record.levelOffsets[level] + origin.z * plane + origin.y * row + origin.x;
  return {record.texels + first * texelSize, {texelSize, row * texelSize, plane * texelSize}};
}

Range TextureLayout::extent() const {
  const uint32_t last = record.levels - 1;
  return {record.texels, locate({0, 1}, last, record.slices - 1).extent(sizeOf(last), texelSize).end};
}

} // namespace metalloid::runtime
