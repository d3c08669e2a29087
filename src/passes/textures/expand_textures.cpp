#include "passes/textures/expand_textures.hpp"

#include "passes/branches.hpp"
#include "passes/primitives.hpp"
#include "passes/textures/sampling.hpp"
#include "passes/tidy.hpp"

using namespace llvm;

namespace metalloid::passes {
namespace {

using ir::ArgumentKind;
using ir::TexelUpdate;

AtomicRMWInst::BinOp operationOf(TexelUpdate update, bool isSigned) {
  switch (update) {
  case TexelUpdate::Add: return AtomicRMWInst::Add;
  case TexelUpdate::Subtract: return AtomicRMWInst::Sub;
  case TexelUpdate::And: return AtomicRMWInst::And;
  case TexelUpdate::Or: return AtomicRMWInst::Or;
  case TexelUpdate::Xor: return AtomicRMWInst::Xor;
  case TexelUpdate::Min:
  case TexelUpdate::Min64: return isSigned ? AtomicRMWInst::Min : AtomicRMWInst::UMin;
  case TexelUpdate::Max:
  case TexelUpdate::Max64: return isSigned ? AtomicRMWInst::Max : AtomicRMWInst::UMax;
  default: return AtomicRMWInst::Xchg;
  }
}

Image::Facts factsOf(Value* record, const PreparedKernel& kernel, const ir::Variant& variant,
                     const TextureStyle& style) {
  auto* parameter = dyn_cast<Argument>(record);
  if (!parameter || kernel.arguments[parameter->getArgNo()].kind != ArgumentKind::Texture) return {};
  const size_t texels = texelsOf(kernel, parameter->getArgNo());
  return {parameter->getParent()->getArg(texels), variant.settingOf(texels), variant.smallBuffers,
          style.loadsAlways && variant.isUnchanging(texels)};
}

class Expansion {
public:
  Expansion(IRBuilder<>& builder, CallInst& call, Image::Facts facts, const TextureStyle& style)
      : builder_(builder), call_(call), name_(call.getCalledFunction()->getName()), style_(style),
        type_(name_ == ir::intrinsic::textureQuery ? ir::ColorType::Uint
                                                   : ir::ColorType(constantOperand(call, ir::TypeOfColor))),
        image_(builder, call.getArgOperand(ir::TextureHandle),
               ir::TextureShape(constantOperand(call, ir::ShapeOfTexture)), type_, facts) {}

  Results run() {
    if (name_ == ir::intrinsic::textureQuery) return {query().value()};
    if (name_ == ir::intrinsic::textureSample)
      return {packed(sample(image_, request(), std::bind_front(&Expansion::filterInHardware, this)))};
    const Terms position = elements(ir::TexelPosition);
    const Texel texel{position, position[3], operand(ir::TexelLevel)};
    const Term isInside = image_.holds(texel);
    if (style_.hook)
      style_.hook(
          builder_, call_.getArgOperand(ir::TextureHandle), name_ != ir::intrinsic::textureRead, isInside.value(),
          {position[0].value(), position[1].value(), position[2].value(), texel.slice.value(), texel.level.value()});
    if (name_ == ir::intrinsic::textureRead)
      return {packed(image_.colorAt(texel, isInside, Terms(4, image_.format().number(0))))};
    if (name_ == ir::intrinsic::textureAtomic) return update(texel, isInside);
    Terms color = elements(ir::TexelValue);
    if (isReal(type_)) transform(color, color.begin(), std::mem_fn(&Term::asFloat));
    image_.store(texel, isInside, image_.format().texelOf(color));
    return {};
  }

private:
  Term operand(unsigned position) const { return {builder_, call_.getArgOperand(position)}; }

  Terms elements(unsigned position) const {
    const Term vector = operand(position);
    return {vector[0], vector[1], vector[2], vector[3]};
  }

  static Value* packed(Terms color) {
    transform(color, color.begin(), std::mem_fn(&Term::asInteger));
    return vectorOf(color);
  }

  Term query() const {
    const Term asked = operand(2), level = operand(3);
    return pick(
        asked, {image_.size(0, level), image_.size(1, level), image_.size(2, level), image_.slices(), image_.levels()});
  }

