// Encoding, and the blocks that command buffers, events and logs call.
#include "objc_rig.hpp"

#include <malloc.h>

#include <atomic>
#include <future>

extern "C" int sumOfSquares(int count);

namespace metalloid::test {
namespace {

using ObjCCommands = ObjCRig;
using Floats = std::vector<float>;

constexpr MTLSize one{1, 1, 1};

TEST_F(ObjCCommands, APlainObjectiveCProgramRuns) { EXPECT_EQ(sumOfSquares(100), 99 * 100 * 199 / 6); }

TEST_F(ObjCCommands, EachAxisOfASizeReachesTheKernel) {
  const id<MTLBuffer> sizes = (__bridge id)output<uint32_t>(6);
  compute(^(id<MTLComputeCommandEncoder> encoder) {
    [encoder setComputePipelineState:pipelineOf(@"kernel void k(device packed_uint3* out, uint3 groups "
                                                 "[[threadgroups_per_grid]], uint3 size [[threads_per_threadgroup]]) "
                                                 "{ out[0] = groups; out[1] = size; }")];
    [encoder setBuffer:sizes offset:0 atIndex:0];
    [encoder dispatchThreadgroups:MTLSizeMake(2, 3, 4) threadsPerThreadgroup:MTLSizeMake(5, 6, 7)];
  });
  EXPECT_TRUE(same(contentsOf<uint32_t>(sizes), {2, 3, 4, 5, 6, 7}));
}

TEST_F(ObjCCommands, ArraysOfBuffersAndIndirectGridsAreTaken) {
  const id<MTLBuffer> values = floats({1, 2, 3, 4}), factors = floats({0, 10});
  const MTLDispatchThreadgroupsIndirectArguments grid{{2, 1, 1}};
  const id<MTLBuffer> indirect = [gpu newBufferWithBytes:&grid length:sizeof grid options:0];
  compute(^(id<MTLComputeCommandEncoder> encoder) {
    const id<MTLBuffer> buffers[] = {values, factors};
    const id<MTLResource> resources[] = {values};
    const NSUInteger offsets[] = {0, sizeof(float)};
    [encoder setComputePipelineState:pipelineOf(scaleSource, @"scale")];
    [encoder setBuffers:buffers offsets:offsets withRange:NSMakeRange(0, 2)];
    [encoder useResources:resources count:1 usage:MTLResourceUsageRead | MTLResourceUsageWrite];
    [encoder dispatchThreadgroupsWithIndirectBuffer:indirect indirectBufferOffset:0 threadsPerThreadgroup:one];
    [encoder memoryBarrierWithResources:resources count:1];
    [encoder setBufferOffset:sizeof(float) atIndex:0];
    [encoder dispatchThreads:MTLSizeMake(2, 1, 1) threadsPerThreadgroup:one];
  });
  EXPECT_TRUE(same(contentsOf<float>(values), {10, 200, 30, 4}));
}

TEST_F(ObjCCommands, AnIndirectCommandBufferRunsEachTime) {
  MTLComputePipelineDescriptor* const kernel = [MTLComputePipelineDescriptor new];
  kernel.computeFunction = [compile(scaleSource) newFunctionWithName:@"scale"];
  kernel.supportIndirectCommandBuffers = YES;
  MTLIndirectCommandBufferDescriptor* const descriptor = [MTLIndirectCommandBufferDescriptor new];
  descriptor.commandTypes = MTLIndirectCommandTypeConcurrentDispatchThreads;
  descriptor.maxKernelBufferBindCount = 2;
  const id<MTLIndirectCommandBuffer> list = [gpu newIndirectCommandBufferWithDescriptor:descriptor
                                                                        maxCommandCount:1
                                                                                options:0];
  const id<MTLBuffer> values = floats({1, 2}), factor = floats({3});
  const id<MTLIndirectComputeCommand> command = [list indirectComputeCommandAtIndex:0];
  [command setComputePipelineState:[gpu newComputePipelineStateWithDescriptor:kernel
                                                                      options:0
                                                                   reflection:nil
                                                                        error:nil]];
  [command setKernelBuffer:values offset:0 atIndex:0];
  [command setKernelBuffer:factor offset:0 atIndex:1];
  [command concurrentDispatchThreads:MTLSizeMake(2, 1, 1) threadsPerThreadgroup:one];
  compute(^(id<MTLComputeCommandEncoder> encoder) {
    [encoder useResource:values usage:MTLResourceUsageRead | MTLResourceUsageWrite];
    [encoder useResource:factor usage:MTLResourceUsageRead];
    for (int i = 0; i < 2; ++i) [encoder executeCommandsInBuffer:list withRange:NSMakeRange(0, 1)];
  });
  EXPECT_TRUE(same(contentsOf<float>(values), {9, 18}));
}

TEST_F(ObjCCommands, BlitsCopyAndFill) {
  const id<MTLBuffer> source = floats({1, 2, 3}), destination = floats({9, 9, 9, 9});
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  const id<MTLBlitCommandEncoder> blit = [commands blitCommandEncoder];
  [blit copyFromBuffer:source sourceOffset:4 toBuffer:destination destinationOffset:8 size:8];
  [blit fillBuffer:destination range:NSMakeRange(4, 4) value:0];
  [blit endEncoding];
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_TRUE(same(contentsOf<float>(destination), {9, 0, 2, 3}));
}

TEST_F(ObjCCommands, MisuseEndsInAnErrorOfTheCommandBuffersDomain) {
  const id<MTLCommandBuffer> commands = compute(^(id<MTLComputeCommandEncoder> encoder) {
    [encoder dispatchThreads:one threadsPerThreadgroup:one];
  });
  EXPECT_EQ(commands.status, MTLCommandBufferStatusError);
  EXPECT_TRUE(commands.error.domain == MTLCommandBufferErrorDomain);
  EXPECT_TRUE(contains(text(commands.error.localizedDescription), {"pipeline"}));
}

TEST_F(ObjCCommands, HandlersOutliveTheirScopeAndAreThenReleased) {
  const id<MTLBuffer> values = floats({1, 2});
  __block std::vector<MTLCommandBufferStatus> stages;
  __block Floats seen;
  __weak NSObject* watched = nil;
  @autoreleasepool {
    const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
    {
      NSObject* const captured = [NSObject new];
      watched = captured;
      [commands addScheduledHandler:^(id<MTLCommandBuffer>) {
        stages.push_back(MTLCommandBufferStatusScheduled);
      }];
      [commands addCompletedHandler:^(id<MTLCommandBuffer> done) {
        stages.push_back(done.status);
        if (captured) seen = contentsOf<float>(values);
      }];
    }
    EXPECT_TRUE(watched != nil);
    const id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    prepareDoubling(encoder, values);
    [encoder dispatchThreads:MTLSizeMake(2, 1, 1) threadsPerThreadgroup:one];
    [encoder endEncoding];
    [commands commit];
    [commands waitUntilCompleted];
  }
  EXPECT_EQ(stages, (std::vector{MTLCommandBufferStatusScheduled, MTLCommandBufferStatusCompleted}));
  EXPECT_TRUE(same(seen, {2, 4}));
  // The thread that ran the handlers may still hold them, until it takes the next command buffer.
  compute(^(id<MTLComputeCommandEncoder>){
  });
  EXPECT_TRUE(watched == nil);
}

TEST_F(ObjCCommands, ASharedEventCallsItsBlock) {
  const id<MTLSharedEvent> event = [gpu newSharedEvent];
  const auto signalled = std::make_shared<std::promise<uint64_t>>();
  [event notifyListener:[MTLSharedEventListener new]
                atValue:7
                  block:^(id<MTLSharedEvent> source, uint64_t value) {
                    signalled->set_value(source == event ? value : 0);
                  }];
  const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
  [commands encodeWaitForEvent:event value:1];
  [commands encodeSignalEvent:event value:7];
  [commands commit];
  EXPECT_FALSE([event waitUntilSignaledValue:7 timeoutMS:1]);
  event.signaledValue = 1;
  EXPECT_EQ(signalled->get_future().get(), 7U);
}

TEST_F(ObjCCommands, ALogHandlerGetsAKernelsMessages) {
  MTLCompileOptions* const options = [MTLCompileOptions new];
  options.enableLogging = YES;
  const auto state = (__bridge id<MTLComputePipelineState>)pipeline(
      library(prelude + R"(kernel void k() { os_log_default.log_error("n = %d", 42); })",
              (__bridge MTL::CompileOptions*)options));
  MTLCommandBufferDescriptor* const descriptor = [MTLCommandBufferDescriptor new];
  descriptor.logState = [gpu newLogStateWithDescriptor:[MTLLogStateDescriptor new] error:nil];
  __block std::string logged;
  [descriptor.logState addLogHandler:^(NSString*, NSString*, MTLLogLevel level, NSString* message) {
    if (level == MTLLogLevelError) logged = text(message);
  }];
  const id<MTLCommandBuffer> commands = [commandQueue commandBufferWithDescriptor:descriptor];
  const id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
  [encoder setComputePipelineState:state];
  [encoder dispatchThreads:one threadsPerThreadgroup:one];
  [encoder endEncoding];
  [commands commit];
  [commands waitUntilCompleted];
  EXPECT_EQ(logged, "n = 42");
}

// COMMAND_BUFFERS sets how many.
TEST_F(ObjCCommands, CommandBuffersWithBlocksLeaveMemoryFlat) {
  const char* setting = std::getenv("COMMAND_BUFFERS");
  const size_t count = setting ? std::stoul(setting) : 20'000, warmUp = 1000;
  const id<MTLComputePipelineState> state = pipelineOf(@"kernel void k(device uint& n) { ++n; }");
  const id<MTLBuffer> counter = [gpu newBufferWithLength:sizeof(uint32_t) options:0];
  std::atomic<size_t> handled = 0;
  const auto heapAfter = [&](size_t rounds) {
    for (size_t i = 0; i < rounds; ++i) {
      @autoreleasepool {
        const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
        NSNumber* const round = @(i);
        std::atomic<size_t>* const total = &handled;
        [commands addCompletedHandler:^(id<MTLCommandBuffer>) {
          *total += round != nil;
        }];
        const id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
        [encoder setComputePipelineState:state];
        [encoder setBuffer:counter offset:0 atIndex:0];
        [encoder dispatchThreads:one threadsPerThreadgroup:one];
        [encoder endEncoding];
        [commands commit];
        // The last ones go singly, so that the queue's threads hold none of a batch when the heap is measured.
        if (i % 32 == 31 || rounds - i <= 32) [commands waitUntilCompleted];
      }
    }
    return mallinfo2().uordblks;
  };
  const size_t before = heapAfter(warmUp), after = heapAfter(count);
  RecordProperty("heap growth", std::to_string(ptrdiff_t(after - before)));
  EXPECT_EQ(handled, warmUp + count);
  EXPECT_EQ(contentsOf<uint32_t>(counter)[0], warmUp + count);
  // The smallest leak, of one allocation each, would be 32 bytes a command buffer: 625 KiB.
  EXPECT_LT(after, before + (256 << 10));
}

} // namespace
} // namespace metalloid::test
