// Indirect command buffers.
#include "descriptor_rig.hpp"

namespace metalloid::test {
namespace {

struct IndirectCommands : DescriptorRig {
  MTL::ComputePipelineState* supported(const std::string& name) {
    MTL::ComputePipelineDescriptor* descriptor = describe(kernels, name);
    descriptor->setSupportIndirectCommandBuffers(true);
    return build(descriptor);
  }

  MTL::IndirectCommandBuffer* newList(size_t count, bool inherits = false) {
    auto* descriptor = fresh<MTL::IndirectCommandBufferDescriptor>();
    descriptor->setCommandTypes(MTL::IndirectCommandTypeConcurrentDispatch |
                                MTL::IndirectCommandTypeConcurrentDispatchThreads);
    descriptor->setInheritBuffers(inherits);
    descriptor->setInheritPipelineState(inherits);
    descriptor->setMaxKernelBufferBindCount(inherits ? 0 : 2);
    return device->newIndirectCommandBuffer(descriptor, count, MTL::ResourceStorageModeShared)->autorelease();
  }

  // Each command appends its index, from 1, to the decimal digits of `data`.
  MTL::IndirectCommandBuffer* countTo(size_t count) {
    MTL::IndirectCommandBuffer* list = newList(count);
    for (size_t index = 0; index < count; ++index) {
      MTL::IndirectComputeCommand* command = list->indirectComputeCommand(index);
      command->setComputePipelineState(append);
      command->setKernelBuffer(data, 0, 0);
      command->setKernelBuffer(digits, 4 * (index + 1), 1);
      command->concurrentDispatchThreadgroups(size(1), size(1));
      command->setBarrier();
    }
    return list;
  }

  MTL::CommandBuffer* execute(MTL::IndirectCommandBuffer* list, NS::Range range) {
    return submit([&](Encoder* encoder) { encoder->executeCommandsInBuffer(list, range); });
  }

  uint32_t takeResult() const { return std::exchange(*static_cast<uint32_t*>(data->contents()), 0); }

