#include "objc_rig.hpp"

#import <MetalPerformanceShaders/MetalPerformanceShaders.h>

namespace metalloid::test {
namespace {

using Floats = std::vector<float>;

struct ObjCTextures : ObjCRig {
  id<MTLTexture> row(const Floats& values) const {
    auto* descriptor = [MTLTextureDescriptor texture2DDescriptorWithPixelFormat:MTLPixelFormatR32Float
                                                                          width:values.size()
                                                                         height:1
                                                                      mipmapped:NO];
    descriptor.usage = MTLTextureUsageShaderRead | MTLTextureUsageShaderWrite;
    descriptor.swizzle = MTLTextureSwizzleChannelsDefault;
    const id<MTLTexture> image = [gpu newTextureWithDescriptor:descriptor];
    [image replaceRegion:MTLRegionMake2D(0, 0, values.size(), 1)
             mipmapLevel:0
               withBytes:values.data()
             bytesPerRow:4 * values.size()];
    return image;
  }

  static Floats valuesOf(id<MTLTexture> image) {
    Floats values(image.width);
    [image getBytes:values.data()
        bytesPerRow:4 * values.size()
         fromRegion:MTLRegionMake2D(0, 0, image.width, 1)
        mipmapLevel:0];
    return values;
  }
};

TEST_F(ObjCTextures, AKernelSamplesAView) {
  const id<MTLComputePipelineState> state = pipelineOf(
      @"#include <metal_stdlib>\nusing namespace metal;"
       "kernel void k(texture2d<float> t, sampler s, device float4& out) { out = t.sample(s, float2(1, 0)); }");
  const MTLTextureSwizzleChannels swizzle = MTLTextureSwizzleChannelsMake(MTLTextureSwizzleOne, MTLTextureSwizzleRed,
                                                                          MTLTextureSwizzleZero, MTLTextureSwizzleRed);
  const id<MTLTexture> view = [row({2, 4}) newTextureViewWithPixelFormat:MTLPixelFormatR32Float
                                                             textureType:MTLTextureType2D
                                                                  levels:NSMakeRange(0, 1)
                                                                  slices:NSMakeRange(0, 1)
                                                                 swizzle:swizzle];
  MTLSamplerDescriptor* const sampler = [MTLSamplerDescriptor new];
  sampler.normalizedCoordinates = NO;
  sampler.minFilter = sampler.magFilter = MTLSamplerMinMagFilterLinear;
  const id<MTLBuffer> out = floats({9, 9, 9, 9});
  compute(^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:state];
    [encoder setTexture:view atIndex:0];
    [encoder setSamplerState:[gpu newSamplerStateWithDescriptor:sampler] lodMinClamp:0 lodMaxClamp:1 atIndex:0];
    [encoder setBuffer:out offset:0 atIndex:0];
    [encoder dispatchThreads:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
  });
  EXPECT_EQ(contentsOf<float>(out), (Floats{1, 3, 0, 3}));
}

TEST_F(ObjCTextures, AFilterTakesOverTheAllocatorsTexture) {
  MPSImageBilinearScale* const scale = [[MPSImageBilinearScale alloc] initWithDevice:gpu];
  scale.edgeMode = MPSImageEdgeModeClamp;
  scale.clipRect = MPSRectNoClip;
  const MPSCopyAllocator allocator =
      ^id<MTLTexture> NS_RETURNS_RETAINED(MPSKernel*, id<MTLCommandBuffer>, id<MTLTexture>) {
    return row({0, 0});
  };
  __weak id<MTLTexture> before, after;
  @autoreleasepool {
    id<MTLTexture> image = row({1, 3, 5, 9});
    before = image;
    const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
    EXPECT_TRUE([[scale copy] encodeToCommandBuffer:commands inPlaceTexture:&image fallbackCopyAllocator:allocator]);
    finish((__bridge MTL::CommandBuffer*)commands);
    EXPECT_EQ(valuesOf(image), (Floats{2, 7}));
    after = image;
  }
  EXPECT_EQ(before, nil);
  EXPECT_EQ(after, nil);
}

TEST_F(ObjCTextures, AHistogramTakesVectors) {
  const MPSImageHistogramInfo info{256, NO, {0, 0, 0, 0}, {256, 1, 1, 1}};
  MPSImageHistogram* const histogram = [[MPSImageHistogram alloc] initWithDevice:gpu histogramInfo:&info];
  histogram.minPixelThresholdValue = simd_make_float4(2, 3, 4, 5);
  EXPECT_EQ(histogram.minPixelThresholdValue.w, 5);
  EXPECT_EQ(histogram.histogramInfo.maxPixelValue.x, 256);
  const id<MTLBuffer> counts = [gpu newBufferWithLength:[histogram histogramSizeForSourceFormat:MTLPixelFormatR32Float]
                                                options:0];
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  [histogram encodeToCommandBuffer:commands sourceTexture:row({1, 7, 7}) histogram:counts histogramOffset:0];
  finish((__bridge MTL::CommandBuffer*)commands);
  std::vector<uint32_t> want(256);
  want[7] = 2;
  EXPECT_EQ(contentsOf<uint32_t>(counts), want);
}

} // namespace
} // namespace metalloid::test
