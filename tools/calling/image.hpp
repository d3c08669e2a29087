// An array as a kernel's texture.
#pragma once

#include "calling/parameter.hpp"
#include "calling/submit.hpp"

#include <array>

namespace metalloid::calling {

// Memory that belongs to the caller. The strides are in bytes.
struct StridedArray {
  std::byte* data = nullptr;
  Scalar scalar;
  std::vector<int64_t> shape, strides;
  bool isOnGpu = false;
};

std::vector<int64_t> contiguousStrides(const std::vector<int64_t>& shape, size_t itemSize);

struct ImageOptions {
  std::string format; // as "BGRA8Unorm_sRGB", in any case; empty for the one that the array's type suggests
  bool hasMipmaps = false;
};

// An array's axes, less its channels, for a texture of this type: 2 for rows and columns.
size_t axesOf(MTL::TextureType type);

// The texture is the array's own memory where its layout allows. Otherwise it is a copy, and so it is for three
// channels.
class Image {
public:
  // Throws unless the array suits the parameter.
  Image(const Parameter& parameter, const StridedArray& array, const ImageOptions& options = {});

  // A thread for each texel, along the texture's coordinates and then its slices.
  MTL::Size grid() const;

  // These bracket the work. The first gives the memory for the texture.
  Memory load();
  void store();

  // Over the buffer that holds that memory. Making mipmaps is work for the command buffer.
  NS::SharedPtr<MTL::Texture> texture(const Buffers::Place& place, MTL::CommandBuffer* commands) const;

private:
  enum Axis : uint8_t { Planes, Rows, Columns, Channels };

  void chooseFormat(const Parameter& parameter, const std::string& name);
  int64_t texelSize() const { return (extents_[Channels] == 3 ? 4 : extents_[Channels]) * int64_t(scalar_.size); }
  std::optional<int64_t> ownRowBytes() const;
  template <class Visit> void forEachNumber(Visit visit);

  MTL::TextureType type_;
  MTL::PixelFormat format_ = MTL::PixelFormatInvalid;
  bool isWritten_, hasMipmaps_, isOnGpu_;
  std::byte* data_;
  Scalar scalar_;
  Number opaque_ = int64_t(1); // the alpha of an array with none
  std::array<int64_t, 4> extents_{1, 1, 1, 1}, strides_{};
  int64_t rowBytes_ = 0;
  std::vector<std::byte> copy_;
};

} // namespace metalloid::calling
