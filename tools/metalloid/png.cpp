#include "png.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <png.h>
#include <strings.h>

#include <memory>

namespace metalloid::command {
namespace {

constexpr calling::Scalar byte{calling::Scalar::Unsigned, 1};

uint64_t channelsOf(const NpyArray& array) { return array.shape.size() == 3 ? array.shape[2] : 1; }

} // namespace

bool isPngName(std::string_view path) { return path.size() >= 4 && strncasecmp(path.end() - 4, ".png", 4) == 0; }
bool isPng(std::string_view contents) { return contents.starts_with("\x89PNG"); }

NpyArray parsePng(std::string_view contents) {
  constexpr uint32_t longestSide = 16384;
  png_image image{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> closer(&image, png_image_free);
  const auto require = [&](int succeeded) {
    if (!succeeded) throw std::invalid_argument(fmt::format("it is not a sound PNG file: {}", image.message));
  };
  require(png_image_begin_read_from_memory(&image, contents.data(), contents.size()));
  if (std::max(image.width, image.height) > longestSide)
    throw std::invalid_argument(
        fmt::format("it is {} x {}, and no texture has a side over {}", image.width, image.height, longestSide));
  image.format = PNG_FORMAT_RGBA;
  image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  NpyArray array{
      npyTypeOf(byte), byte, {image.height, image.width, 4}, std::string(size_t(image.width) * image.height * 4, '\0')};
  require(png_image_finish_read(&image, nullptr, array.bytes.data(), 0, nullptr));
  return array;
}

void requirePngForm(const NpyArray& array) {
  if (array.scalar != byte || array.shape.size() < 2 || array.shape.size() > 3 || channelsOf(array) > 4 ||
      array.bytes.empty())
    throw std::invalid_argument(fmt::format("a PNG file holds rows of uint8 with up to 4 channels, and the array is "
                                            "{} of the shape ({})",
                                            array.scalar.name(), fmt::join(array.shape, ", ")));
}

std::string pngOf(const NpyArray& form, const void* pixels) {
  constexpr png_uint_32 formats[] = {PNG_FORMAT_GRAY, PNG_FORMAT_GA, PNG_FORMAT_RGB, PNG_FORMAT_RGBA};
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = uint32_t(form.shape[1]),
                  .height = uint32_t(form.shape[0]),
                  .format = formats[channelsOf(form) - 1]};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::string contents(size, '\0');
  if (!png_image_write_to_memory(&image, contents.data(), &size, 0, pixels, 0, nullptr))
    throw std::runtime_error(fmt::format("cannot make a PNG file: {}", image.message));
  contents.resize(size);
  return contents;
}

} // namespace metalloid::command
