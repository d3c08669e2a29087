// A texture's places in words.
#pragma once

#include "check/dispatch.hpp"
#include "check/report/findings.hpp"
#include "ir/texture.hpp"

namespace metalloid::check {

// What is bound to one of a dispatch's textures.
class BoundTexture {
public:
  // Nothing unless the object is a texture, or its texels.
  static std::optional<BoundTexture> of(const Dispatch& dispatch, uint32_t object);

  const std::string& name() const { return argument_->name; }
  bool isNull() const { return record_.format == 0; }

  TexelPlace placeOf(uint64_t offset) const;
  // Such as "(3, 4) in slice 1".
  std::string wordsFor(const TexelPlace& place) const;
  // Such as "16 x 8 texels and 2 slices".
  std::string extent() const;

private:
  unsigned axes() const;

  const ir::Argument* argument_ = nullptr;
  ir::TextureRecord record_;
};

} // namespace metalloid::check
