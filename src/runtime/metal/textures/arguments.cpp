// Whether a texture suits a kernel's argument. Without its validation layer a Mac runs most that do not.
#include "foundation/probe.hpp"
#include "ir/type_names.hpp"
#include "metal/textures/texture.hpp"

namespace metalloid::runtime {
namespace {

bool canGive(const PixelFormatFacts& format, ir::DataType component) {
  switch (component) {
  case MTL::DataTypeFloat:
  case MTL::DataTypeHalf: return !format.isInteger();
  case MTL::DataTypeInt:
  case MTL::DataTypeShort: return format.texel.encoding == ir::Encoding::Sint;
  default: return format.texel.encoding == ir::Encoding::Uint;
  }
}

std::string mismatch(const ir::Argument& argument, std::string_view problem) {
  return fmt::format("'{}' at index {} is a {}, and its texture {}", argument.name, argument.index,
                     ir::withMetalNames(argument.typeName), problem);
}

void warn(const ir::Argument& argument, std::string_view problem) {
  explainOnce("setTexture", mismatch(argument, problem));
}

void checkTypes(const State<MTL::Texture>& texture, const ir::Argument& argument) {
  const ir::Type& declared = argument.types.at(0);
  if (const TextureSettings wanted{MTL::TextureType(declared.texture.shape)};
      wanted.textureType != texture.textureType) {
    const std::string problem = fmt::format("is of the type {}", factsOf(texture.textureType).name);
    if (texture.layout.record.slices < wanted.slicesInAnElement()) fail("{}", mismatch(argument, problem));
    warn(argument, problem);
  }
  if (!canGive(texture.format, argument.types[declared.element].dataType) ||
      (declared.texture.isDepth && texture.format.isColor()))
    warn(argument, fmt::format("has the format {}", texture.format.name));
}

} // namespace

void checkSuited(const State<MTL::Texture>& texture, const passes::PreparedKernel& kernel, uint32_t index,
                 passes::ArgumentUse use) {
  const ir::Argument& argument = *std::ranges::find_if(kernel.arguments, [&](const ir::Argument& each) {
    return each.kind == ir::ArgumentKind::Texture && each.index == index;
  });
  checkTypes(texture, argument);
  // The use of a kernel that follows pointers is only a bound.
  if (kernel.followsPointers) return;
  if (use.read && !texture.allows(MTL::TextureUsageShaderRead | MTL::TextureUsageShaderAtomic))
    warn(argument, "is read, but lacks TextureUsageShaderRead");
  if (use.written && !texture.allows(MTL::TextureUsageShaderWrite | MTL::TextureUsageShaderAtomic))
    warn(argument, "is written, but lacks TextureUsageShaderWrite");
}

} // namespace metalloid::runtime
