// SIMD-group and quad-group functions are the same, on runs of 32 lanes or 4.
#pragma once

#include <detail/intrinsics.h>
#include <detail/overloads.h>
#include <metal_integer>

namespace metal::__lanes {

enum reduction : uint { sum, product, smallest, largest, unsigned_smallest, unsigned_largest, all_of, any_of, parity };
enum extent { whole, inclusive, exclusive };

// Whether the functions of a run of Width take T. Only a quad takes 64-bit integers.
template <class T, uint Width, class S = make_scalar_t<T>>
constexpr constant bool takes =
    (is_integral_v<S> || is_floating_point_v<S>) && !is_same_v<S, bool> && (sizeof(S) < 8 || Width == quad_width);

METAL_FUNC uint position(uint width) { return index() & (width - 1); }
METAL_FUNC uint first(uint width) { return index() & ~(width - 1) & (simd_width - 1); }

// The votes of this lane's run, from bit 0.
METAL_FUNC uint ballot(bool vote, uint width) { return __metalloid_ballot(vote) >> first(width) & ~0u >> (32 - width); }

// Narrow elements share a word, and a vector of three travels as one of four only if that costs no more words.
template <class T> METAL_FUNC T fetch(T data, uint lane) {
  if constexpr (sizeof(T) <= 4) {
    using bits = __bits<T>;
    if constexpr (vec_elements<T>::value == 3)
      return fetch(data.xyzz, lane).xyz;
    else
      return __builtin_bit_cast(T, bits(__metalloid_shuffle(__builtin_bit_cast(bits, data), lane)));
  } else if constexpr (vec_elements<T>::value == 4) {
    return T(fetch(data.xy, lane), fetch(data.zw, lane));
  } else if constexpr (vec_elements<T>::value == 3) {
    return T(fetch(data.xy, lane), fetch(data[2], lane));
  } else if constexpr (vec_elements<T>::value == 2) {
    return T(fetch(data[0], lane), fetch(data[1], lane));
  } else {
    return T(ulong(__metalloid_shuffle(uint(data >> 32), lane)) << 32 | __metalloid_shuffle(uint(data), lane));
  }
}

// From place `place` of this lane's run, wrapping around.
template <class T> METAL_FUNC T fetch_within(T data, uint place, uint width) {
  return fetch(data, first(width) | (place & (width - 1)));
}

// From `step` places further. A lane with none so far keeps its own value.
template <class T> METAL_FUNC T shift(T data, int step, uint width) {
  return fetch(data, index() + step * (position(width) + step < width));
}

// Each source lane knows whether its reader wraps around, so it offers the one value that will be wanted.
template <class T> METAL_FUNC T shift_and_fill(T data, T filling, int step, uint width) {
  return fetch_within(position(width) - step < width ? data : filling, index() + step, width);
}

template <reduction How, class T> METAL_FUNC T combine_two(T x, T y) {
  switch (How) {
  case sum: return ulong(x) + ulong(y);
  case product: return ulong(x) * ulong(y);
  case all_of: return x & y;
  case any_of: return x | y;
  case parity: return x ^ y;
  case smallest: return min(x, y);
  default: return max(x, y);
  }
}

// Kernel IR combines only 32-bit values.
template <reduction How, extent Over, class T> METAL_FUNC T combine_wide_quad(T data) {
  const uint active = ballot(true, quad_width), place = position(quad_width);
  const uint wanted = active & (Over == whole ? ~0u : ((Over == inclusive ? 2u : 1u) << place) - 1);
  T result = How == sum || How == parity ? T(0) : How == product ? T(1) : data;
#pragma unroll
  for (uint source = 0; source < quad_width; ++source) {
    const T other = fetch_within(data, source, quad_width);
    if (wanted >> source & 1) result = combine_two<How>(result, other);
  }
  return result;
}

template <reduction How, extent Over, uint Width, class T> METAL_FUNC T combine(T data) {
  if constexpr (vec_elements<T>::value == 4) {
    return T(combine<How, Over, Width>(data.xy), combine<How, Over, Width>(data.zw));
  } else if constexpr (vec_elements<T>::value == 3) {
    return T(combine<How, Over, Width>(data.xy), combine<How, Over, Width>(data[2]));
  } else if constexpr (vec_elements<T>::value == 2) {
    return T(combine<How, Over, Width>(data[0]), combine<How, Over, Width>(data[1]));
  } else if constexpr (is_floating_point_v<T>) {
    if constexpr (Over == whole)
      return T(__metalloid_reduce_f32(data, How, Width));
    else if constexpr (Over == inclusive)
      return T(__metalloid_inclusive_scan_f32(data, How, Width));
    else
      return T(__metalloid_exclusive_scan_f32(data, How, Width));
  } else if constexpr (sizeof(T) == 8) {
    return combine_wide_quad<How, Over>(data);
  } else {
    constexpr uint how = is_signed_v<T>    ? How
                         : How == smallest ? unsigned_smallest
                         : How == largest  ? unsigned_largest
                                           : How;
    if constexpr (Over == whole)
      return T(__metalloid_reduce_i32(uint(data), how, Width));
    else if constexpr (Over == inclusive)
      return T(__metalloid_inclusive_scan_i32(uint(data), how, Width));
    else
      return T(__metalloid_exclusive_scan_i32(uint(data), how, Width));
  }
}

} // namespace metal::__lanes

