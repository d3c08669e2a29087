// What all kinds of texture have in common. src/ir/intrinsics.hpp defines the operations and their numbers.
#pragma once

#include <textures/sampler.h>

extern "C" {
uint __metalloid_texture_query(constant void* texture, uint shape, uint query, uint level);
uint4 __metalloid_texture_read(constant void* texture, uint shape, uint type, uint4 position, uint level);
void __metalloid_texture_write(constant void* texture, uint shape, uint type, uint4 position, uint level, uint4 color);
uint __metalloid_texture_atomic(constant void* texture, uint shape, uint type, uint4 position, uint level, uint value,
                                uint expected, uint update);
uint4 __metalloid_texture_sample(constant void* texture, uint shape, uint type, ulong sampler, float4 position,
                                 uint slice, int4 offset, float level, float4 step_x, float4 step_y, float reference,
                                 uint result);
}

namespace metal {

enum class component { x, y, z, w };

struct level {
  constexpr explicit level(float value) : lod(value) {}
  float lod;
};

struct min_lod_clamp {
  constexpr explicit min_lod_clamp(float value) : lod(value) {}
  float lod;
};

#define __METAL_GRADIENT(name, Step)                                                                                   \
  struct name {                                                                                                        \
    constexpr name(Step x, Step y) : dPdx(x), dPdy(y) {}                                                               \
    Step dPdx, dPdy;                                                                                                   \
  };
__METAL_GRADIENT(gradient2d, float2)
__METAL_GRADIENT(gradient3d, float3)
__METAL_GRADIENT(gradientcube, float3)
#undef __METAL_GRADIENT

// No texture is sparse, so every texel is resident.
template <class T> struct sparse_color {
  constexpr sparse_color(T value, bool resident) : __value(value), __resident(resident) {}
  constexpr T value() const { return __value; }
  constexpr bool resident() const { return __resident; }

  T __value;
  bool __resident;
};

namespace __textures {

enum shape : uint { line, line_array, plane, plane_array, cube = 5, cube_array, volume, buffer = 9 };
enum query : uint { width, height, depth, slices, levels };
enum update : uint {
  load,
  store,
  exchange,
  compare_exchange,
  add,
  subtract,
  both,
  either,
  one_of,
  least,
  most,
  least64,
  most64
};
enum result : uint { color, comparison, gathered_comparisons, gathered = 4 };

template <class T> METAL_FUNC vec<T, 4> padded(T x) { return vec<T, 4>(x, 0, 0, 0); }
template <class T> METAL_FUNC vec<T, 4> padded(vec<T, 2> x) { return vec<T, 4>(x, 0, 0); }
template <class T> METAL_FUNC vec<T, 4> padded(vec<T, 3> x) { return vec<T, 4>(x, 0); }

// How a sample chooses its level. A kernel has no gradients of its own, so a bias counts from level 0.
template <class Gradient> struct detail {
  METAL_FUNC detail() = default;
  METAL_FUNC detail(level given) : lod(given.lod) {}
  METAL_FUNC detail(bias given, min_lod_clamp least = min_lod_clamp(-16))
      : lod(given.value < least.lod ? least.lod : given.value) {}
  METAL_FUNC detail(min_lod_clamp least) : detail(bias(0), least) {}
  METAL_FUNC detail(Gradient given, min_lod_clamp least = min_lod_clamp(-16))
      : lod(least.lod), step_x(padded(given.dPdx)), step_y(padded(given.dPdy)) {}

  float lod = 0;
  float4 step_x = 0, step_y = 0;
};

// The compiler makes this void in a source whose code on textures it leaves out.
template <class> struct __left_out {
  using type = int;
};
// There any type will do, so that a struct that holds a texture cannot stop the kernels on buffers.
template <class T> using __component = conditional_t<is_same_v<typename __left_out<T>::type, void>, float, T>;

template <shape Shape, class T, access Access> struct texture {
  static constexpr constant bool __is_real = is_same_v<T, float> || is_same_v<T, half>;
  static constexpr constant bool __is_signed = is_same_v<T, int> || is_same_v<T, short>;
  static_assert(__is_real || __is_signed || is_same_v<T, uint> || is_same_v<T, ushort> || is_same_v<T, ulong>,
                "a texture's components must be float, half, int, uint, short, ushort or ulong");
  enum : uint { __type = is_same_v<T, float> ? 0 : is_same_v<T, half> ? 1 : __is_signed ? 2 : 3 };
  using __wide = vec<conditional_t<__is_real, float, conditional_t<__is_signed, int, uint>>, 4>;

  constant void* __record = nullptr;

  METAL_FUNC uint __query(query what, uint lod = 0) const {
    return __metalloid_texture_query(__record, Shape, what, lod);
  }

  METAL_FUNC vec<T, 4> __read(uint4 at, uint lod) const {
    static_assert(Access != access::write, "a texture with access::write cannot be read");
    const uint4 bits = __metalloid_texture_read(__record, Shape, __type, at, lod);
    if constexpr (is_same_v<T, ulong>)
      return ulong4(as_type<ulong>(bits.xy), 0, 0, 1);
    else
      return vec<T, 4>(as_type<__wide>(bits));
  }

  METAL_FUNC void __write(vec<T, 4> value, uint4 at, uint lod) const {
    static_assert(Access == access::write || Access == access::read_write,
                  "a texture needs access::write or access::read_write to be written");
    if constexpr (is_same_v<T, ulong>)
      __metalloid_texture_write(__record, Shape, __type, at, lod, uint4(as_type<uint2>(value.x), 0, 0));
    else
      __metalloid_texture_write(__record, Shape, __type, at, lod, as_type<uint4>(__wide(value)));
  }

  template <class Gradient = gradient2d>
  METAL_FUNC vec<T, 4> __sample(sampler s, float4 at, uint slice, int4 offset = 0,
                                const thread detail<Gradient>& how = {}, uint gives = color,
                                float reference = 0) const {
    static_assert(Access == access::sample, "a texture needs access::sample to be sampled");
    static_assert(!is_same_v<T, ulong>, "a texture of ulong cannot be sampled");
    return vec<T, 4>(as_type<__wide>(__metalloid_texture_sample(__record, Shape, __type, s.__word, at, slice, offset,
                                                                how.lod, how.step_x, how.step_y, reference, gives)));
  }

  METAL_FUNC vec<T, 4> __update(uint4 at, update how, vec<T, 4> value = 0, vec<T, 4> expected = 0) const {
    static_assert(is_same_v<T, int> || is_same_v<T, uint>, "this atomic needs a texture of int or uint");
    static_assert(Access == access::read_write, "an atomic needs a texture with access::read_write");
    return vec<T, 4>(T(__metalloid_texture_atomic(__record, Shape, __type, at, 0, value.x, expected.x, how)), 0, 0, 1);
  }

  METAL_FUNC bool __replace(uint4 at, thread vec<T, 4>* expected, vec<T, 4> desired) const {
    const vec<T, 4> wanted = *expected;
    *expected = __update(at, compare_exchange, desired, wanted);
    return expected->x == wanted.x;
  }

  METAL_FUNC void __update64(uint4 at, update how, vec<T, 4> value) const {
    static_assert(is_same_v<T, ulong>, "atomic_min and atomic_max need a texture of ulong");
    static_assert(Access == access::read_write, "an atomic needs a texture with access::read_write");
    __metalloid_texture_atomic(__record, Shape, __type, at, 0, uint(value.x), uint(value.x >> 32), how);
  }

  METAL_FUNC uint get_width(uint lod = 0) const { return __query(width, lod); }

  // A thread always sees its own writes.
  METAL_FUNC void fence() const {
    static_assert(Access == access::read_write, "fence needs a texture with access::read_write");
  }
};

} // namespace __textures

template <__textures::shape Shape, class T, access Access>
METAL_FUNC bool is_null_texture(__textures::texture<Shape, T, Access> texture) {
  return texture.get_width() == 0;
}

} // namespace metal
