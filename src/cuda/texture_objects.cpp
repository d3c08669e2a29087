#include "cuda/texture_objects.hpp"

#include "cuda/driver.hpp"

#include <utility>

namespace metalloid::cuda {
namespace {

// CUDA has room for about a million.
constexpr size_t objectsInAGeneration = 1 << 15;

TextureSampling::Edge edgeOf(ir::AddressMode mode) {
  switch (mode) {
  case ir::AddressMode::Repeat: return TextureSampling::Wrap;
  case ir::AddressMode::MirroredRepeat: return TextureSampling::Mirror;
  case ir::AddressMode::ClampToZero: return TextureSampling::Border;
  default: return TextureSampling::Clamp;
  }
}

uint64_t create(const ir::TextureRecord& texture, uint64_t sampler) {
  using Settings = ir::SamplerSettings;
  const unsigned bits = ir::TexelFormat::bitsField.of(texture.format),
                 size = ir::TexelFormat::sizeField.of(texture.format);
  const PitchedImage image{.first = texture.texels,
                           .format = bits == 8 ? PitchedImage::Bytes : PitchedImage::Shorts,
                           .channels = 8 * size / bits,
                           .width = texture.size[0],
                           .height = texture.size[1],
                           .pitch = size_t(texture.rowStride) * size};
  const auto edgeOn = [&](unsigned axis) { return edgeOf(ir::AddressMode(Settings::addressField[axis].of(sampler))); };
  const TextureSampling sampling{.edges = {edgeOn(0), edgeOn(1)},
                                 .flags = Settings::pixelsField.of(sampler) ? 0 : TextureSampling::normalized};
  uint64_t object = 0;
  driver().cuTexObjectCreate(&object, &image, &sampling, nullptr);
  return object;
}

} // namespace

uint64_t TextureObjects::find(const ir::TextureRecord& texture, uint64_t sampler) {
  const Key key{texture.texels, texture.format, texture.size[0], texture.size[1], texture.rowStride, sampler};
  const std::lock_guard lock(mutex_);
  if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
  if (recent_.size() == objectsInAGeneration) forgetOldest();
  return recent_[key] = create(texture, sampler);
}

// No launch has been given one of those for a whole generation, but an earlier one may still be running.
void TextureObjects::forgetOldest() {
  driver().cuCtxSynchronize();
  for (const auto& [key, object] : older_) driver().cuTexObjectDestroy.attempt(object);
  older_ = std::exchange(recent_, {});
}

} // namespace metalloid::cuda
