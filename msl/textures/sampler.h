// A sampler is a word of settings. src/ir/texture.hpp defines its fields, and the numbers of these enumerations.
#pragma once

#include <metal_type_traits>

namespace metal {

#define __METAL_ADDRESS_MODES {clamp_to_edge, repeat, mirrored_repeat, clamp_to_zero, clamp_to_border}
enum class address __METAL_ADDRESS_MODES;
enum class s_address __METAL_ADDRESS_MODES;
enum class t_address __METAL_ADDRESS_MODES;
enum class r_address __METAL_ADDRESS_MODES;
#undef __METAL_ADDRESS_MODES

enum class coord { normalized, pixel };
enum class filter { nearest, linear };
enum class min_filter { nearest, linear };
enum class mag_filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class border_color { transparent_black, opaque_black, opaque_white };
enum class compare_func { never, less, equal, less_equal, greater, not_equal, greater_equal, always, none = never };
enum class reduction { weighted_average, minimum, maximum };

struct lod_clamp {
  constexpr lod_clamp(float least, float most) : min(least), max(most) {}
  float min, max;
};

struct max_anisotropy {
  constexpr max_anisotropy(int most) : value(most) {}
  int value;
};

struct bias {
  constexpr explicit bias(float levels) : value(levels) {}
  float value;
};

namespace __textures {

// The bits of the word that one setting decides, and their values.
struct setting {
  ulong mask, bits;

  constexpr setting(uint first, uint width, long value)
      : mask(((1ul << width) - 1) << first), bits(ulong(value) << first & mask) {}
  constexpr setting(setting a, setting b) : mask(a.mask | b.mask), bits(a.bits | b.bits) {}

  constexpr setting(s_address mode) : setting(0, 3, long(mode)) {}
  constexpr setting(t_address mode) : setting(3, 3, long(mode)) {}
  constexpr setting(r_address mode) : setting(6, 3, long(mode)) {}
  constexpr setting(address mode) : setting(s_address(mode), setting(t_address(mode), r_address(mode))) {}
  constexpr setting(border_color color) : setting(9, 2, long(color)) {}
  constexpr setting(coord kind) : setting(11, 1, long(kind)) {}
  constexpr setting(mag_filter kind) : setting(12, 1, long(kind)) {}
  constexpr setting(min_filter kind) : setting(13, 1, long(kind)) {}
  constexpr setting(filter kind) : setting(mag_filter(kind), min_filter(kind)) {}
  constexpr setting(mip_filter kind) : setting(14, 2, long(kind)) {}
  constexpr setting(compare_func test) : setting(16, 3, long(test)) {}
  constexpr setting(reduction kind) : setting(19, 2, long(kind)) {}
  constexpr setting(bias shift) : setting(21, 13, steps(shift.value, -15)) {}
  constexpr setting(lod_clamp range) : setting(setting(34, 12, steps(range.min)), setting(46, 12, steps(range.max))) {}
  constexpr setting(max_anisotropy) : setting(0, 0, 0) {}

  static constexpr long steps(float levels, float least = 0) {
    return long((levels < least ? least : levels < 15 ? levels : 15) * 256);
  }

  constexpr ulong on(ulong word) const { return (word & ~mask) | bits; }
};

} // namespace __textures

struct __METAL_TEXTURE_CODE sampler {
  template <class... Settings, class = enable_if_t<(__is_constructible(__textures::setting, Settings) && ...)>>
  constexpr sampler(Settings... settings) : __word(__textures::setting(lod_clamp(0, 15)).on(1ul << 63)) {
    ((__word = __textures::setting(settings).on(__word)), ...);
  }
  // Clang lets a variable in `constant` go without an initialiser only if it has this one.
  constexpr sampler() constant : __word(__textures::setting(lod_clamp(0, 15)).on(1ul << 63)) {}

  ulong __word;
};

} // namespace metal
