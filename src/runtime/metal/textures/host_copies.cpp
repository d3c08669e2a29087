// Copies between a texture and the program's own bytes.
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

// Where the region lies in the texture and in the program's memory, unless it is empty.
std::optional<std::pair<Pitched, Pitched>> placesOf(const State<MTL::Texture>& texture, const MTL::Region& region,
                                                    uint64_t level, uint64_t slice, const void* bytes,
                                                    uint64_t bytesPerRow, uint64_t bytesPerImage) {
  if (texture.isPrivate()) fail("the texture is private, so the host has no view of it");
  const Pitched own = texture.layout.locate(region, level, slice);
  if (isEmpty(region.size)) return std::nullopt;
  if (!bytes) fail("the bytes are null");
  return {{own, pitchedAs(reinterpret_cast<uint64_t>(bytes), region.size, texture.layout.texelSize, bytesPerRow,
                          bytesPerImage)}};
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

void MTL::Texture::replaceRegion(Region region, NS::UInteger level, const void* bytes, NS::UInteger bytesPerRow) {
  replaceRegion(region, level, 0, bytes, bytesPerRow, 0);
}

void MTL::Texture::replaceRegion(Region region, NS::UInteger level, NS::UInteger slice, const void* bytes,
                                 NS::UInteger bytesPerRow, NS::UInteger bytesPerImage) {
  with(this, [&](State<Texture>& self) {
    if (const auto places = placesOf(self, region, level, slice, bytes, bytesPerRow, bytesPerImage))
      forEachCopy(places->first, places->second, region.size, self.layout.texelSize, [&](const RowCopy& copy) {
        self.memory.write(copy.moved(self.range.begin, 0));
        self.markWritten(copy);
      });
  });
}

void MTL::Texture::getBytes(void* bytes, NS::UInteger bytesPerRow, Region region, NS::UInteger level) {
  getBytes(bytes, bytesPerRow, 0, region, level, 0);
}

void MTL::Texture::getBytes(void* bytes, NS::UInteger bytesPerRow, NS::UInteger bytesPerImage, Region region,
                            NS::UInteger level, NS::UInteger slice) {
  with(this, [&](State<Texture>& self) {
    if (const auto places = placesOf(self, region, level, slice, bytes, bytesPerRow, bytesPerImage))
      forEachCopy(places->second, places->first, region.size, self.layout.texelSize,
                  [&](const RowCopy& copy) { self.memory.read(copy.moved(0, self.range.begin)); });
  });
}
