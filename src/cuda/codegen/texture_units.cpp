#include "cuda/codegen/texture_units.hpp"

#include "ir/texture.hpp"
#include "passes/parameters.hpp"
#include "passes/primitives.hpp"
#include "passes/textures/expand_textures.hpp"

#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {
namespace {

bool unitsTakeFormat(uint64_t format) {
  using Format = ir::TexelFormat;
  const uint64_t bits = Format::bitsField.of(format);
  return Format::alignedRowsField.of(format) && ir::Encoding(Format::encodingField.of(format)) == ir::Encoding::Unorm &&
         (bits == 8 || bits == 16);
}

bool unitsTakeSampler(uint64_t sampler) {
  using Settings = ir::SamplerSettings;
  using enum ir::AddressMode;
  return all_of(seq(2U), [&](unsigned axis) {
    const auto mode = ir::AddressMode(Settings::addressField[axis].of(sampler));
    return mode == ClampToEdge || mode == ClampToZero ||
           ((mode == Repeat || mode == MirroredRepeat) && !Settings::pixelsField.of(sampler));
  });
}

// A texture has one slot, and so one sampler.
bool note(FilteredTexture wanted, LaunchNeeds& needs) {
  auto* place =
      find_if(needs.filtered, [&](FilteredTexture each) { return !each || each.argument == wanted.argument; });
  if (place != needs.filtered.end() && !*place) *place = wanted;
  return place != needs.filtered.end() && place->sampler == wanted.sampler;
}

} // namespace

void expandWithTextureUnits(Function& function, const PreparedKernel& kernel, const ir::Variant& variant,
                            LaunchNeeds& needs) {
  const auto filter = [&](IRBuilder<>& builder, size_t texture, uint64_t sampler, Value* x, Value* y) -> Value* {
    if (!variant.isInline(texture) || !variant.isUnchanging(texelsOf(kernel, texture)) ||
        !unitsTakeFormat(variant.settingOf(texture)) || !unitsTakeSampler(sampler) || !note({sampler, texture}, needs))
      return nullptr;
    const auto half = [&](unsigned offset) {
      return builder.CreateZExt(
          createOp(builder, Op::Geometry, builder.getInt32Ty(), builder.getInt32(slotOffset(texture) + offset)),
          builder.getInt64Ty());
    };
    Value* low = half(0);
    return builder.CreateIntrinsic(Intrinsic::nvvm_tex_unified_2d_v4f32_f32,
                                   {builder.CreateOr(builder.CreateShl(half(4), 32), low), x, y});
  };
  expandTextures(function, kernel, variant, {.loadsAlways = true, .filter = filter});
}

} // namespace metalloid::cuda