  MTL::Library* kernels = library(prelude + R"(
    kernel void append(device uint* data, constant uint& digit) { *data = *data * 10 + digit; }
    kernel void reverse(device uint* data, threadgroup uint* room, uint i [[thread_position_in_grid]]) {
      room[i] = data[i];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      data[i] = room[3 - i];
    }
    struct Link { device uint* target; };
    kernel void follow(constant Link& link) { *link.target += 1; }
    kernel void choose(device uint2* range) { *range = uint2(1, 2); })");
  MTL::ComputePipelineState* append = supported("append");
  MTL::Buffer *data = buffer(Words{0}), *digits = buffer(Words{0, 1, 2, 3, 4, 5, 6, 7, 8, 9});
};

TEST_F(IndirectCommands, RunAnyRangeAnyNumberOfTimes) {
  MTL::IndirectCommandBuffer* list = countTo(4);
  EXPECT_EQ(list->size(), 4U);
  for (const NS::Range range : {NS::Range(0, 4), NS::Range(1, 2), NS::Range(4, 0)})
    EXPECT_EQ(message(execute(list, range)->error()), "");
  EXPECT_EQ(takeResult(), 123423U);
  list->indirectComputeCommand(0)->setKernelBuffer(digits, 36, 1);
  list->indirectComputeCommand(1)->reset();
  list->reset({3, 1});
  execute(list, {0, 4});
  EXPECT_EQ(takeResult(), 93U);
}

TEST_F(IndirectCommands, InheritAndLeaveTheEncoderAsItWas) {
  MTL::IndirectCommandBuffer *inheriting = newList(2, true), *own = countTo(2);
  inheriting->indirectComputeCommand(1)->concurrentDispatchThreads(size(1), size(1));
  const uint32_t seven = 7;
  run(append, {data}, size(1), size(1), [&](Encoder* encoder) {
    encoder->setBytes(&seven, sizeof seven, 1);
    encoder->executeCommandsInBuffer(inheriting, {0, 2});
    encoder->executeCommandsInBuffer(own, {0, 2});
    encoder->dispatchThreads(size(1), size(1));
    encoder->setBuffer(digits, 20, 1);
    encoder->executeCommandsInBuffer(inheriting, {0, 2});
  });
  EXPECT_EQ(takeResult(), 712755U);
}

TEST_F(IndirectCommands, GetThreadgroupMemoryAndDeclaredResources) {
  MTL::Buffer* values = buffer(Words{1, 2, 3, 4});
  MTL::IndirectCommandBuffer* list = newList(2);
  MTL::IndirectComputeCommand *first = list->indirectComputeCommand(0), *second = list->indirectComputeCommand(1);
  first->setComputePipelineState(supported("reverse"));
  first->setKernelBuffer(values, 0, 0);
  first->setThreadgroupMemoryLength(16, 0);
  first->concurrentDispatchThreads(size(4), size(4));
  second->setComputePipelineState(supported("follow"));
  second->setKernelBuffer(buffer(std::vector{data->gpuAddress()}), 0, 0);
  second->concurrentDispatchThreads(size(1), size(1));
  submit([&](Encoder* encoder) {
    encoder->executeCommandsInBuffer(list, {0, 2});
    encoder->useResource(data, MTL::ResourceUsageWrite);
    encoder->useResource(list, MTL::ResourceUsageRead);
  });
  EXPECT_EQ(read<uint32_t>(values), (Words{4, 3, 2, 1}));
  EXPECT_EQ(takeResult(), 1U);
}

TEST_F(IndirectCommands, AKernelMayChooseTheRange) {
  MTL::Buffer* range = device->newBuffer(16, MTL::ResourceStorageModePrivate)->autorelease();
  submit([&](Encoder* encoder) {
    encoder->setComputePipelineState(supported("choose"));
    encoder->setBuffer(range, 8, 0);
    encoder->dispatchThreads(size(1), size(1));
    encoder->executeCommandsInBuffer(countTo(4), range, 8);
  });
  EXPECT_EQ(takeResult(), 23U);
  const MTL::CommandBuffer* commands =
      submit([&](Encoder* encoder) { encoder->executeCommandsInBuffer(countTo(2), digits, 4); });
  EXPECT_EQ(
      message(commands->error()),
      "executeCommandsInBuffer: 2 commands from index 1 pass the end of the indirect command buffer, which has 2");
}

TEST_F(IndirectCommands, AreReadAndBlittedInTheirTurn) {
  MTL::IndirectCommandBuffer *source = countTo(3), *list = newList(4);
  MTL::SharedEvent* gate = device->newSharedEvent()->autorelease();
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->encodeWait(gate, 1);
  for (const bool resets : {false, true}) {
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    resets ? blit->resetCommandsInBuffer(list, {2, 1}) : blit->copyIndirectCommandBuffer(source, {0, 3}, list, 1);
    blit->optimizeIndirectCommandBuffer(list, {0, 4});
    blit->endEncoding();
    Encoder* encoder = commands->computeCommandEncoder();
    encoder->executeCommandsInBuffer(list, {0, 4});
    encoder->endEncoding();
  }
  commands->commit();
  source->indirectComputeCommand(2)->setKernelBuffer(digits, 32, 1);
  gate->setSignaledValue(1);
  commands->waitUntilCompleted();
  EXPECT_EQ(takeResult(), 12818U);
}

TEST_F(IndirectCommands, MisuseNamesTheCommand) {
  MTL::IndirectCommandBuffer* list = countTo(2);
  EXPECT_TRUE(contains(message(execute(list, {1, 2})->error()), {"2 commands from index 1 pass the end"}));
  EXPECT_EQ(message(execute(nullptr, {0, 0})->error()), "executeCommandsInBuffer: the indirect command buffer is null");
  list->indirectComputeCommand(1)->setKernelBuffer(digits, 40, 1);
  EXPECT_EQ(message(execute(list, {0, 2})->error()),
            "executeCommandsInBuffer: command 1: 'digit' at index 1 needs 4 bytes, and has 0");
  list->indirectComputeCommand(0)->setComputePipelineState(pipeline(kernels, "append"));
  EXPECT_TRUE(contains(message(execute(list, {0, 1})->error()), {"command 0", "supportIndirectCommandBuffers"}));
  EXPECT_EQ(takeResult(), 0U);

  testing::internal::CaptureStderr();
  EXPECT_EQ(list->indirectComputeCommand(2), nullptr);
  list->indirectComputeCommand(0)->setKernelBuffer(data, 0, 31);
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(),
                       {"the index is 2, and there are 2", "setKernelBuffer: the index is 31, and the last is 30"}));
}

TEST_F(IndirectCommands, RaceWithoutABarrier) {
  if (!defaultIsCpu()) GTEST_SKIP();
  const Checking checking;
  MTL::IndirectCommandBuffer* list = countTo(2);
  EXPECT_EQ(message(execute(list, {0, 2})->error()), "");
  list->indirectComputeCommand(1)->clearBarrier();
  EXPECT_TRUE(contains(message(execute(list, {0, 2})->error()), {"race", "'data[0]'"}));
}

// The fake driver runs no kernel, but copies the range and reads it.
using IndirectRanges = IndirectCommands;

TEST_F(IndirectRanges, ComeFromEarlierWork) {
  MTL::Buffer* range = device->newBuffer(8, MTL::ResourceStorageModePrivate)->autorelease();
  for (const uint32_t length : {2, 3}) {
    copy(queue, buffer(Words{0, length}), range)->commit();
    const MTL::CommandBuffer* commands =
        submit([&](Encoder* encoder) { encoder->executeCommandsInBuffer(countTo(2), range, 0); });
    EXPECT_EQ(commands->status(), length == 2 ? MTL::CommandBufferStatusCompleted : MTL::CommandBufferStatusError);
  }
}

} // namespace
} // namespace metalloid::test
