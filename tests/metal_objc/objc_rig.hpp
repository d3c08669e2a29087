// The rig's objects as Objective-C sees them.
#pragma once

#include "rig.hpp"

#import <Metal/Metal.h>

namespace metalloid::test {

// Empty for nil.
inline std::string text(NSString* string) { return string ? string.UTF8String : ""; }

template <class T> std::vector<T> contentsOf(id<MTLBuffer> buffer) { return read<T>((__bridge MTL::Buffer*)buffer); }

// `scale` multiplies buffer 0 by the float in buffer 1.
extern NSString* const scaleSource;

// What these methods return is autoreleased. A step that fails throws, which fails the test.
class ObjCRig : public Rig {
public:
  id<MTLLibrary> compile(NSString* source);
  id<MTLComputePipelineState> pipelineOf(NSString* source, NSString* name = @"k");
  id<MTLBuffer> floats(const std::vector<float>& values);

  // Encodes, commits and waits. The command buffer may have ended in an error.
  id<MTLCommandBuffer> compute(void (^encode)(id<MTLComputeCommandEncoder> encoder));

  // Binds all that `scale` needs to double `values`.
  void prepareDoubling(id<MTLComputeCommandEncoder> encoder, id<MTLBuffer> values);

  __unsafe_unretained const id<MTLDevice> gpu = (__bridge id<MTLDevice>)device;
  __unsafe_unretained const id<MTLCommandQueue> commandQueue = (__bridge id<MTLCommandQueue>)queue;
};

} // namespace metalloid::test
