// Buffers, heaps, argument buffers and matrices.
#include "objc_rig.hpp"

#import <MetalPerformanceShaders/MetalPerformanceShaders.h>

@interface WeightedKernel : MPSKernel
@property NSArray<NSNumber*>* weights;
@end

@implementation WeightedKernel
@end

namespace metalloid::test {
namespace {

using ObjCResources = ObjCRig;

TEST_F(ObjCResources, ATensorSharesItsBuffersBytes) {
  const NSInteger sizes[] = {2, 2}, steps[] = {1, 3}, zeros[MTL_TENSOR_MAX_RANK] = {};
  MTLTensorDescriptor* const descriptor = [MTLTensorDescriptor new];
  descriptor.dimensions = [[MTLTensorExtents alloc] initWithRank:2 values:sizes];
  descriptor.strides = [[MTLTensorExtents alloc] initWithRank:2 values:steps];
  const id<MTLBuffer> bytes = [gpu newBufferWithLength:32 options:MTLResourceStorageModeShared];
  const id<MTLTensor> tensor = [bytes newTensorWithDescriptor:descriptor offset:4 error:nil];
  const float values[] = {1, 2, 0, 3, 4};
  [tensor replaceSliceOrigin:[[MTLTensorExtents alloc] initWithRank:2 values:zeros]
             sliceDimensions:tensor.dimensions
                   withBytes:values
                     strides:tensor.strides];
  EXPECT_EQ(static_cast<float*>(bytes.contents)[5], 4);
  EXPECT_TRUE(tensor.buffer == bytes && tensor.dataType == MTLTensorDataTypeFloat32);
  EXPECT_FALSE([tensor conformsToProtocol:@protocol(MTLBuffer)]);
}

TEST_F(ObjCResources, TheDeallocatorIsCalledOnceTheBufferIsGone) {
  constexpr NSUInteger size = 16384;
  void* const memory = std::aligned_alloc(size, size);
  __block NSUInteger freed = 0;
  @autoreleasepool {
    NS_VALID_UNTIL_END_OF_SCOPE const id<MTLBuffer> wrapped =
        [gpu newBufferWithBytesNoCopy:memory
                               length:size
                              options:MTLResourceStorageModeShared
                          deallocator:^(void* pointer, NSUInteger length) {
                            freed += pointer == memory ? length : 1;
                          }];
    EXPECT_EQ(wrapped.contents, memory);
    EXPECT_EQ(freed, 0U);
  }
  EXPECT_EQ(freed, size);
  EXPECT_EQ([gpu newBufferWithBytesNoCopy:memory length:size options:0 deallocator:nil].length, size);
  std::free(memory);
}

TEST_F(ObjCResources, ALabelIsACopy) {
  const id<MTLBuffer> values = floats({1});
  NSMutableString* const label = [NSMutableString stringWithString:@"naïve"];
  values.label = label;
  [label appendString:@" no more"];
  EXPECT_EQ(text(values.label), "naïve");
  values.label = nil;
  EXPECT_TRUE(values.label == nil);
}

TEST_F(ObjCResources, AHeapPlacesBuffers) {
  const MTLSizeAndAlign room = [gpu heapBufferSizeAndAlignWithLength:1000 options:MTLResourceStorageModePrivate];
  EXPECT_GE(room.size, 1000U);
  MTLHeapDescriptor* const descriptor = [MTLHeapDescriptor new];
  descriptor.type = MTLHeapTypePlacement;
  descriptor.size = 8 * room.align + room.size;
  const id<MTLHeap> heap = [gpu newHeapWithDescriptor:descriptor];
  const id<MTLBuffer> placed = [heap newBufferWithLength:1000 options:heap.resourceOptions offset:2 * room.align];
  EXPECT_TRUE(placed.heap == heap);
  EXPECT_EQ(placed.heapOffset, 2 * room.align);
  EXPECT_EQ((placed.resourceOptions & MTLResourceStorageModeMask) >> MTLResourceStorageModeShift, placed.storageMode);
}

TEST_F(ObjCResources, AnArgumentBufferReachesWhatAResidencySetHolds) {
  NSString* const source = @"struct Table { device float* values; float step; };"
                            "kernel void k(constant Table& table) { table.values[1] += table.step; }";
  const id<MTLBuffer> values = floats({1, 2});
  MTLAutoreleasedArgument described = nil;
  const id<MTLArgumentEncoder> writer =
      [[compile(source) newFunctionWithName:@"k"] newArgumentEncoderWithBufferIndex:0 reflection:&described];
  EXPECT_TRUE(described.active);
  const id<MTLBuffer> table = [gpu newBufferWithLength:writer.encodedLength options:0];
  [writer setArgumentBuffer:table offset:0];
  [writer setBuffer:values offset:0 atIndex:0];
  *static_cast<float*>([writer constantDataAtIndex:1]) = 0.5;

  const id<MTLResidencySet> set = [gpu newResidencySetWithDescriptor:[MTLResidencySetDescriptor new] error:nil];
  [set addAllocation:values];
  [set commit];
  EXPECT_TRUE([set.allAllocations isEqual:@[ values ]]);
  [commandQueue addResidencySet:set];
  compute(^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:pipelineOf(source)];
    [encoder setBuffer:table offset:0 atIndex:0];
    [encoder dispatchThreads:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
  });
  EXPECT_TRUE(same(contentsOf<float>(values), {1, 2.5}));
}

TEST_F(ObjCResources, MatricesAndVectorsMultiply) {
  ASSERT_TRUE(MPSSupportsMTLDevice(gpu));
  const auto matrix = [&](NSUInteger rows, NSUInteger columns, const std::vector<float>& values) {
    const NSUInteger rowBytes = columns * MPSSizeofMPSDataType(MPSDataTypeFloat32);
    return [[MPSMatrix alloc] initWithBuffer:floats(values)
                                  descriptor:[MPSMatrixDescriptor matrixDescriptorWithRows:rows
                                                                                   columns:columns
                                                                                  rowBytes:rowBytes
                                                                                  dataType:MPSDataTypeFloat32]];
  };
  const auto vector = [&](const std::vector<float>& values) {
    return [[MPSVector alloc] initWithBuffer:floats(values)
                                  descriptor:[MPSVectorDescriptor vectorDescriptorWithLength:values.size()
                                                                                    dataType:MPSDataTypeFloat32]];
  };
  MPSMatrix *left = matrix(2, 3, {1, 2, 3, 4, 5, 6}), *right = matrix(2, 3, {9, 9, 9, 1, 0, 2});
  MPSMatrix* const product = matrix(2, 1, {100, 200});
  MPSVector* const image = vector({0, 0});

  MPSMatrixMultiplication* const multiplication = [[MPSMatrixMultiplication alloc] initWithDevice:gpu
                                                                                    transposeLeft:NO
                                                                                   transposeRight:YES
                                                                                       resultRows:2
                                                                                    resultColumns:1
                                                                                  interiorColumns:3
                                                                                            alpha:2
                                                                                             beta:0.5];
  multiplication.rightMatrixOrigin = MTLOriginMake(1, 0, 0);
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  [[multiplication copy] encodeToCommandBuffer:commands leftMatrix:left rightMatrix:right resultMatrix:product];
  [[[MPSMatrixVectorMultiplication alloc] initWithDevice:gpu rows:2 columns:3] encodeToCommandBuffer:commands
                                                                                         inputMatrix:left
                                                                                         inputVector:vector({1, 1, 1})
                                                                                        resultVector:image];
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_TRUE(same(contentsOf<float>(product.data), {64, 132}));
  EXPECT_TRUE(same(contentsOf<float>(image.data), {6, 15}));
}

TEST_F(ObjCResources, AKernelsSubclassHasRoomForItsOwnVariables) {
  WeightedKernel* const kernel = [[WeightedKernel alloc] initWithDevice:gpu];
  kernel.weights = @[ @1, @2 ];
  kernel.label = @"first";
  WeightedKernel* const copy = [kernel copy];
  copy.weights = @[ @3 ];
  EXPECT_TRUE(copy.device == gpu && [copy.label isEqual:@"first"]);
  EXPECT_EQ(kernel.weights.count, 2U);
  EXPECT_TRUE([[MPSMatrixBinaryKernel alloc] initWithDevice:gpu].device == gpu);
}

} // namespace
} // namespace metalloid::test
