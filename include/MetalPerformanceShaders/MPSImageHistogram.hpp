#pragma once

#include "../simd/vector_types.h"
#include "MPSImageKernel.hpp"

namespace MPS {

// The entries divide the span between the two values evenly. What lies outside counts for the nearest.
struct ImageHistogramInfo {
  NS::UInteger numberOfHistogramEntries;
  bool histogramForAlpha;
  vector_float4 minPixelValue;
  vector_float4 maxPixelValue;
};

// Writes a uint32_t for each entry, first for red, and then for each further channel that the source has.
class METALLOID_API ImageHistogram : public NS::Copying<ImageHistogram, Kernel> {
public:
  static ImageHistogram* alloc();
  // @selector(initWithDevice:histogramInfo:)
  ImageHistogram* init(MTL::Device* device, const ImageHistogramInfo* info);

  ImageHistogramInfo histogramInfo() const;
  MTL::Region clipRectSource() const;
  void setClipRectSource(MTL::Region region);
  bool zeroHistogram() const; // else the counts are added to what the buffer holds
  void setZeroHistogram(bool zeroes);

  // A value below it is not counted.
  vector_float4 minPixelThresholdValue() const {
    vector_float4 value{};
    getThreshold(&value);
    return value;
  }
  void setMinPixelThresholdValue(vector_float4 value) { setThreshold(&value); }

  // In bytes. @selector(histogramSizeForSourceFormat:)
  std::size_t histogramSizeForSourceFormat(MTL::PixelFormat format);

  // @selector(encodeToCommandBuffer:sourceTexture:histogram:histogramOffset:)
  void encodeToCommandBuffer(MTL::CommandBuffer* commandBuffer, const MTL::Texture* source,
                             const MTL::Buffer* histogram, NS::UInteger histogramOffset);

private:
  // GCC and Clang have different types for a vector, and pass them differently.
  void getThreshold(void* value) const;
  void setThreshold(const void* value);
};

} // namespace MPS
