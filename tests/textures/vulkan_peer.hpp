// An independent implementation of textures: Mesa's Vulkan driver for the CPU.
#pragma once

#include <Metal/Metal.hpp>
#include <vulkan/vulkan.h>

#include <array>
#include <string>
#include <vector>

namespace metalloid::test {

using Bytes = std::vector<uint8_t>;
using Bits = std::array<uint32_t, 4>;

// The operands of one lookup, which an expression sees under these names.
struct Probe {
  std::array<float, 4> p{}, q{};
};

struct Picture {
  const MTL::TextureDescriptor* layout = nullptr;
  VkFormat format = VK_FORMAT_UNDEFINED;
  size_t texelSize = 0;
  std::vector<Bytes> levels; // each with all its slices

  size_t slices() const;
  MTL::Size sizeAt(size_t level) const;
};

bool peerHas(VkFormat format);

// What `expression` gives for each probe, as bits. It is GLSL, and `t` is the picture as a `type`.
std::vector<Bits> peerLookups(const Picture& picture, const MTL::SamplerDescriptor* sampler, const std::string& type,
                              const std::string& expression, const std::vector<Probe>& probes);

// The texel that the format makes of each colour.
Bytes peerTexels(VkFormat format, size_t texelSize, const std::vector<Bits>& colors);

} // namespace metalloid::test
