// Each misuse ends its command buffer with a message that names the call and the cause, and nothing in it runs.
#include "helpers.hpp"

#include <thread>

namespace metalloid::test {
namespace {

struct Misuse : Rig {
  void expectFailure(MTL::CommandBuffer* commands, const std::string& want) {
    EXPECT_EQ(commands->status(), MTL::CommandBufferStatusError) << want;
    EXPECT_EQ(message(commands->error()), want);
    EXPECT_EQ(read<uint32_t>(data), Words(64));
  }

  void expectRefused(const std::string& want, const Encode& misuse) {
    const auto encode = [&](Encoder* encoder) {
      encoder->setComputePipelineState(state);
      encoder->setBuffer(data, 0, 0);
      encoder->setBytes(Words{1, 1}.data(), 8, 1);
      encoder->dispatchThreads(size(1), size(1));
      misuse(encoder);
    };
    expectFailure(submit(encode), want);
  }

  void expectCommitFails(MTL::CommandBuffer* commands, const std::string& want) {
    commands->commit();
    commands->waitUntilCompleted();
    expectFailure(commands, want);
  }

  MTL::ComputePipelineState* state = pipeline(prelude + R"(
    kernel void k(device uint* data, constant uint2& step, threadgroup uint* a, threadgroup uint* b) { data[0] += step.y; })");
  MTL::Buffer* data = buffer(Words(64));
};

TEST_F(Misuse, OfBindings) {
  expectRefused("setBuffer: the index is 31, and the last is 30", [&](Encoder* e) { e->setBuffer(data, 0, 31); });
  expectRefused("setBufferOffset: no buffer is bound at index 4", [&](Encoder* e) { e->setBufferOffset(0, 4); });
  expectRefused("setBufferOffset: the offset 257 is past the end of the buffer at index 0, which has 256 bytes",
                [&](Encoder* e) { e->setBufferOffset(257, 0); });
  expectRefused("setBytes: the length is 32769, and the limit is 32768",
                [&](Encoder* e) { e->setBytes(Bytes(32769).data(), 32769, 1); });
  expectRefused("setBytes: the bytes are null", [&](Encoder* e) { e->setBytes(nullptr, 4, 1); });
  expectRefused("setComputePipelineState: the pipeline is null",
                [&](Encoder* e) { e->setComputePipelineState(nullptr); });
  expectRefused("useResource: the resource is null",
                [&](Encoder* e) { e->useResource(nullptr, MTL::ResourceUsageRead); });
  expectRefused("useResource: the resource is null",
                [&](Encoder* e) { e->useResources(nullptr, 3, MTL::ResourceUsageRead); });
  expectRefused("useHeap: the heap is null", [&](Encoder* e) { e->useHeaps(nullptr, 3); });
  expectRefused("waitForFence: the fence is null", [&](Encoder* e) { e->waitForFence(nullptr); });
  expectRefused("setThreadgroupMemoryLength: the length of threadgroup memory is 20, and must be a multiple of 16",
                [&](Encoder* e) { e->setThreadgroupMemoryLength(20, 0); });
}

TEST_F(Misuse, OfDispatches) {
  expectRefused("dispatchThreads: the threadgroup is 0 x 1 x 1, and kernel 'k' takes from 1 to 1024 threads",
                [&](Encoder* e) { e->dispatchThreads(size(1), size(0)); });
  expectRefused("dispatchThreadgroups: the grid has more than 4294967295 threads along y",
                [&](Encoder* e) { e->dispatchThreadgroups(size(1, size_t(1) << 31), size(1, 2)); });
  expectRefused("dispatchThreads: the offset of 'data' at index 0 is not a multiple of its alignment, 4",
                [&](Encoder* e) {
                  e->setBufferOffset(2, 0);
                  e->dispatchThreads(size(1), size(1));
                });
  expectRefused("dispatchThreads: 'step' at index 1 needs 8 bytes, and has 4", [&](Encoder* e) {
    e->setBytes(Words{1}.data(), 4, 1);
    e->dispatchThreads(size(1), size(1));
  });
  expectRefused("dispatchThreads: kernel 'k' would have 32784 bytes of threadgroup memory, and the limit is 32768",
                [&](Encoder* e) {
                  e->setThreadgroupMemoryLength(32768, 0);
                  e->setThreadgroupMemoryLength(16, 1);
                  e->dispatchThreads(size(1), size(1));
                });
  expectRefused("dispatchThreadgroups: 12 bytes at offset 248 pass the end of the indirect buffer, which has 256",
                [&](Encoder* e) { e->dispatchThreadgroups(data, 248, size(1)); });
}

TEST_F(Misuse, OfAnIndirectGridShowsWhenItRuns) {
  const MTL::CommandBuffer* commands = submit([&](Encoder* encoder) {
    encoder->setComputePipelineState(state);
    encoder->dispatchThreadgroups(buffer(Words{UINT32_MAX, 1, 1}), 0, size(2));
  });
  EXPECT_TRUE(contains(message(commands->error()), {"dispatchThreadgroups", "4294967295 threadgroups of 2 threads"}));
}

TEST_F(Misuse, OfBlits) {
  expectCommitFails(
      fill(queue, data, {200, SIZE_MAX}, 1),
      "fillBuffer: 18446744073709551615 bytes at offset 200 pass the end of the destination buffer, which has 256");
  expectCommitFails(blits(queue, [&](auto* e) { e->copyFromBuffer(data, 0, data, 4, 8); }),
                    "copyFromBuffer: the source and the destination overlap");
  expectCommitFails(blits(queue, [&](auto* e) { e->copyFromBuffer(nullptr, 0, data, 0, 8); }),
                    "copyFromBuffer: the source buffer is null");
}

TEST_F(Misuse, OfEncoders) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->computeCommandEncoder();
  expectCommitFails(commands, "commit: an encoder has not ended");

