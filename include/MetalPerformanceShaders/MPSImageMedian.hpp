#pragma once

#include "MPSImageKernel.hpp"

namespace MPS {

// The median of each channel, over a square whose side is odd.
class METALLOID_API ImageMedian : public NS::Copying<ImageMedian, UnaryImageKernel> {
public:
  static NS::UInteger minKernelDiameter();
  static NS::UInteger maxKernelDiameter();
  static ImageMedian* alloc();
  // @selector(initWithDevice:kernelDiameter:)
  ImageMedian* init(MTL::Device* device, NS::UInteger diameter);

  NS::UInteger kernelDiameter() const;
};

} // namespace MPS
