// Usage: triad ELEMENTS TIMES
// Runs a bandwidth kernel on private buffers, times it by the device's clock, and checks it on the device.
#import <Metal/Metal.h>

static NSString* const source =
    @"#include <metal_stdlib>\n"
     "#define KERNEL(name) kernel void name(device float* a, device float* b, device metal::atomic_uint* wrong, \\\n"
     "                                      uint i [[thread_position_in_grid]])\n"
     "KERNEL(fill) { b[i] = i; }\n"
     "KERNEL(triad) { a[i] = b[i] + 3 * b[i]; }\n"
     "KERNEL(check) { if (a[i] != 4 * i) atomic_fetch_add_explicit(wrong, 1, metal::memory_order_relaxed); }\n";

int main(int count, char** arguments) {
  if (count != 3) return 2;
  const NSUInteger elements = @(arguments[1]).integerValue, times = @(arguments[2]).integerValue;

  id<MTLDevice> device = MTLCreateSystemDefaultDevice();
  MTLCompileOptions* options = [MTLCompileOptions new];
  options.mathMode = MTLMathModeSafe;
  NSError* error = nil;
  id<MTLLibrary> library = [device newLibraryWithSource:source options:options error:&error];
  if (!library) return NSLog(@"%@", error.localizedDescription), 1;

  NSArray<id<MTLBuffer>>* buffers = @[
    [device newBufferWithLength:elements * sizeof(float) options:MTLResourceStorageModePrivate],
    [device newBufferWithLength:elements * sizeof(float) options:MTLResourceStorageModePrivate],
    [device newBufferWithLength:sizeof(uint32_t) options:MTLResourceStorageModeShared]
  ];
  id<MTLCommandQueue> queue = [device newCommandQueue];
  double (^secondsOf)(NSString*) = ^(NSString* kernel) {
    id<MTLFunction> function = [library newFunctionWithName:kernel];
    id<MTLCommandBuffer> run = [queue commandBuffer];
    id<MTLComputeCommandEncoder> pass = [run computeCommandEncoder];
    [pass setComputePipelineState:[device newComputePipelineStateWithFunction:function error:nil]];
    for (NSUInteger index = 0; index < buffers.count; ++index) [pass setBuffer:buffers[index] offset:0 atIndex:index];
    [pass dispatchThreads:MTLSizeMake(elements, 1, 1) threadsPerThreadgroup:MTLSizeMake(256, 1, 1)];
    [pass endEncoding];
    [run commit];
    [run waitUntilCompleted];
    return run.GPUEndTime - run.GPUStartTime;
  };

  secondsOf(@"fill");
  int timed = 0;
  for (NSUInteger time = 0; time < times; ++time) timed += secondsOf(@"triad") > 0;
  if (secondsOf(@"check") <= 0) return 1;
  printf("%d timed runs, %u wrong of %lu\n", timed, *(const uint32_t*)buffers.lastObject.contents, elements);
}
