// One dispatch of an image filter.
#pragma once

#include "metal/textures/texture.hpp"
#include "mps/kernel.hpp"

namespace metalloid::runtime {

// Throws an Error unless a filter can take the texture.
State<MTL::Texture>& requiredImage(const MTL::Texture* handle, const char* what);

// The part of the region that lies in the texture.
MTL::Region clipped(const MTL::Region& region, const State<MTL::Texture>& texture);

unsigned channelsOf(const PixelFormatFacts& format);
inline bool hasBytes(const PixelFormatFacts& format) { return std::ranges::max(format.texel.bits) <= 8; }

// The MSL of a filter. It has a structure `Settings`, and gives the colour of a place in the clipRect by
//   float4 apply(Source source, int2 at, constant Settings& settings, const device float* table)
// `source.at(place)` has the offset and the edge mode applied.
struct Filter {
  template <class Settings>
  Filter(std::string_view kernel, std::string text, const Settings& given, std::span<const float> numbers = {})
      : name(kernel), code(std::move(text)), settings(reinterpret_cast<const char*>(&given), sizeof given),
        table(numbers) {}

  std::string_view name;
  std::string code, settings;
  std::span<const float> table;
};

struct Pass {
  void encode(const Filter& filter) const;

  // Runs the first filter along the rows, into a new texture, and the second down its columns. The second reads from
  // `firstRow` up to, but without, `endRow`.
  void encode(const Filter& alongRows, const Filter& downColumns, int64_t firstRow, int64_t endRow) const;

  CommandBuffer& commands;
  State<MTL::Texture>*source, *destination;
  MTL::Region region; // of the destination
  std::array<int32_t, 2> offset;
  MPS::ImageEdgeMode edgeMode;
  float alphaOutside;
};

} // namespace metalloid::runtime
