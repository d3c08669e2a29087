#include "metal/textures/pixel_format.hpp"

#include "support/error.hpp"

#include <Metalloid/Metalloid.hpp>
#include <strings.h>

#include <algorithm>

namespace metalloid::runtime {
namespace {

using enum PixelFormatFacts::Holds;

// `channels` has a letter for each, from the low bits up. A missing colour is 0, and a missing alpha 1.
constexpr std::array<ir::Source, 4> sourcesOf(std::string_view channels) {
  const auto find = [&](char letter, ir::Source otherwise) {
    const size_t place = channels.find(letter);
    return place == std::string_view::npos ? otherwise : ir::Source(place);
  };
  return {find('R', ir::Source::Zero), find('G', ir::Source::Zero), find('B', ir::Source::Zero),
          find('A', ir::Source::One)};
}

constexpr PixelFormatFacts holding(PixelFormatFacts::Holds contents, PixelFormatFacts format) {
  format.holds = contents;
  return format;
}

#define FORMAT(name, encoding, channels, ...)                                                                          \
  PixelFormatFacts {                                                                                                   \
    MTL::PixelFormat##name, #name, { ir::Encoding::encoding, {__VA_ARGS__}, sourcesOf(channels) }                      \
  }

constexpr PixelFormatFacts formats[] = {
    FORMAT(A8Unorm, Unorm, "A", 8),
    FORMAT(R8Unorm, Unorm, "R", 8),
    FORMAT(R8Unorm_sRGB, Srgb, "R", 8),
    FORMAT(R8Snorm, Snorm, "R", 8),
    FORMAT(R8Uint, Uint, "R", 8),
    FORMAT(R8Sint, Sint, "R", 8),
    FORMAT(RG8Unorm, Unorm, "RG", 8, 8),
    FORMAT(RG8Unorm_sRGB, Srgb, "RG", 8, 8),
    FORMAT(RG8Snorm, Snorm, "RG", 8, 8),
    FORMAT(RG8Uint, Uint, "RG", 8, 8),
    FORMAT(RG8Sint, Sint, "RG", 8, 8),
    FORMAT(RGBA8Unorm, Unorm, "RGBA", 8, 8, 8, 8),
    FORMAT(RGBA8Unorm_sRGB, Srgb, "RGBA", 8, 8, 8, 8),
    FORMAT(RGBA8Snorm, Snorm, "RGBA", 8, 8, 8, 8),
    FORMAT(RGBA8Uint, Uint, "RGBA", 8, 8, 8, 8),
    FORMAT(RGBA8Sint, Sint, "RGBA", 8, 8, 8, 8),
    FORMAT(R16Unorm, Unorm, "R", 16),
    FORMAT(R16Snorm, Snorm, "R", 16),
    FORMAT(R16Uint, Uint, "R", 16),
    FORMAT(R16Sint, Sint, "R", 16),
    FORMAT(R16Float, Float, "R", 16),
    FORMAT(RG16Unorm, Unorm, "RG", 16, 16),
    FORMAT(RG16Snorm, Snorm, "RG", 16, 16),
    FORMAT(RG16Uint, Uint, "RG", 16, 16),
    FORMAT(RG16Sint, Sint, "RG", 16, 16),
    FORMAT(RG16Float, Float, "RG", 16, 16),
    FORMAT(RGBA16Unorm, Unorm, "RGBA", 16, 16, 16, 16),
    FORMAT(RGBA16Snorm, Snorm, "RGBA", 16, 16, 16, 16),
    FORMAT(RGBA16Uint, Uint, "RGBA", 16, 16, 16, 16),
    FORMAT(RGBA16Sint, Sint, "RGBA", 16, 16, 16, 16),
    FORMAT(RGBA16Float, Float, "RGBA", 16, 16, 16, 16),
    FORMAT(R32Uint, Uint, "R", 32),
    FORMAT(R32Sint, Sint, "R", 32),
    FORMAT(R32Float, Float, "R", 32),
    FORMAT(RG32Uint, Uint, "RG", 32, 32),
    FORMAT(RG32Sint, Sint, "RG", 32, 32),
    FORMAT(RG32Float, Float, "RG", 32, 32),
    FORMAT(RGBA32Uint, Uint, "RGBA", 32, 32, 32, 32),
    FORMAT(RGBA32Sint, Sint, "RGBA", 32, 32, 32, 32),
    FORMAT(RGBA32Float, Float, "RGBA", 32, 32, 32, 32),
    FORMAT(BGRA8Unorm, Unorm, "BGRA", 8, 8, 8, 8),
    FORMAT(BGRA8Unorm_sRGB, Srgb, "BGRA", 8, 8, 8, 8),
    FORMAT(B5G6R5Unorm, Unorm, "BGR", 5, 6, 5),
    FORMAT(A1BGR5Unorm, Unorm, "ABGR", 1, 5, 5, 5),
    FORMAT(ABGR4Unorm, Unorm, "ABGR", 4, 4, 4, 4),
    FORMAT(BGR5A1Unorm, Unorm, "BGRA", 5, 5, 5, 1),
    FORMAT(RGB10A2Unorm, Unorm, "RGBA", 10, 10, 10, 2),
    FORMAT(RGB10A2Uint, Uint, "RGBA", 10, 10, 10, 2),
    FORMAT(BGR10A2Unorm, Unorm, "BGRA", 10, 10, 10, 2),
    FORMAT(RG11B10Float, Float, "RGB", 11, 11, 10),
    FORMAT(RGB9E5Float, SharedExponent, "RGB", 9, 9, 9, 5),
    FORMAT(BGR10_XR, Extended, "BGR", 10, 10, 10, 2),
    FORMAT(BGR10_XR_sRGB, ExtendedSrgb, "BGR", 10, 10, 10, 2),
    FORMAT(BGRA10_XR, Extended, "BGRA", 16, 16, 16, 16),
    FORMAT(BGRA10_XR_sRGB, ExtendedSrgb, "BGRA", 16, 16, 16, 16),
    holding(Depth, FORMAT(Depth16Unorm, Unorm, "R", 16)),
    holding(Depth, FORMAT(Depth32Float, Float, "R", 32)),
    holding(Stencil, FORMAT(Stencil8, Uint, "R", 8)),
    holding(DepthAndStencil, FORMAT(Depth24Unorm_Stencil8, Unorm, "R", 24, 8)),
    holding(DepthAndStencil, FORMAT(X24_Stencil8, Uint, "-R", 24, 8)),
    holding(DepthAndStencil, FORMAT(Depth32Float_Stencil8, Float, "R", 32, 32)),
    holding(DepthAndStencil, FORMAT(X32_Stencil8, Uint, "-R", 32, 8, 24)),
};

#undef FORMAT

} // namespace

const PixelFormatFacts& factsOf(MTL::PixelFormat format) {
  if (const auto* found = std::ranges::find(formats, format, &PixelFormatFacts::value); found != std::end(formats))
    return *found;
  const NS::UInteger number = format;
  if (format == MTL::PixelFormatGBGR422 || format == MTL::PixelFormatBGRG422)
    fail("the pixel format {} is subsampled, and 4:2:2 formats are unsupported", number);
  if (format >= MTL::PixelFormatBC1_RGBA && format <= MTL::PixelFormatASTC_12x12_HDR)
    fail("the pixel format {} is compressed, and compressed formats are unsupported", number);
  fail("{} is not a valid pixel format", number);
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

MTL::PixelFormat Metalloid::pixelFormatNamed(const char* name) {
  for (const PixelFormatFacts& format : formats)
    if (name && strcasecmp(name, format.name) == 0) return format.value;
  return MTL::PixelFormatInvalid;
}

NS::UInteger Metalloid::texelSize(MTL::PixelFormat format) {
  const auto* found = std::ranges::find(formats, format, &PixelFormatFacts::value);
  return found == std::end(formats) ? 0 : found->texel.size();
}
