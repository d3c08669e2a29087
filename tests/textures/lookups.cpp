#include "lookups.hpp"

#include <fmt/format.h>

#include <cstring>

namespace metalloid::test {

std::vector<float> floatsOf(const std::vector<Bits>& results) {
  std::vector<float> floats(4 * results.size());
  std::memcpy(floats.data(), results.data(), floats.size() * sizeof(float));
  return floats;
}

Picture Lookups::randomPicture(const MTL::TextureDescriptor* layout, VkFormat format, size_t texelSize) {
  Picture picture{layout, format, texelSize};
  for (unsigned level = 0; level < layout->mipmapLevelCount(); ++level) {
    const MTL::Size box = picture.sizeAt(level);
    const size_t size = box.width * box.height * box.depth * picture.slices() * texelSize;
    Bytes& bytes = picture.levels.emplace_back(randomValues<uint8_t>(size, 0, 255, level + 1));
    if (format == VK_FORMAT_R32G32B32A32_SFLOAT || format == VK_FORMAT_D32_SFLOAT)
      std::memcpy(bytes.data(), randomValues<float>(size / 4, 0, 1, level + 1).data(), size);
  }
  return picture;
}

MTL::Texture* Lookups::upload(const Picture& picture) {
  MTL::Texture* made = texture(picture.layout);
  for (size_t level = 0; level < picture.levels.size(); ++level) {
    const size_t size = picture.levels[level].size() / picture.slices();
    for (size_t slice = 0; slice < picture.slices(); ++slice) {
      const uint8_t* first = picture.levels[level].data() + slice * size;
      write(made, Bytes(first, first + size), level, slice);
    }
  }
  return made;
}

std::vector<Bits> Lookups::runFor(const std::vector<Probe>& probes, Passing passing, MTL::Texture* texture,
                                  const MTL::SamplerDescriptor* sampler, const std::string& type,
                                  const std::string& statement) {
  const std::string source =
      prelude + fmt::format(R"(
    struct Resources {{ {} t; sampler s; }};
    uint4 bits(float4 x) {{ return as_type<uint4>(x); }}
    uint4 bits(float x) {{ return bits(float4(x)); }}
    uint4 bits(half4 x) {{ return bits(float4(x)); }}
    uint4 bits(int4 x) {{ return uint4(x); }}
    uint4 bits(uint4 x) {{ return x; }}
    kernel void k(device float4* probes, device uint4* results, {} resources, uint i [[thread_position_in_grid]]) {{
      const auto t = resources.t;
      const sampler s = resources.s;
      const float4 p = probes[2 * i], q = probes[2 * i + 1];
      device uint4& result = results[i];
      {};
    }})",
                            type, passing == Passing::InBuffer ? "constant Resources&" : "Resources", statement);
  MTL::ComputePipelineState*& state = pipelines_[source];
  if (!state) state = pipeline(source);
  MTL::SamplerState* settings = device->newSamplerState(sampler)->autorelease();
  MTL::Buffer* results = output<Bits>(probes.size());
  run(state, {buffer(probes), results}, size(probes.size()), size(64), [&](MTL::ComputeCommandEncoder* encoder) {
    if (passing == Passing::AsArguments) {
      encoder->setTexture(texture, 0);
      return encoder->setSamplerState(settings, 0);
    }
    encoder->setBuffer(buffer(std::vector{texture->gpuResourceID(), settings->gpuResourceID()}), 0, 2);
    encoder->useResource(texture, MTL::ResourceUsageRead | MTL::ResourceUsageWrite);
  });
  return read<Bits>(results);
}

} // namespace metalloid::test