#define __METAL_LANE_FUNCTION(WIDTH, ...)                                                                              \
  template <class T, enable_if_t<__lanes::takes<T, WIDTH> __VA_ARGS__, bool> = true> METAL_FUNC T

#define __METAL_COMBINING(name, WIDTH, how, over, ...)                                                                 \
  __METAL_LANE_FUNCTION(WIDTH, __VA_ARGS__) name(T data) {                                                             \
    return __lanes::combine<__lanes::how, __lanes::over, WIDTH>(data);                                                 \
  }

// Defines the vote type and the functions whose names start with `group`. VOTES holds a bit for each lane.
#define __METAL_LANE_FUNCTIONS(group, WIDTH, VOTES)                                                                    \
  class group##_vote {                                                                                                 \
  public:                                                                                                              \
    using vote_t = VOTES;                                                                                              \
    METAL_FUNC explicit constexpr group##_vote(vote_t votes = 0) : votes_(votes) {}                                    \
    METAL_FUNC explicit constexpr operator vote_t() const { return votes_; }                                           \
    METAL_FUNC bool all() const { return (~votes_ & (~0ul >> (64 - WIDTH))) == 0; }                                    \
    METAL_FUNC bool any() const { return (votes_ & (~0ul >> (64 - WIDTH))) != 0; }                                     \
                                                                                                                       \
  private:                                                                                                             \
    vote_t votes_;                                                                                                     \
  };                                                                                                                   \
  METAL_FUNC group##_vote group##_ballot(bool vote) { return group##_vote(__lanes::ballot(vote, WIDTH)); }             \
  METAL_FUNC group##_vote group##_active_threads_mask() { return group##_ballot(true); }                               \
  METAL_FUNC bool group##_all(bool vote) { return __lanes::ballot(!vote, WIDTH) == 0; }                                \
  METAL_FUNC bool group##_any(bool vote) { return __lanes::ballot(vote, WIDTH) != 0; }                                 \
  METAL_FUNC bool group##_is_first() { return __lanes::position(WIDTH) == ctz(__lanes::ballot(true, WIDTH)); }         \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle(T data, ushort lane) {                                                \
    return __lanes::fetch_within(data, lane, WIDTH);                                                                   \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_broadcast(T data, ushort lane) {                                              \
    return __lanes::fetch_within(data, lane, WIDTH);                                                                   \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_broadcast_first(T data) {                                                     \
    return __lanes::fetch_within(data, ctz(__lanes::ballot(true, WIDTH)), WIDTH);                                      \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle_xor(T data, ushort mask) {                                            \
    return __lanes::fetch(data, __lanes::index() ^ (mask & (WIDTH - 1)));                                              \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle_down(T data, ushort delta) {                                          \
    return __lanes::shift(data, delta, WIDTH);                                                                         \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle_up(T data, ushort delta) {                                            \
    return __lanes::shift(data, -delta, WIDTH);                                                                        \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle_rotate_down(T data, ushort delta) {                                   \
    return __lanes::fetch_within(data, __lanes::index() + delta, WIDTH);                                               \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, ) group##_shuffle_rotate_up(T data, ushort delta) {                                     \
    return __lanes::fetch_within(data, __lanes::index() - delta, WIDTH);                                               \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, )                                                                                       \
  group##_shuffle_and_fill_down(T data, __given<T> filling, ushort delta, ushort modulo = WIDTH) {                     \
    return __lanes::shift_and_fill(data, filling, delta, modulo);                                                      \
  }                                                                                                                    \
  __METAL_LANE_FUNCTION(WIDTH, )                                                                                       \
  group##_shuffle_and_fill_up(T data, __given<T> filling, ushort delta, ushort modulo = WIDTH) {                       \
    return __lanes::shift_and_fill(data, filling, -delta, modulo);                                                     \
  }                                                                                                                    \
  __METAL_COMBINING(group##_sum, WIDTH, sum, whole, )                                                                  \
  __METAL_COMBINING(group##_product, WIDTH, product, whole, )                                                          \
  __METAL_COMBINING(group##_min, WIDTH, smallest, whole, )                                                             \
  __METAL_COMBINING(group##_max, WIDTH, largest, whole, )                                                              \
  __METAL_COMBINING(group##_and, WIDTH, all_of, whole, &&is_integral_v<T>)                                             \
  __METAL_COMBINING(group##_or, WIDTH, any_of, whole, &&is_integral_v<T>)                                              \
  __METAL_COMBINING(group##_xor, WIDTH, parity, whole, &&is_integral_v<T>)                                             \
  __METAL_COMBINING(group##_prefix_inclusive_sum, WIDTH, sum, inclusive, )                                             \
  __METAL_COMBINING(group##_prefix_exclusive_sum, WIDTH, sum, exclusive, )                                             \
  __METAL_COMBINING(group##_prefix_inclusive_product, WIDTH, product, inclusive, )                                     \
  __METAL_COMBINING(group##_prefix_exclusive_product, WIDTH, product, exclusive, )
