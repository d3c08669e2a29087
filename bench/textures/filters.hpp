// Three filters on an RGBA8 image, which Metalloid and each peer have in their own language.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace metalloid::bench {

constexpr size_t imageWidth = 3840, imageHeight = 2160;

// Each runner tries these sizes of threadgroup, and its fastest counts.
constexpr std::array<size_t, 2> imageGroupSizes[] = {{16, 16}, {32, 8}, {64, 4}, {256, 1}};

struct Filter {
  std::string kernel; // transform, blur or warp
  std::span<const uint32_t> input;
  std::span<uint32_t> output;
};

// The seconds of a kernel that reads a texture object. Nothing without the CUDA toolkit.
std::optional<double> cudaFilter(int ordinal, const Filter& filter);

} // namespace metalloid::bench
