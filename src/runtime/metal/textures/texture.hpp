#pragma once

#include "ir/reflection.hpp"
#include "metal/textures/layout.hpp"
#include "passes/prepare/prepare.hpp"

namespace metalloid::runtime {

// Its range runs from its first texel to its last, and its layout counts from the start of that.
template <> struct State<MTL::Texture> : State<MTL::Resource>, TextureSettings {
  State(MTL::Device* maker, MTL::ResourceOptions modes, engine::Memory& whole, Range part,
        const TextureSettings& settings, const TextureLayout& arrangement);

  // What a kernel is given.
  ir::TextureRecord record() const;
  // The address of a copy of that, which lasts as long as the texture.
  uint64_t residentRecord();

  const PixelFormatFacts& format = factsOf(pixelFormat);
  TextureLayout layout;
  NS::UInteger parentRelativeLevel = 0, parentRelativeSlice = 0;

private:
  std::mutex mutex_;
  Ref<MTL::Buffer> residentRecord_;
};

// With memory of its own. Throws an Error if the settings are not valid, or there is no room.
Ref<MTL::Texture> makeTexture(MTL::Device* device, const TextureSettings& settings, MTL::ResourceOptions options);

// Over the memory of a texture or a buffer, from whose start the layout counts.
Ref<MTL::Texture> textureOver(State<MTL::Resource>& base, const TextureSettings& settings, const TextureLayout& layout);

// One level of all its slices, with no swizzle, for any use by the library's own kernels.
Ref<MTL::Texture> levelOf(State<MTL::Texture>& texture, uint64_t level, MTL::TextureType type);

// Warns of what Metal's validation layer refuses in giving a texture to a kernel's argument, and throws an Error for
// what cannot work.
void checkSuited(const State<MTL::Texture>& texture, const passes::PreparedKernel& kernel, uint32_t index,
                 passes::ArgumentUse use);

} // namespace metalloid::runtime
