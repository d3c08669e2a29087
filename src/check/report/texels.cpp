#include "check/report/texels.hpp"

#include <fmt/ranges.h>

namespace metalloid::check {

std::optional<BoundTexture> BoundTexture::of(const Dispatch& dispatch, uint32_t object) {
  const std::vector<ir::Argument>& arguments = dispatch.kernel().arguments;
  const uint32_t place = object - firstArgumentObject;
  if (place >= arguments.size() || tableOf(arguments[place].kind) != ir::ArgumentTable::Textures) return std::nullopt;
  const auto declared = std::ranges::find_if(arguments, [&](const ir::Argument& each) {
    return each.kind == ir::ArgumentKind::Texture && each.index == arguments[place].index;
  });
  BoundTexture texture;
  texture.argument_ = &*declared;
  std::memcpy(&texture.record_, dispatch.launch.bindings[declared - arguments.begin()].bytes, sizeof texture.record_);
  return texture;
}

unsigned BoundTexture::axes() const { return ir::axesOf(argument_->types.at(0).texture.shape); }

TexelPlace BoundTexture::placeOf(uint64_t offset) const {
  uint64_t index = offset / ir::TexelFormat::sizeField.of(record_.format);
  const uint64_t slice = record_.slices > 1 ? index / record_.sliceStride : 0;
  index -= slice * record_.sliceStride;
  uint32_t level = 0;
  while (level + 1 < record_.levels && record_.levelOffsets[level + 1] <= index) ++level;
  index -= record_.levelOffsets[level];
  const uint64_t width = level == 0 ? record_.rowStride : std::max(record_.size[0] >> level, 1U);
  const uint64_t height = std::max(record_.size[1] >> level, 1U);
  return {{int32_t(index % width), int32_t(index / width % height), int32_t(index / width / height)},
          int32_t(slice),
          int32_t(level)};
}

std::string BoundTexture::wordsFor(const TexelPlace& place) const {
  std::string words = fmt::format("({})", fmt::join(std::span(place.position).first(axes()), ", "));
  if (record_.slices > 1 || place.slice != 0) words += fmt::format(" in slice {}", place.slice);
  if (record_.levels > 1 || place.level != 0) words += fmt::format(" at level {}", place.level);
  return words;
}

std::string BoundTexture::extent() const {
  std::string words = fmt::format("{} texels", fmt::join(std::span(record_.size).first(axes()), " x "));
  if (record_.slices > 1) words += fmt::format(" in {} slices", record_.slices);
  if (record_.levels > 1) words += fmt::format(" and {} levels", record_.levels);
  return words;
}

} // namespace metalloid::check
