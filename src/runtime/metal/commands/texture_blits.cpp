#include "metal/commands/blit_encoder.hpp"
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

using Blitter = State<MTL::BlitCommandEncoder>;
using Texture = State<MTL::Texture>;

// One end of a copy.
struct Place {
  const MTL::Texture* handle;
  uint64_t slice, level;
  MTL::Origin origin;
};

struct BufferPlace {
  const MTL::Buffer* handle;
  uint64_t offset, bytesPerRow, bytesPerImage;
};

// The bytes of each texel that a copy moves, and the room that they take in a buffer.
struct Aspect {
  uint64_t offset, size, sizeInBuffer;
};

Aspect aspectOf(const Texture& texture, MTL::BlitOption options) {
  const uint64_t whole = texture.layout.texelSize, depth = texture.format.texel.bits[0] / 8;
  if (texture.format.holds != PixelFormatFacts::Holds::DepthAndStencil) return {0, whole, whole};
  if (options == MTL::BlitOptionDepthFromDepthStencil) return {0, depth, sizeof(uint32_t)};
  if (options == MTL::BlitOptionStencilFromDepthStencil) return {depth, 1, 1};
  fail("a copy between a buffer and a texture of {} needs the option that chooses either depth or stencil",
       texture.format.name);
}

Texture& held(Blitter& blitter, const MTL::Texture* handle, bool writes) {
  const char* what = writes ? "destination texture" : "source texture";
  Texture& texture = required(handle, what);
  blitter.commands.hold(texture, what);
  return texture;
}

void copyWithBuffer(Blitter& blitter, const Place& place, const BufferPlace& linear, MTL::Size box,
                    MTL::BlitOption options, bool writesTexture) {
  const Texture& texture = held(blitter, place.handle, writesTexture);
  const char* what = writesTexture ? "source buffer" : "destination buffer";
  State<MTL::Buffer>& buffer = required(linear.handle, what);
  blitter.commands.hold(buffer, what);
  const Aspect aspect = aspectOf(texture, options);
  Pitched texels = texture.layout.locate(regionOf(place.origin, box), place.level, place.slice);
  if (isEmpty(box)) return;
  texels.first += aspect.offset;
  Pitched bytes = pitchedAs(0, box, aspect.sizeInBuffer, linear.bytesPerRow, linear.bytesPerImage);
  bytes.first = checkedRange(buffer, linear.offset, bytes.extent(box, aspect.sizeInBuffer).size(), what).begin;
  if (writesTexture)
    copyBox(blitter.commands, texture, texels, buffer, bytes, box, aspect.size);
  else
    copyBox(blitter.commands, buffer, bytes, texture, texels, box, aspect.size);
}

bool overlap(MTL::Origin one, MTL::Origin other, MTL::Size box) {
  const auto near = [](uint64_t left, uint64_t right, uint64_t size) {
    return left < right + size && right < left + size;
  };
  return near(one.x, other.x, box.width) && near(one.y, other.y, box.height) && near(one.z, other.z, box.depth);
}

void copyTexels(Blitter& blitter, const Place& from, const Place& to, MTL::Size box) {
  const Texture &source = held(blitter, from.handle, false), &destination = held(blitter, to.handle, true);
  if (source.layout.texelSize != destination.layout.texelSize)
    fail("texels of {} cannot be copied to a texture of {}", source.format.name, destination.format.name);
  const Pitched read = source.layout.locate(regionOf(from.origin, box), from.level, from.slice);
  const Pitched written = destination.layout.locate(regionOf(to.origin, box), to.level, to.slice);
  if (isEmpty(box)) return;
  const auto imageOf = [](const Texture& texture, const Place& place) {
    return texture.address + texture.layout.locate({0, 1}, place.level, place.slice).first;
  };
  if (imageOf(source, from) == imageOf(destination, to) && overlap(from.origin, to.origin, box))
    fail("the source and the destination overlap");
  copyBox(blitter.commands, destination, written, source, read, box, source.layout.texelSize);
}

bool isSameSize(MTL::Size one, MTL::Size other) {
  return one.width == other.width && one.height == other.height && one.depth == other.depth;
}

void copyLevels(Blitter& blitter, const Place& from, const Place& to, uint64_t slices, uint64_t levels) {
  const TextureLayout& source = required(from.handle, "source texture").layout;
  const TextureLayout& destination = required(to.handle, "destination texture").layout;
  for (uint64_t slice = 0; slice < slices && levels > 0; ++slice)
    for (uint64_t level = 0; level < levels; ++level) {
      const MTL::Size size = source.sizeOf(from.level + level);
      if (!isSameSize(size, destination.sizeOf(to.level + level)))
        fail("level {} of the source and level {} of the destination differ in size", from.level + level,
             to.level + level);
      copyTexels(blitter, {from.handle, from.slice + slice, from.level + level, {0, 0, 0}},
                 {to.handle, to.slice + slice, to.level + level, {0, 0, 0}}, size);
    }
}

// From the largest level that both have, as many levels and slices as both have.
void copyCommonLevels(Blitter& blitter, const MTL::Texture* from, const MTL::Texture* to) {
  const TextureLayout& source = required(from, "source texture").layout;
  const TextureLayout& destination = required(to, "destination texture").layout;
  for (uint32_t read = 0; read < source.record.levels; ++read)
    for (uint32_t written = 0; written < destination.record.levels; ++written)
      if ((read == 0 || written == 0) && isSameSize(source.sizeOf(read), destination.sizeOf(written)))
        return copyLevels(blitter, {from, 0, read}, {to, 0, written},
                          std::min(source.record.slices, destination.record.slices),
                          std::min(source.record.levels - read, destination.record.levels - written));
  fail("neither texture has a level of the other's size");
}

