// A texture as one operation sees it: its sizes, and the way to its texels.
#pragma once

#include "passes/textures/conversions.hpp"

namespace metalloid::passes {

// Its position is x, y and z.
struct Texel {
  Terms position;
  Term slice, level;
};

class Image {
public:
  // What the kernel's arguments and its variant tell of a texture.
  struct Facts {
    llvm::Value* texels = nullptr; // null if they must be found in the record
    uint64_t format = 0;
    bool isSmall = false;     // under 2 GiB
    bool loadsAlways = false; // from the first texel, in place of one that is outside
  };

  Image(llvm::IRBuilder<>& builder, llvm::Value* record, ir::TextureShape shape, ir::ColorType type, Facts facts);

  const Format& format() const { return format_; }
  unsigned axes() const { return ir::axesOf(shape_); }
  bool isCube() const { return shape_ == ir::TextureShape::Cube || shape_ == ir::TextureShape::CubeArray; }

  Term size(unsigned axis, Term level) const;
  Term slices() const;
  Term levels() const;

  Term holds(const Texel& texel) const;
  // That of the first texel, where it is not wanted.
  llvm::Value* addressOf(const Texel& texel, std::optional<Term> isWanted = {}) const;
  // Zeros, unless `isInside`.
  Terms load(const Texel& texel, Term isInside) const;
  void store(const Texel& texel, Term isInside, const Terms& words) const;

  // A texel that is not inside has the border's components where its format has channels.
  Terms colorAt(const Texel& texel, Term isInside, const Terms& border) const;

private:
  Term fromRecord(llvm::Type* type, llvm::Value* offset) const;
  Term fromRecord(size_t offset) const;
  Terms forEachSize(llvm::function_ref<Terms(llvm::Type*)> access, unsigned size = 1) const;

  llvm::IRBuilder<>& builder_;
  llvm::Value* record_;
  ir::TextureShape shape_;
  Facts facts_;
  Format format_;
};

} // namespace metalloid::passes
