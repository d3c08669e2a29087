// Textures and samplers as a running kernel sees them. A texture is the address of a TextureRecord, and a sampler is
// the 64 bits of its SamplerSettings. Those are also their resource IDs, which argument buffers hold.
#pragma once

#include "ir/intrinsics.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace metalloid::ir {

// Some neighbouring bits of a word.
struct BitField {
  unsigned first, width;

  constexpr uint64_t mask() const { return (uint64_t(1) << width) - 1; }
  constexpr uint64_t of(uint64_t word) const { return word >> first & mask(); }
  template <class Value> constexpr uint64_t with(Value value) const { return (uint64_t(value) & mask()) << first; }
  // In a row of such fields.
  constexpr BitField operator[](unsigned index) const { return {first + index * width, width}; }
};

// What the bits of a texel's channels mean.
enum class Encoding : uint8_t {
  Unorm,
  Snorm,
  Uint,
  Sint,
  Float,          // of 32, 16, 11 or 10 bits
  Srgb,           // Unorm, on the sRGB curve but for the fourth channel
  SharedExponent, // three mantissas, and their exponent as the fourth channel
  Extended,       // a channel's top 10 bits are 384 + 510 * x; a fourth channel of 2 bits is padding
  ExtendedSrgb
};

// Where a colour's component comes from: a channel, counted from the texel's low bits, or a constant.
enum class Source : uint8_t { First, Second, Third, Fourth, Zero, One };

// All that a variant may know of a texture.
struct TexelFormat {
  Encoding encoding = Encoding::Unorm;
  std::array<uint8_t, 4> bits{};   // of each channel, or 0; they add up to 8, 16, 32, 64 or 128
  std::array<Source, 4> sources{}; // of red, green, blue and alpha, with the view's swizzle applied
  bool hasMipmaps = false;

  static constexpr BitField bitsField{0, 6}, sourceField{24, 3}, encodingField{36, 4}, sizeField{40, 5},
      mipmapsField{45, 1};
  // Only a variant has this: the texture `hasAlignedRows`.
  static constexpr BitField alignedRowsField{46, 1};

  constexpr uint32_t size() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8; }

  // Never 0.
  constexpr uint64_t word() const {
    uint64_t all = encodingField.with(encoding) | sizeField.with(size()) | mipmapsField.with(hasMipmaps);
    for (unsigned index = 0; index < 4; ++index)
      all |= bitsField[index].with(bits[index]) | sourceField[index].with(sources[index]);
    return all;
  }
};

constexpr unsigned axesOf(TextureShape shape) {
  using enum TextureShape;
  return shape == Volume ? 3 : shape == Line || shape == LineArray || shape == Buffer ? 1 : 2;
}

constexpr uint32_t maxTextureLevels = 15;

// Slice follows slice, and within one, level follows level, each as planes of rows. A cube is six slices. Rows have no
// padding except in level 0. A record of zeros is the null texture.
struct TextureRecord {
  uint64_t format = 0; // TexelFormat::word
  uint64_t texels = 0; // the device's address of the first, which is a multiple of a texel's size
  std::array<uint32_t, 3> size{};
  uint32_t slices = 0;
  uint32_t levels = 0;
  // These count texels.
  uint32_t rowStride = 0; // in level 0
  uint64_t sliceStride = 0;
  std::array<uint32_t, maxTextureLevels + 1> levelOffsets{}; // from the slice's start

  // As a GPU's texture units need them.
  bool hasAlignedRows() const {
    return format != 0 && texels % 512 == 0 && rowStride * TexelFormat::sizeField.of(format) % 32 == 0;
  }
};

// Stored libraries hold these numbers and fields, in the samplers that a source makes. The enumerations are MSL's.
enum class AddressMode : uint8_t { ClampToEdge, Repeat, MirroredRepeat, ClampToZero, ClampToBorder, MirrorClampToEdge };
enum class MipFilter : uint8_t { None, Nearest, Linear };
enum class BorderColor : uint8_t { TransparentBlack, OpaqueBlack, OpaqueWhite };
enum class Comparison : uint8_t { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };

enum class FilterReduction : uint8_t { Average, Minimum, Maximum };

struct SamplerSettings {
  std::array<AddressMode, 3> address{};
  BorderColor border = BorderColor::TransparentBlack;
  bool isInPixels = false, magnifiesLinearly = false, minifiesLinearly = false;
  MipFilter mipFilter = MipFilter::None;
  Comparison comparison = Comparison::Never;
  FilterReduction reduction = FilterReduction::Average;
  float bias = 0;
  float minLevel = 0, maxLevel = maxTextureLevels; // neither is negative

  static constexpr BitField addressField{0, 3}, borderField{9, 2}, pixelsField{11, 1}, magField{12, 1}, minField{13, 1},
      mipField{14, 2}, comparisonField{16, 3}, reductionField{19, 2}, biasField{21, 13}, minLevelField{34, 12},
      maxLevelField{46, 12}, presentField{63, 1};
  static constexpr float stepsInALevel = 256;

  // Never 0.
  constexpr uint64_t word() const {
    const auto steps = [](float levels) {
      constexpr float most = maxTextureLevels;
      return int64_t((levels > -most ? std::min(levels, most) : -most) * stepsInALevel);
    };
    return addressField[0].with(address[0]) | addressField[1].with(address[1]) | addressField[2].with(address[2]) |
           borderField.with(border) | pixelsField.with(isInPixels) | magField.with(magnifiesLinearly) |
           minField.with(minifiesLinearly) | mipField.with(mipFilter) | comparisonField.with(comparison) |
           reductionField.with(reduction) | biasField.with(steps(bias)) | minLevelField.with(steps(minLevel)) |
           maxLevelField.with(steps(maxLevel)) | presentField.with(1);
  }
};

} // namespace metalloid::ir