  Terms filterInHardware(uint64_t sampler, Term x, Term y) const {
    auto* texture = dyn_cast<Argument>(call_.getArgOperand(ir::TextureHandle));
    const bool isPlane = ir::TextureShape(constantOperand(call_, ir::ShapeOfTexture)) == ir::TextureShape::Plane;
    Value* filtered = style_.filter && texture && isPlane
                          ? style_.filter(builder_, texture->getArgNo(), sampler, x.value(), y.value())
                          : nullptr;
    Terms channels;
    for (unsigned channel = 0; filtered && channel < 4; ++channel)
      channels.emplace_back(builder_, builder_.CreateExtractValue(filtered, channel));
    return channels;
  }

  Sample request() const {
    return {operand(ir::SamplerWord),  elements(ir::SamplePosition), elements(ir::SampleOffset),
            operand(ir::SampleSlice),  operand(ir::SampleLevel),     elements(ir::SampleStepX),
            elements(ir::SampleStepY), operand(ir::SampleReference), operand(ir::SampleGives)};
  }

  Value* updateAt(Value* address, TexelUpdate kind, bool isWide) const {
    constexpr AtomicOrdering relaxed = AtomicOrdering::Monotonic;
    Value *value = call_.getArgOperand(ir::TexelValue), *expected = call_.getArgOperand(ir::TexelExpected);
    if (kind == TexelUpdate::Load) {
      LoadInst* load = builder_.CreateLoad(value->getType(), address);
      load->setAtomic(relaxed);
      return load;
    }
    if (kind == TexelUpdate::Store) {
      builder_.CreateStore(value, address)->setAtomic(relaxed);
      return value;
    }
    if (kind == TexelUpdate::CompareExchange)
      return builder_.CreateExtractValue(builder_.CreateAtomicCmpXchg(address, expected, value, {}, relaxed, relaxed),
                                         0);
    Value* whole = isWide ? builder_.CreateBitCast(vectorOf({operand(ir::TexelValue), operand(ir::TexelExpected)}),
                                                   builder_.getInt64Ty())
                          : value;
    Value* before =
        builder_.CreateAtomicRMW(operationOf(kind, type_ == ir::ColorType::Int), address, whole, {}, relaxed);
    return isWide ? value : before;
  }

  Results update(const Texel& texel, Term isInside) const {
    const auto kind = TexelUpdate(constantOperand(call_, ir::TexelOperation));
    const bool isWide = kind == TexelUpdate::Min64 || kind == TexelUpdate::Max64;
    return buildIf(builder_, (isInside && image_.format().size() == (isWide ? 8 : 4)).value(),
                   [&] { return Results{updateAt(image_.addressOf(texel), kind, isWide)}; });
  }

  IRBuilder<>& builder_;
  CallInst& call_;
  std::string_view name_;
  const TextureStyle& style_;
  ir::ColorType type_;
  Image image_;
};

void assumeSamplers(Function& function, const PreparedKernel& kernel, const ir::Variant& variant) {
  for (Argument& parameter : function.args()) {
    const uint64_t word = variant.settingOf(parameter.getArgNo());
    if (word == 0 || kernel.arguments[parameter.getArgNo()].kind != ArgumentKind::Sampler) continue;
    for (User* user : make_early_inc_range(parameter.users()))
      if (auto* load = dyn_cast<LoadInst>(user); load && load->getType()->isIntegerTy(64))
        replaceAndErase(*load, ConstantInt::get(load->getType(), word));
  }
}

} // namespace

bool knowsItsTextures(Function& function) {
  return all_of(callsOf(function, Op::Texture), [](const CallInst* call) {
    return isa<Argument, ConstantPointerNull>(call->getArgOperand(ir::TextureHandle));
  });
}

void expandTextures(Function& function, const PreparedKernel& kernel, const ir::Variant& variant,
                    const TextureStyle& style) {
  assumeSamplers(function, kernel, variant);
  const SmallVector<CallInst*> calls = callsOf(function, Op::Texture);
  // From the end, since each branch moves the rest of its block.
  for (CallInst* call : reverse(calls)) {
    IRBuilder<> builder(call);
    Value* record = call->getArgOperand(ir::TextureHandle);
    const Image::Facts facts = factsOf(record, kernel, variant, style);
    const Results results = buildIf(builder, facts.texels ? builder.getTrue() : builder.CreateIsNotNull(record),
                                    [&] { return Expansion(builder, *call, facts, style).run(); });
    if (!results.empty()) call->replaceAllUsesWith(results[0]);
    call->eraseFromParent();
  }
  if (!calls.empty()) tidy(function);
}

} // namespace metalloid::passes
