// What the compiler knows of the types of <metal_texture>.
#pragma once

#include "ir/reflection.hpp"

#include <clang/AST/Type.h>

#include <optional>

namespace metalloid::frontend {

struct TextureType {
  ir::TextureTraits traits;
  clang::QualType component;

  bool isReadOnly() const {
    return traits.access == ir::TextureAccess::Sample || traits.access == ir::TextureAccess::Read;
  }
};

std::optional<TextureType> textureOf(clang::QualType type);
bool isSampler(clang::QualType type);

// Whether a source that has this word may have code on textures.
bool suggestsTextures(llvm::StringRef word);

} // namespace metalloid::frontend
