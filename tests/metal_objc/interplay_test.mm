// One object in both languages, and messages from callers that have no header.
#include "objc_rig.hpp"
#include "raised.hpp"

#include <objc/message.h>

namespace metalloid::test {
namespace {

using ObjCInterplay = ObjCRig;

TEST_F(ObjCInterplay, BothLanguagesGetTheSameDevices) {
  EXPECT_TRUE(MTLCreateSystemDefaultDevice() == gpu);
  EXPECT_TRUE([MTLCopyAllDevices() containsObject:gpu]);
  EXPECT_EQ(text(gpu.name), device->name()->utf8String());
  EXPECT_EQ(gpu.maxThreadsPerThreadgroup.depth, device->maxThreadsPerThreadgroup().depth);
}

TEST_F(ObjCInterplay, ConstantsAreTheSameObjects) {
  EXPECT_EQ((__bridge NS::String*)MTLCaptureErrorDomain, MTL::CaptureErrorDomain);
  EXPECT_EQ((__bridge NS::String*)MTLLogStateErrorDomain, MTL::LogStateErrorDomain);
  EXPECT_EQ(text(MTLDeviceWasAddedNotification), MTL::DeviceWasAddedNotification->utf8String());
}

TEST_F(ObjCInterplay, AReferenceCrossesInEitherDirection) {
  __weak id watched = nil;
  {
    NS_VALID_UNTIL_END_OF_SCOPE const id<MTLBuffer> taken = (__bridge_transfer id)device->newBuffer(16, 0);
    watched = taken;
    EXPECT_EQ(((__bridge MTL::Buffer*)taken)->retainCount(), 1U);
  }
  EXPECT_TRUE(watched == nil);

  MTL::Buffer* given = nullptr;
  {
    const id<MTLBuffer> made = [gpu newBufferWithLength:24 options:0];
    watched = made;
    given = static_cast<MTL::Buffer*>(const_cast<void*>(CFBridgingRetain(made)));
  }
  EXPECT_EQ(given->length(), 24U);
  given->release();
  EXPECT_TRUE(watched == nil);
}

TEST_F(ObjCInterplay, ADescriptorIsFilledInOneLanguageAndReadInTheOther) {
  MTLComputePipelineDescriptor* const descriptor = [MTLComputePipelineDescriptor new];
  auto* const handle = (__bridge MTL::ComputePipelineDescriptor*)descriptor;
  descriptor.label = @"literal";
  handle->setMaxTotalThreadsPerThreadgroup(64);
  EXPECT_STREQ(handle->label()->utf8String(), "literal");
  MTLComputePipelineDescriptor* const copy = [descriptor copy];
  [descriptor reset];
  EXPECT_EQ(copy.maxTotalThreadsPerThreadgroup, 64U);
  EXPECT_EQ(descriptor.maxTotalThreadsPerThreadgroup, 0U);
}

TEST_F(ObjCInterplay, ABoolFillsAnInt) {
  const auto ask = reinterpret_cast<int (*)(id, SEL, NSInteger)>(&objc_msgSend);
  EXPECT_EQ(ask(gpu, @selector(supportsFamily:), MTLGPUFamilyMetal3), 1);
  EXPECT_EQ(ask(gpu, @selector(supportsFamily:), 0x7FFFFF00), 0);
  EXPECT_EQ(ask(gpu, @selector(isRemovable), 0), 0);
}

TEST_F(ObjCInterplay, AMethodThatMetalloidLacksRaisesAnExceptionThatNamesIt) {
  const SEL missing = sel_registerName("newDepthStencilStateWithDescriptor:");
  EXPECT_FALSE([gpu respondsToSelector:missing]);
  const auto send = reinterpret_cast<void (*)(id, SEL, id)>(&objc_msgSend);
  EXPECT_TRUE(contains(raised(^{
                         send(gpu, missing, nil);
                       }),
                       {"NSInvalidArgumentException", "newDepthStencilStateWithDescriptor:"}));
}

} // namespace
} // namespace metalloid::test
