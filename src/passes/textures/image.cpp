#include "passes/textures/image.hpp"

using namespace llvm;

namespace metalloid::passes {

using ir::TextureRecord;

Image::Image(IRBuilder<>& builder, Value* record, ir::TextureShape shape, ir::ColorType type, Facts facts)
    : builder_(builder), record_(record), shape_(shape), facts_(facts),
      format_(facts.format ? Term(builder, builder.getInt64(facts.format))
                           : fromRecord(builder.getInt64Ty(), builder.getInt64(offsetof(TextureRecord, format))),
              type) {}

Term Image::fromRecord(Type* type, Value* offset) const {
  return {builder_, builder_.CreateLoad(type, builder_.CreatePtrAdd(record_, offset))};
}

Term Image::fromRecord(size_t offset) const { return fromRecord(builder_.getInt32Ty(), builder_.getInt64(offset)); }

Term Image::size(unsigned axis, Term level) const {
  if (axis >= axes()) return level.like(1);
  const Term whole = fromRecord(offsetof(TextureRecord, size) + axis * sizeof(uint32_t));
  return (level == 0).choose(whole, whole.shiftedOut(level & 31).max(1));
}

Term Image::slices() const { return fromRecord(offsetof(TextureRecord, slices)); }

Term Image::levels() const {
  return format_.hasMipmaps().is(0) ? format_.size().like(1) : fromRecord(offsetof(TextureRecord, levels));
}

Term Image::holds(const Texel& texel) const {
  // The null texture has no width.
  Term isInside =
      (texel.slice == 0 || texel.slice.isBelow(slices())) && (texel.level == 0 || texel.level.isBelow(levels()));
  for (unsigned axis = 0; axis < axes(); ++axis)
    isInside = isInside && texel.position[axis].isBelow(size(axis, texel.level));
  return isInside;
}

Value* Image::addressOf(const Texel& texel, std::optional<Term> isWanted) const {
  Type* offsetType = builder_.getIntNTy(facts_.isSmall ? 32 : 64);
  const auto wide = [&](Term narrow) { return narrow.convert(Instruction::ZExt, offsetType); };
  const Term level = format_.hasMipmaps().choose(texel.level, 0);
  const Term rowStride = (level == 0).choose(fromRecord(offsetof(TextureRecord, rowStride)), size(0, level));
  Term index = wide(texel.position[0]);
  if (axes() > 1) {
    const Term row = axes() == 3 ? texel.position[2].multiplyAdd(size(1, level), texel.position[1]) : texel.position[1];
    index = wide(row).multiplyAdd(wide(rowStride), index);
  }
  if (!texel.slice.is(0))
    index = wide(texel.slice)
                .multiplyAdd(fromRecord(offsetType, builder_.getInt64(offsetof(TextureRecord, sliceStride))), index);
  if (!level.is(0)) {
    const Term entry =
        (level & ir::maxTextureLevels).multiplyAdd(sizeof(uint32_t), offsetof(TextureRecord, levelOffsets));
    index = wide(fromRecord(builder_.getInt32Ty(), entry.value())).multiplyAdd(1, index);
  }
  if (isWanted) index = isWanted->choose(index, 0);
  Value* texels =
      facts_.texels
          ? facts_.texels
          : fromRecord(builder_.getPtrTy(ir::DeviceSpace), builder_.getInt64(offsetof(TextureRecord, texels))).value();
  Value* count = builder_.CreateSExt(index.value(), builder_.getInt64Ty());
  if (const auto* size = dyn_cast<ConstantInt>(format_.size().value()))
    return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), size->getZExtValue()), texels, count);
  return builder_.CreatePtrAdd(
      texels, builder_.CreateMul(count, builder_.CreateZExt(format_.size().value(), count->getType())));
}

// One access moves the whole texel, and no more.
Terms Image::forEachSize(function_ref<Terms(Type*)> access, unsigned size) const {
  constexpr unsigned largest = 16;
  Type* type = size <= 4 ? builder_.getIntNTy(8 * size)
                         : static_cast<Type*>(FixedVectorType::get(builder_.getInt32Ty(), size / 4));
  if (size == largest) return access(type);
  return branch(format_.size() == size, [&] { return access(type); }, [&] { return forEachSize(access, 2 * size); });
}

Terms Image::load(const Texel& texel, Term isInside) const {
  Terms zeros(4, isInside.integer(0));
  const bool loadsAlways = facts_.loadsAlways && format_.isKnown();
  Value* address = addressOf(texel, loadsAlways ? std::optional(isInside) : std::nullopt);
  const auto loadAs = [&](Type* type) {
    const Term loaded(builder_, builder_.CreateLoad(type, address));
    Terms words = zeros;
    if (const auto* vector = dyn_cast<FixedVectorType>(type))
      for (unsigned word = 0; word < vector->getNumElements(); ++word) words[word] = loaded[word];
    else
      words[0] = loaded.convert(Instruction::ZExt, builder_.getInt32Ty());
    return words;
  };
  if (loadsAlways) return Terms(map_range(forEachSize(loadAs), [&](Term word) { return isInside.choose(word, 0); }));
  return branch(isInside && (format_.size() != 0), [&] { return forEachSize(loadAs); }, [&] { return zeros; });
}

void Image::store(const Texel& texel, Term isInside, const Terms& words) const {
  Value* address = addressOf(texel);
  const auto storeAs = [&](Type* type) {
    const auto* vector = dyn_cast<FixedVectorType>(type);
    builder_.CreateStore(vector ? vectorOf(ArrayRef(words).take_front(vector->getNumElements()))
                                : builder_.CreateTrunc(words[0].value(), type),
                         address);
    return Terms();
  };
  branch(isInside, [&] { return forEachSize(storeAs); }, [] { return Terms(); });
}

Terms Image::colorAt(const Texel& texel, Term isInside, const Terms& border) const {
  Terms color = format_.componentsOf(format_.channelsOf(load(texel, isInside)));
  for (const auto [index, component] : enumerate(color)) {
    // Elsewhere, a texel of zeros has given the border already.
    const Term differs = (border[index] != 0 || format_.isExtended()) && format_.sourceOf(index) < ir::Source::Zero;
    component = (!isInside && differs).choose(border[index], component);
  }
  // The null texture's format would have the first channel four times.
  for (Term& component : color) component = (format_.size() != 0).choose(component, 0);
  return color;
}

} // namespace metalloid::passes
