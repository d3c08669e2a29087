// A whole program's work in Objective-C with no C++, through the headers that programs import one by one.
#import <Metal/MTLBuffer.h>
#import <Metal/MTLCommandQueue.h>
#import <Metal/MTLComputeCommandEncoder.h>
#import <Metal/MTLDevice.h>
#import <MetalKit/MetalKit.h>
#import <MetalPerformanceShaders/MPSMatrix.h>

// The sum of the squares of 0 to count - 1, or -1.
int sumOfSquares(int count) {
  NSString* source = @"kernel void squares(device int* out, uint i [[thread_position_in_grid]]) { out[i] = i * i; }";
  id<NSObject> observer = nil;
  id<MTLDevice> device = MTLCopyAllDevicesWithObserver(&observer, ^(id<MTLDevice> added, NSString* name) {
                           NSLog(@"%@: %@", name, added);
                         }).firstObject;
  MTLRemoveDeviceObserver(observer);

  NSError* error = nil;
  id<MTLLibrary> library = [device newLibraryWithSource:source options:nil error:&error];
  id<MTLComputePipelineState> pipeline =
      [device newComputePipelineStateWithFunction:[library newFunctionWithName:@"squares"] error:&error];
  id<MTLBuffer> squares = [device newBufferWithLength:count * sizeof(int)
                                              options:MTLStorageModeShared << MTLResourceStorageModeShift];

  const CFTimeInterval start = CACurrentMediaTime();
  id<MTLCommandBuffer> commands = [[device newCommandQueue] commandBuffer];
  id<MTLComputeCommandEncoder> encoder = commands.computeCommandEncoder;
  [encoder setComputePipelineState:pipeline];
  [encoder setBuffer:squares offset:0 atIndex:0];
  [encoder dispatchThreads:MTLSizeMake(count, 1, 1)
      threadsPerThreadgroup:(MTLSize){pipeline.threadExecutionWidth, 1, 1}];
  [encoder endEncoding];
  [commands commit];
  [commands waitUntilCompleted];
  if (!observer || commands.status != MTLCommandBufferStatusCompleted || commands.kernelStartTime < start) return -1;

  int sum = 0;
  for (int i = 0; i < count; ++i) sum += ((const int*)squares.contents)[i];
  return sum;
}
