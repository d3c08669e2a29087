#include "metal/textures/sampler.hpp"

#include "foundation/probe.hpp"

#include <cfloat>
#include <cmath>

namespace metalloid::runtime {

template <> struct State<MTL::SamplerDescriptor> : Copyable<MTL::SamplerDescriptor> {
  Ref<NS::String> label;
  MTL::SamplerMinMagFilter minFilter{}, magFilter{};
  MTL::SamplerMipFilter mipFilter{};
  MTL::SamplerAddressMode sAddressMode{}, tAddressMode{}, rAddressMode{};
  MTL::SamplerBorderColor borderColor{};
  MTL::CompareFunction compareFunction{};
  MTL::SamplerReductionMode reductionMode{};
  float lodBias = 0, lodMinClamp = 0, lodMaxClamp = FLT_MAX;
  NS::UInteger maxAnisotropy = 1;
  bool normalizedCoordinates = true, lodAverage = false, supportArgumentBuffers = false;
};

namespace {

NS::UInteger upTo(NS::UInteger last, NS::UInteger value, const char* what) {
  if (value > last) fail("{} is not a valid {}", value, what);
  return value;
}

ir::AddressMode addressModeOf(MTL::SamplerAddressMode mode) {
  using enum ir::AddressMode;
  constexpr std::array modes{ClampToEdge, MirrorClampToEdge, Repeat, MirroredRepeat, ClampToZero, ClampToBorder};
  return modes[upTo(modes.size() - 1, mode, "address mode")];
}

bool isLinear(MTL::SamplerMinMagFilter filter) { return upTo(MTL::SamplerMinMagFilterLinear, filter, "filter") != 0; }

bool suitsPixels(const ir::SamplerSettings& settings) {
  const auto clamps = [](ir::AddressMode mode) {
    using enum ir::AddressMode;
    return mode == ClampToEdge || mode == ClampToZero || mode == ClampToBorder;
  };
  return clamps(settings.address[0]) && clamps(settings.address[1]) && settings.mipFilter == ir::MipFilter::None &&
         settings.minifiesLinearly == settings.magnifiesLinearly;
}

ir::SamplerSettings settingsOf(const State<MTL::SamplerDescriptor>& wanted) {
  constexpr NS::UInteger mostSamples = 16;
  if (wanted.maxAnisotropy == 0 || wanted.maxAnisotropy > mostSamples)
    explainOnce("newSamplerState", fmt::format("Metal needs maxAnisotropy to be from 1 to {}", mostSamples));
  const ir::SamplerSettings settings{
      .address = {addressModeOf(wanted.sAddressMode), addressModeOf(wanted.tAddressMode),
                  addressModeOf(wanted.rAddressMode)},
      .border = ir::BorderColor(upTo(MTL::SamplerBorderColorOpaqueWhite, wanted.borderColor, "border color")),
      .isInPixels = !wanted.normalizedCoordinates,
      .magnifiesLinearly = isLinear(wanted.magFilter),
      .minifiesLinearly = isLinear(wanted.minFilter),
      .mipFilter = ir::MipFilter(upTo(MTL::SamplerMipFilterLinear, wanted.mipFilter, "mip filter")),
      .comparison = ir::Comparison(upTo(MTL::CompareFunctionAlways, wanted.compareFunction, "compare function")),
      .reduction = ir::FilterReduction(upTo(MTL::SamplerReductionModeMaximum, wanted.reductionMode, "reduction mode")),
      .bias = wanted.lodBias};
  if (settings.isInPixels && !suitsPixels(settings))
    explainOnce("newSamplerState", "without normalized coordinates, Metal needs address modes that clamp, no mip "
                                   "filter, and the same min and mag filter");
  return withLevels(settings, wanted.lodMinClamp, wanted.lodMaxClamp);
}

} // namespace

ir::SamplerSettings withLevels(ir::SamplerSettings settings, float lowest, float highest) {
  if (!(lowest <= highest)) explainOnce("a sampler", "Metal needs lodMinClamp to be at most lodMaxClamp");
  settings.maxLevel = std::fmax(highest, 0.0F);
  settings.minLevel = std::fmin(std::fmax(lowest, 0.0F), settings.maxLevel);
  return settings;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::SamplerDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::SamplerDescriptor, NS::String, label, setLabel, copied)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerMinMagFilter, minFilter, setMinFilter)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerMinMagFilter, magFilter, setMagFilter)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerMipFilter, mipFilter, setMipFilter)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerAddressMode, sAddressMode, setSAddressMode)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerAddressMode, tAddressMode, setTAddressMode)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerAddressMode, rAddressMode, setRAddressMode)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerBorderColor, borderColor, setBorderColor)
METALLOID_PROPERTY(MTL::SamplerDescriptor, bool, normalizedCoordinates, setNormalizedCoordinates)
METALLOID_PROPERTY(MTL::SamplerDescriptor, float, lodMinClamp, setLodMinClamp)
METALLOID_PROPERTY(MTL::SamplerDescriptor, float, lodMaxClamp, setLodMaxClamp)
METALLOID_PROPERTY(MTL::SamplerDescriptor, float, lodBias, setLodBias)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::SamplerReductionMode, reductionMode, setReductionMode)
METALLOID_PROPERTY(MTL::SamplerDescriptor, MTL::CompareFunction, compareFunction, setCompareFunction)
METALLOID_PROPERTY(MTL::SamplerDescriptor, NS::UInteger, maxAnisotropy, setMaxAnisotropy)
METALLOID_PROPERTY(MTL::SamplerDescriptor, bool, lodAverage, setLodAverage)
METALLOID_PROPERTY(MTL::SamplerDescriptor, bool, supportArgumentBuffers, setSupportArgumentBuffers)

MTL::SamplerState* MTL::Device::newSamplerState(const SamplerDescriptor* descriptor) {
  return with(this, [&](auto&) {
    auto sampler = make<SamplerState>(this, settingsOf(required(descriptor, "descriptor")));
    stateOf(sampler).setLabel(descriptor->label());
    return owned(std::move(sampler));
  });
}

METALLOID_GETTER(MTL::SamplerState, MTL::Device*, device, self.device)
METALLOID_GETTER(MTL::SamplerState, NS::String*, label, autoreleased(self.label()))
METALLOID_GETTER(MTL::SamplerState, MTL::ResourceID, gpuResourceID, {self.settings.word()})
