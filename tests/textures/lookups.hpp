// A fixture that looks into a picture from a kernel, as the peer does from a shader.
#pragma once

#include "texture_rig.hpp"
#include "vulkan_peer.hpp"

#include <map>

namespace metalloid::test {

// A kernel is compiled for the format and the sampler of its own arguments, and for any if they are in a buffer.
enum class Passing { AsArguments, InBuffer };
constexpr Passing bothWays[] = {Passing::AsArguments, Passing::InBuffer};

std::vector<float> floatsOf(const std::vector<Bits>& results);

class Lookups : public TextureRig {
public:
  static MTL::SamplerDescriptor* newSampler() { return MTL::SamplerDescriptor::alloc()->init()->autorelease(); }

  // Its bytes are random, and so is each value of a format of 32-bit floats, between 0 and 1.
  static Picture randomPicture(const MTL::TextureDescriptor* layout, VkFormat format, size_t texelSize);
  MTL::Texture* upload(const Picture& picture);

  // Runs the statement for each probe. It has the texture `t` of that type, the sampler `s`, the probe's `p` and `q`,
  // its index `i`, and a `result` to give bits to.
  std::vector<Bits> runFor(const std::vector<Probe>& probes, Passing passing, MTL::Texture* texture,
                           const MTL::SamplerDescriptor* sampler, const std::string& type,
                           const std::string& statement);

private:
  std::map<std::string, MTL::ComputePipelineState*> pipelines_;
};

} // namespace metalloid::test
