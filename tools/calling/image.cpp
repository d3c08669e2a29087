#include "calling/image.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cstring>

namespace metalloid::calling {
namespace {

bool isCube(MTL::TextureType type) { return type == MTL::TextureTypeCube || type == MTL::TextureTypeCubeArray; }

// The end of the format's name. Null if the kernel cannot take such numbers.
const char* encodingFor(Scalar given, Scalar component) {
  if (given.size > 4) return nullptr;
  if (component.kind != Scalar::Float)
    return given.kind != component.kind ? nullptr : given.kind == Scalar::Signed ? "Sint" : "Uint";
  if (given.kind == Scalar::Float) return "Float";
  if (given.size > 2) return nullptr;
  return given.kind == Scalar::Unsigned ? "Unorm" : given.kind == Scalar::Signed ? "Snorm" : nullptr;
}

const char* numbersFor(Scalar component) {
  if (component.kind == Scalar::Float) return "float16, float32, or integers of 8 or 16 bits";
  return component.kind == Scalar::Signed ? "int8, int16 or int32" : "uint8, uint16 or uint32";
}

} // namespace

std::vector<int64_t> contiguousStrides(const std::vector<int64_t>& shape, size_t itemSize) {
  std::vector<int64_t> steps(shape.size());
  auto step = int64_t(itemSize);
  for (size_t axis = steps.size(); axis-- > 0; step *= shape[axis]) steps[axis] = step;
  return steps;
}

size_t axesOf(MTL::TextureType type) {
  if (type == MTL::TextureType1D || type == MTL::TextureTypeTextureBuffer) return 1;
  return type == MTL::TextureType2D || type == MTL::TextureType1DArray ? 2 : 3;
}

Image::Image(const Parameter& parameter, const StridedArray& array, const ImageOptions& options)
    : type_(parameter.textureType), isWritten_(parameter.isWritten), hasMipmaps_(options.hasMipmaps),
      isOnGpu_(array.isOnGpu), data_(array.data), scalar_(array.scalar) {
  const size_t axes = axesOf(type_), given = array.shape.size();
  if ((given != axes && (given != axes + 1 || array.shape.back() > 4)) || std::ranges::count(array.shape, 0) > 0 ||
      (isCube(type_) && array.shape[0] % 6 != 0))
    throw std::invalid_argument(fmt::format(
        "it needs the shape ({}{}width), with perhaps a last axis of up to 4 channels, and the array's is ({})",
        isCube(type_)                                   ? "6 faces of each cube, "
        : type_ == MTL::TextureType3D                   ? "depth, "
        : axes == 3 || type_ == MTL::TextureType1DArray ? "slices, "
                                                        : "",
        axes == 3 || type_ == MTL::TextureType2D ? "height, " : "", fmt::join(array.shape, ", ")));
  for (size_t axis = 0; axis < given; ++axis) {
    const size_t place = type_ == MTL::TextureType1DArray && axis == 0 ? Planes : Channels - axes + axis;
    extents_[place] = array.shape[axis];
    strides_[place] = array.strides[axis];
  }
  chooseFormat(parameter, options.format);
  if (hasMipmaps_ && isWritten_) throw std::invalid_argument("it is written to, so it cannot have mipmaps");
  if (isOnGpu_ && !ownRowBytes())
    throw std::invalid_argument(fmt::format("the array is on a GPU, where it needs 1, 2 or 4 channels, dense rows, and "
                                            "texels that are aligned to their {} bytes",
                                            texelSize()));
}

void Image::chooseFormat(const Parameter& parameter, const std::string& name) {
  const char* encoding = encodingFor(scalar_, parameter.element.scalar);
  if (encoding && std::string_view(encoding).ends_with("norm"))
    opaque_ = int64_t((uint64_t(1) << (8 * scalar_.size - (scalar_.kind == Scalar::Signed))) - 1);
  if (name.empty() && !encoding)
    throw WrongType(
        fmt::format("it needs {}, and the array holds {}", numbersFor(parameter.element.scalar), scalar_.name()));
  const std::string_view channels = std::string_view("RGBA").substr(0, texelSize() / scalar_.size);
  const std::string chosen =
      !name.empty() ? name : fmt::format("{}{}{}", parameter.isDepth ? "Depth" : channels, 8 * scalar_.size, encoding);
  format_ = Metalloid::pixelFormatNamed(chosen.c_str());
  if (format_ == MTL::PixelFormatInvalid)
    throw std::invalid_argument(fmt::format("there is no pixel format '{}'", chosen));
  if (const auto size = int64_t(Metalloid::texelSize(format_)); size != texelSize())
    throw std::invalid_argument(
        fmt::format("a texel of {} has {} bytes, and the array's have {}", chosen, size, texelSize()));
}

// Nothing unless the array is laid out as a texture can be.
std::optional<int64_t> Image::ownRowBytes() const {
  const auto steps = [&](Axis axis, int64_t bytes) { return extents_[axis] == 1 || strides_[axis] == bytes; };
  const int64_t texel = texelSize(), dense = extents_[Columns] * texel;
  const int64_t row = extents_[Rows] > 1 ? strides_[Rows] : extents_[Planes] > 1 ? strides_[Planes] : dense;
  const bool fits = extents_[Channels] != 3 && steps(Channels, int64_t(scalar_.size)) && steps(Columns, texel) &&
                    row >= dense && row % texel == 0 && steps(Planes, row * extents_[Rows]) &&
                    reinterpret_cast<uintptr_t>(data_) % texel == 0;
  return fits ? std::optional(row) : std::nullopt;
}

// Gives its place in the array, and in the copy.
template <class Visit> void Image::forEachNumber(Visit visit) {
  std::byte* texel = copy_.data();
  for (int64_t z = 0; z < extents_[Planes]; ++z)
    for (int64_t y = 0; y < extents_[Rows]; ++y)
      for (int64_t x = 0; x < extents_[Columns]; ++x, texel += texelSize())
        for (int64_t channel = 0; channel < extents_[Channels]; ++channel)
          visit(data_ + z * strides_[Planes] + y * strides_[Rows] + x * strides_[Columns] +
                    channel * strides_[Channels],
                texel + channel * scalar_.size);
}

MTL::Size Image::grid() const {
  if (type_ == MTL::TextureType1DArray) return MTL::Size(extents_[Columns], extents_[Planes], 1);
  return MTL::Size(extents_[Columns], extents_[Rows], extents_[Planes]);
}

Memory Image::load() {
  const int64_t dense = extents_[Columns] * texelSize(), rows = extents_[Planes] * extents_[Rows];
  const std::optional<int64_t> own = ownRowBytes();
  rowBytes_ = own.value_or(dense);
  if (own) return {data_, size_t((rows - 1) * rowBytes_ + dense), isOnGpu_};
  copy_.resize(rows * dense);
  if (extents_[Channels] == 3) {
    scalar_.store(opaque_, &copy_[3 * scalar_.size]);
    for (size_t done = texelSize(); done < copy_.size(); done *= 2)
      std::memcpy(&copy_[done], copy_.data(), std::min(done, copy_.size() - done));
  }
  forEachNumber(
      [size = scalar_.size](const std::byte* number, std::byte* copied) { std::memcpy(copied, number, size); });
  return {copy_.data(), copy_.size()};
}

void Image::store() {
  if (isWritten_ && !copy_.empty())
    forEachNumber(
        [size = scalar_.size](std::byte* number, const std::byte* copied) { std::memcpy(number, copied, size); });
}

NS::SharedPtr<MTL::Texture> Image::texture(const Buffers::Place& place, MTL::CommandBuffer* commands) const {
  auto* descriptor = MTL::TextureDescriptor::texture2DDescriptor(format_, extents_[Columns], extents_[Rows], false);
  descriptor->setTextureType(type_);
  descriptor->setUsage(MTL::TextureUsageUnknown);
  if (type_ == MTL::TextureType3D)
    descriptor->setDepth(extents_[Planes]);
  else
    descriptor->setArrayLength(extents_[Planes] / (isCube(type_) ? 6 : 1));
  auto top = created([&](NS::Error** error) {
    return Metalloid::newTexture(place.buffer.get(), descriptor, place.offset, rowBytes_, error);
  });
  const size_t levels = std::bit_width(std::max({top->width(), top->height(), top->depth()}));
  if (!hasMipmaps_ || levels == 1) return top;

  descriptor->setMipmapLevelCount(levels);
  auto whole = NS::TransferPtr(commands->device()->newTexture(descriptor));
  if (!whole) throw Failure("the texture cannot be given mipmaps");
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  encoder->copyFromTexture(top.get(), whole.get());
  encoder->generateMipmaps(whole.get());
  encoder->endEncoding();
  return whole;
}

} // namespace metalloid::calling
