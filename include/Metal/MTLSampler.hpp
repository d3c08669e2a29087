// How a kernel samples a texture.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

enum SamplerMinMagFilter : NS::UInteger { SamplerMinMagFilterNearest = 0, SamplerMinMagFilterLinear = 1 };

enum SamplerMipFilter : NS::UInteger {
  SamplerMipFilterNotMipmapped = 0,
  SamplerMipFilterNearest = 1,
  SamplerMipFilterLinear = 2,
};

enum SamplerAddressMode : NS::UInteger {
  SamplerAddressModeClampToEdge = 0,
  SamplerAddressModeMirrorClampToEdge = 1,
  SamplerAddressModeRepeat = 2,
  SamplerAddressModeMirrorRepeat = 3,
  SamplerAddressModeClampToZero = 4,
  SamplerAddressModeClampToBorderColor = 5,
};

enum SamplerBorderColor : NS::UInteger {
  SamplerBorderColorTransparentBlack = 0,
  SamplerBorderColorOpaqueBlack = 1,
  SamplerBorderColorOpaqueWhite = 2,
};

enum SamplerReductionMode : NS::UInteger {
  SamplerReductionModeWeightedAverage = 0,
  SamplerReductionModeMinimum = 1,
  SamplerReductionModeMaximum = 2,
};

enum CompareFunction : NS::UInteger {
  CompareFunctionNever = 0,
  CompareFunctionLess = 1,
  CompareFunctionEqual = 2,
  CompareFunctionLessEqual = 3,
  CompareFunctionGreater = 4,
  CompareFunctionNotEqual = 5,
  CompareFunctionGreaterEqual = 6,
  CompareFunctionAlways = 7,
};

// At first the coordinates are normalized, any level may be used, and each enumeration has the value 0.
class METALLOID_API SamplerDescriptor : public NS::Copying<SamplerDescriptor> {
public:
  static SamplerDescriptor* alloc();
  SamplerDescriptor* init();

  NS::String* label() const;
  void setLabel(const NS::String* label);

  SamplerMinMagFilter minFilter() const;
  void setMinFilter(SamplerMinMagFilter filter);
  SamplerMinMagFilter magFilter() const;
  void setMagFilter(SamplerMinMagFilter filter);
  SamplerMipFilter mipFilter() const;
  void setMipFilter(SamplerMipFilter filter);
  SamplerAddressMode sAddressMode() const;
  void setSAddressMode(SamplerAddressMode mode);
  SamplerAddressMode tAddressMode() const;
  void setTAddressMode(SamplerAddressMode mode);
  SamplerAddressMode rAddressMode() const;
  void setRAddressMode(SamplerAddressMode mode);
  SamplerBorderColor borderColor() const;
  void setBorderColor(SamplerBorderColor color);
  bool normalizedCoordinates() const;
  void setNormalizedCoordinates(bool areNormalized);
  float lodMinClamp() const;
  void setLodMinClamp(float level);
  float lodMaxClamp() const;
  void setLodMaxClamp(float level);
  float lodBias() const;
  void setLodBias(float levels);
  SamplerReductionMode reductionMode() const;
  void setReductionMode(SamplerReductionMode mode);
  CompareFunction compareFunction() const;
  void setCompareFunction(CompareFunction function);

  // These are only remembered.
  NS::UInteger maxAnisotropy() const;
  void setMaxAnisotropy(NS::UInteger samples);
  bool lodAverage() const;
  void setLodAverage(bool averages);
  bool supportArgumentBuffers() const;
  void setSupportArgumentBuffers(bool supports);
};

class METALLOID_API SamplerState : public NS::Referencing<SamplerState> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  ResourceID gpuResourceID() const; // what a sampler in an argument buffer holds
};

} // namespace MTL
