#include "foundation/probe.hpp"
#include "metal/code/built_in.hpp"
#include "metal/commands/blit_encoder.hpp"
#include "metal/commands/dispatcher.hpp"
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

// A linear sample at a texel's centre is the mean of those under it, where the sizes are even.
constexpr std::string_view source = R"(
  constexpr sampler bilinear(filter::linear);

  kernel void halve_planes(texture2d_array<float> from, texture2d_array<float, access::write> to,
                           uint3 at [[thread_position_in_grid]], uint3 size [[threads_per_grid]]) {
    to.write(from.sample(bilinear, (float2(at.xy) + 0.5f) / float2(size.xy), at.z), at.xy, at.z);
  }

  kernel void halve_volume(texture3d<float> from, texture3d<float, access::write> to,
                           uint3 at [[thread_position_in_grid]], uint3 size [[threads_per_grid]]) {
    to.write(from.sample(bilinear, (float3(at) + 0.5f) / float3(size)), at);
  })";

void encodeMipmaps(CommandBuffer& commands, State<MTL::Texture>& texture) {
  if (texture.format.isInteger() || !texture.format.isColor())
    fail("mipmaps cannot be made for the format {}, which is not a color that can be filtered", texture.format.name);
  if (texture.mipmapLevelCount == 1) return explainOnce("generateMipmaps", "the texture has only one level");
  const bool isVolume = texture.textureType == MTL::TextureType3D;
  const MTL::TextureType type = isVolume ? MTL::TextureType3D : MTL::TextureType2DArray;
  Dispatcher dispatcher(commands, /*isConcurrent=*/false);
  dispatcher.setPipeline(builtInPipeline(commands.device, source, isVolume ? "halve_volume" : "halve_planes"));
  for (uint64_t level = 1; level < texture.mipmapLevelCount; ++level) {
    for (const size_t index : {0, 1}) {
      const Ref<MTL::Texture> view = levelOf(texture, level - 1 + index, type);
      commands.temporaries.emplace_back(view);
      dispatcher.setTexture(view.get(), index);
    }
    MTL::Size size = texture.layout.sizeOf(level);
    size.depth *= texture.layout.record.slices;
    dispatcher.dispatch({size, {simdWidth, 8, 1}});
  }
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid::runtime;

void MTL::BlitCommandEncoder::generateMipmaps(const Texture* texture) {
  encoding(this, "generateMipmaps", [&](auto& self) { encodeMipmaps(self.commands, required(texture, "texture")); });
}
