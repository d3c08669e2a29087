// The host's forms of a kernel's packed_float3, and of what is made of it.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

struct PackedFloat3 {
  constexpr PackedFloat3() : PackedFloat3(0, 0, 0) {}
  constexpr PackedFloat3(float atX, float atY, float atZ) : x(atX), y(atY), z(atZ) {}
  static constexpr PackedFloat3 Make(float atX, float atY, float atZ) { return {atX, atY, atZ}; }

  float& operator[](int index) { return elements[index]; }
  float operator[](int index) const { return elements[index]; }

  __extension__ union {
    struct {
      float x, y, z;
    };
    float elements[3];
  };
};

struct PackedFloat4x3 {
  PackedFloat4x3() = default;
  constexpr PackedFloat4x3(const PackedFloat3& first, const PackedFloat3& second, const PackedFloat3& third,
                           const PackedFloat3& fourth)
      : columns{first, second, third, fourth} {}

  PackedFloat3& operator[](int index) { return columns[index]; }
  const PackedFloat3& operator[](int index) const { return columns[index]; }

  PackedFloat3 columns[4];
};

struct PackedFloatQuaternion {
  constexpr PackedFloatQuaternion() : PackedFloatQuaternion(0, 0, 0, 1) {}
  constexpr PackedFloatQuaternion(float atX, float atY, float atZ, float atW) : x(atX), y(atY), z(atZ), w(atW) {}
  static constexpr PackedFloatQuaternion Make(float atX, float atY, float atZ, float atW) {
    return {atX, atY, atZ, atW};
  }

  float& operator[](int index) { return elements[index]; }
  const float& operator[](int index) const { return elements[index]; }

  __extension__ union {
    struct {
      float x, y, z, w;
    };
    float elements[4];
  };
};

struct AxisAlignedBoundingBox {
  // It holds no point.
  constexpr AxisAlignedBoundingBox()
      : min(__builtin_inff(), __builtin_inff(), __builtin_inff()), max(-min.x, -min.y, -min.z) {}
  constexpr AxisAlignedBoundingBox(PackedFloat3 point) : min(point), max(point) {}
  constexpr AxisAlignedBoundingBox(PackedFloat3 least, PackedFloat3 most) : min(least), max(most) {}

  PackedFloat3 min;
  PackedFloat3 max;
};

} // namespace MTL