  commands = queue->commandBuffer();
  commands->computeCommandEncoder();
  commands->blitCommandEncoder()->fillBuffer(data, {0, 4}, 1);
  expectCommitFails(commands, "making an encoder: the previous encoder has not ended");

  expectRefused("setBuffer: the encoder has ended", [&](Encoder* e) {
    e->endEncoding();
    e->setBuffer(data, 0, 0);
  });
}

TEST_F(Misuse, NamesTheEncoderAndTheDebugGroups) {
  expectRefused("setBytes: the bytes are null (in encoder 'layer 3') (in debug group 'a/c')", [&](Encoder* e) {
    e->setLabel(string("layer 3"));
    e->pushDebugGroup(string("a"));
    e->pushDebugGroup(string("b"));
    e->popDebugGroup();
    e->pushDebugGroup(string("c"));
    e->setBytes(nullptr, 4, 1);
  });
}

TEST_F(Misuse, StillSignalsEventsAndCallsHandlers) {
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  MTL::CommandBuffer* commands = fill(queue, nullptr, {0, 4}, 1);
  commands->encodeWait(event, 1);
  commands->encodeSignalEvent(event, 2);
  MTL::CommandBufferStatus seen{};
  commands->addCompletedHandler([&](MTL::CommandBuffer* done) { seen = done->status(); });
  expectCommitFails(commands, "fillBuffer: the destination buffer is null");
  EXPECT_EQ(event->signaledValue(), 2U);
  EXPECT_EQ(seen, MTL::CommandBufferStatusError);
}

TEST_F(Misuse, OfAWaitWithNoCommitIsReported) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->enqueue();
  int ends[2];
  ASSERT_EQ(pipe(ends), 0);
  const int original = dup(STDERR_FILENO);
  dup2(ends[1], STDERR_FILENO);
  std::thread waiter([&] { commands->waitUntilCompleted(); });
  char said[200] = {};
  EXPECT_GT(::read(ends[0], said, sizeof said - 1), 0);
  dup2(original, STDERR_FILENO);
  commands->commit();
  waiter.join();
  EXPECT_STREQ(
      said, "Metalloid: waitUntilCompleted: the command buffer has not been committed, and this waits until it is\n");
  for (const int file : {ends[0], ends[1], original}) ::close(file);
}

TEST_F(Misuse, AfterCommitChangesNothing) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  finish(commands);
  testing::internal::CaptureStderr();
  commands->blitCommandEncoder()->fillBuffer(data, {0, 4}, 1);
  finish(commands);
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), {"commit: the command buffer has been committed"}));
  EXPECT_EQ(read<uint32_t>(data), Words(64));
}

} // namespace
} // namespace metalloid::test