// Texels have one layout, and managed storage is kept in step as shared storage is.
void doNothingTo(MTL::BlitCommandEncoder* encoder, const MTL::Texture* texture, uint64_t slice, uint64_t level,
                 const char* call = __builtin_FUNCTION()) {
  encoding(encoder, call, [&](auto&) { required(texture, "texture").layout.locate({0, 1}, level, slice); });
}

} // namespace

void copyBox(CommandBuffer& commands, const State<MTL::Resource>& destination, const Pitched& to,
             const State<MTL::Resource>& source, const Pitched& from, MTL::Size box, uint64_t texelSize) {
  commands.use(source, from.extent(box, texelSize), false);
  // What lies between the rows is not written, so the checker is told of each.
  commands.use(destination, to.extent(box, texelSize), true, /*isChecked=*/true);
  commands.hazards.useAt(source, source.address + from.extent(box, texelSize).begin, false);
  commands.hazards.useAt(destination, destination.address + to.extent(box, texelSize).begin, true);
  forEachCopy(to, from, box, texelSize, [&](const RowCopy& copy) {
    destination.markWritten(copy);
    commands.batch().commands.emplace_back(copy.moved(destination.address, source.address));
  });
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

void MTL::BlitCommandEncoder::copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, NS::UInteger bytesPerRow,
                                             NS::UInteger bytesPerImage, Size size, const Texture* destination,
                                             NS::UInteger slice, NS::UInteger level, Origin origin) {
  copyFromBuffer(source, sourceOffset, bytesPerRow, bytesPerImage, size, destination, slice, level, origin,
                 BlitOptionNone);
}

void MTL::BlitCommandEncoder::copyFromBuffer(const Buffer* source, NS::UInteger sourceOffset, NS::UInteger bytesPerRow,
                                             NS::UInteger bytesPerImage, Size size, const Texture* destination,
                                             NS::UInteger slice, NS::UInteger level, Origin origin,
                                             BlitOption options) {
  encoding(this, "copyFromBuffer", [&](auto& self) {
    copyWithBuffer(self, {destination, slice, level, origin}, {source, sourceOffset, bytesPerRow, bytesPerImage}, size,
                   options, /*writesTexture=*/true);
  });
}

void MTL::BlitCommandEncoder::copyFromTexture(const Texture* source, NS::UInteger slice, NS::UInteger level,
                                              Origin origin, Size size, const Buffer* destination,
                                              NS::UInteger destinationOffset, NS::UInteger bytesPerRow,
                                              NS::UInteger bytesPerImage) {
  copyFromTexture(source, slice, level, origin, size, destination, destinationOffset, bytesPerRow, bytesPerImage,
                  BlitOptionNone);
}

void MTL::BlitCommandEncoder::copyFromTexture(const Texture* source, NS::UInteger slice, NS::UInteger level,
                                              Origin origin, Size size, const Buffer* destination,
                                              NS::UInteger destinationOffset, NS::UInteger bytesPerRow,
                                              NS::UInteger bytesPerImage, BlitOption options) {
  encoding(this, "copyFromTexture", [&](auto& self) {
    copyWithBuffer(self, {source, slice, level, origin}, {destination, destinationOffset, bytesPerRow, bytesPerImage},
                   size, options, /*writesTexture=*/false);
  });
}

void MTL::BlitCommandEncoder::copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel,
                                              Origin sourceOrigin, Size size, const Texture* destination,
                                              NS::UInteger destinationSlice, NS::UInteger destinationLevel,
                                              Origin destinationOrigin) {
  encoding(this, "copyFromTexture", [&](auto& self) {
    copyTexels(self, {source, sourceSlice, sourceLevel, sourceOrigin},
               {destination, destinationSlice, destinationLevel, destinationOrigin}, size);
  });
}

void MTL::BlitCommandEncoder::copyFromTexture(const Texture* source, NS::UInteger sourceSlice, NS::UInteger sourceLevel,
                                              const Texture* destination, NS::UInteger destinationSlice,
                                              NS::UInteger destinationLevel, NS::UInteger sliceCount,
                                              NS::UInteger levelCount) {
  encoding(this, "copyFromTexture", [&](auto& self) {
    copyLevels(self, {source, sourceSlice, sourceLevel}, {destination, destinationSlice, destinationLevel}, sliceCount,
               levelCount);
  });
}

void MTL::BlitCommandEncoder::copyFromTexture(const Texture* source, const Texture* destination) {
  encoding(this, "copyFromTexture", [&](auto& self) { copyCommonLevels(self, source, destination); });
}

void MTL::BlitCommandEncoder::synchronizeTexture(const Texture* texture, NS::UInteger slice, NS::UInteger level) {
  doNothingTo(this, texture, slice, level);
}

void MTL::BlitCommandEncoder::optimizeContentsForCPUAccess(const Texture* texture) { doNothingTo(this, texture, 0, 0); }
void MTL::BlitCommandEncoder::optimizeContentsForGPUAccess(const Texture* texture) { doNothingTo(this, texture, 0, 0); }

void MTL::BlitCommandEncoder::optimizeContentsForCPUAccess(const Texture* texture, NS::UInteger slice,
                                                           NS::UInteger level) {
  doNothingTo(this, texture, slice, level);
}

void MTL::BlitCommandEncoder::optimizeContentsForGPUAccess(const Texture* texture, NS::UInteger slice,
                                                           NS::UInteger level) {
  doNothingTo(this, texture, slice, level);
}
