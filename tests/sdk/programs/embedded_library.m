// Adds two numbers with a kernel from a section of the program. It counts references by hand.
#import <Metal/Metal.h>
#include <mach-o/getsect.h>
#include <mach-o/ldsyms.h>

int main(void) {
  @autoreleasepool {
    unsigned long size = 0;
    const uint8_t* bytes = getsectiondata(&_mh_execute_header, "addseg", "addsect", &size);
    dispatch_data_t data =
        dispatch_data_create(bytes, size, dispatch_get_main_queue(), DISPATCH_DATA_DESTRUCTOR_DEFAULT);

    NSError* error = nil;
    id<MTLDevice> device = [MTLCreateSystemDefaultDevice() autorelease];
    id<MTLLibrary> library = [[device newLibraryWithData:data error:&error] autorelease];
    dispatch_release(data);
    id<MTLFunction> add = [[library newFunctionWithName:@"add"] autorelease];
    id<MTLComputePipelineState> pipeline = [[device newComputePipelineStateWithFunction:add error:&error] autorelease];
    if (!pipeline) return NSLog(@"%@", error), 1;

    const float terms[] = {11, 22};
    id<MTLBuffer> sum = [[device newBufferWithLength:sizeof(float) options:MTLResourceStorageModeShared] autorelease];
    id<MTLCommandBuffer> commands = [[[device newCommandQueue] autorelease] commandBuffer];
    id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder setComputePipelineState:pipeline];
    [encoder setBytes:terms length:sizeof terms atIndex:0];
    [encoder setBuffer:sum offset:0 atIndex:1];
    [encoder dispatchThreadgroups:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
    [encoder endEncoding];
    [commands commit];
    [commands waitUntilCompleted];
    printf("%g\n", *(const float*)sum.contents);
  }
}
