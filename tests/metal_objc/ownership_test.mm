// Who owns what a method returns, as a program without ARC counts it.
#include "objc_rig.hpp"

namespace metalloid::test {
namespace {

using ObjCOwnership = ObjCRig;

TEST_F(ObjCOwnership, TheCallerOwnsWhatIsNewOrACopy) {
  MTLCompileOptions* const options = [[MTLCompileOptions alloc] init];
  id objects[4];
  @autoreleasepool {
    objects[0] = [gpu newBufferWithLength:4 options:0];
    objects[1] = [MTLHeapDescriptor new];
    objects[2] = [options copy];
    objects[3] = MTLCopyAllDevices();
  }
  for (const id object : objects) {
    EXPECT_EQ([object retainCount], 1U);
    [object release];
  }
  [options release];
}

TEST_F(ObjCOwnership, ThePoolOwnsTheRest) {
  id objects[3];
  @autoreleasepool {
    NSError* error = nil;
    [gpu newLibraryWithSource:@"wrong" options:nil error:&error];
    objects[0] = [error retain];
    objects[1] = [[commandQueue commandBuffer] retain];
    objects[2] = [[MTLArgumentDescriptor argumentDescriptor] retain];
    for (const id object : objects) EXPECT_EQ([object retainCount], 2U);
  }
  for (const id object : objects) {
    EXPECT_EQ([object retainCount], 1U);
    [object release];
  }
}

void addHandler(id<MTLCommandBuffer> commands, int value, int* destination) {
  [commands addCompletedHandler:^(id<MTLCommandBuffer>) {
    *destination = value;
  }];
}

TEST_F(ObjCOwnership, ABlockOnTheStackIsCopied) {
  int first = 0, second = 0;
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  addHandler(commands, 1, &first);
  addHandler(commands, 2, &second);
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_EQ(first, 1);
  EXPECT_EQ(second, 2);
}

TEST_F(ObjCOwnership, ACommandBufferKeepsWhatItUses) {
  const float initial[] = {3, 4};
  const id<MTLBuffer> values = [gpu newBufferWithBytes:initial length:sizeof initial options:0],
                      result = floats({0, 0});
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  const id<MTLBlitCommandEncoder> blit = [commands blitCommandEncoder];
  [blit copyFromBuffer:values sourceOffset:0 toBuffer:result destinationOffset:0 size:sizeof initial];
  [values release];
  [blit endEncoding];
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_TRUE(same(contentsOf<float>(result), {3, 4}));
}

} // namespace
} // namespace metalloid::test
