#pragma once

#include "ir/texture.hpp"

#include <Metal/Metal.hpp>

namespace metalloid::runtime {

struct PixelFormatFacts {
  // Of depth and stencil together, the texel format gives one, and passes over the other.
  enum class Holds : uint8_t { Color, Depth, Stencil, DepthAndStencil };

  bool isInteger() const { return texel.encoding == ir::Encoding::Uint || texel.encoding == ir::Encoding::Sint; }
  bool isColor() const { return holds == Holds::Color; }

  MTL::PixelFormat value;
  const char* name;
  ir::TexelFormat texel;
  Holds holds = Holds::Color;
};

// Throws an Error unless textures can have this format.
const PixelFormatFacts& factsOf(MTL::PixelFormat format);

} // namespace metalloid::runtime
