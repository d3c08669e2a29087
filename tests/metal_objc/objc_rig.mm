#include "objc_rig.hpp"

namespace metalloid::test {

NSString* const scaleSource =
    @"kernel void scale(device float* values, constant float& factor, uint i [[thread_position_in_grid]]) {"
     "  values[i] *= factor;"
     "}";

id<MTLLibrary> ObjCRig::compile(NSString* source) { return (__bridge id)library(prelude + text(source)); }

id<MTLComputePipelineState> ObjCRig::pipelineOf(NSString* source, NSString* name) {
  return (__bridge id)pipeline(library(prelude + text(source)), text(name));
}

id<MTLBuffer> ObjCRig::floats(const std::vector<float>& values) { return (__bridge id)buffer(values); }

id<MTLCommandBuffer> ObjCRig::compute(void (^encode)(id<MTLComputeCommandEncoder>)) {
  return (__bridge id)submit([&](MTL::ComputeCommandEncoder* encoder) { encode((__bridge id)encoder); });
}

void ObjCRig::prepareDoubling(id<MTLComputeCommandEncoder> encoder, id<MTLBuffer> values) {
  const float factor = 2;
  [encoder setComputePipelineState:pipelineOf(scaleSource, @"scale")];
  [encoder setBuffer:values offset:0 atIndex:0];
  [encoder setBytes:&factor length:sizeof factor atIndex:1];
}

} // namespace metalloid::test
