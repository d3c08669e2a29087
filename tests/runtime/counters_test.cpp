// Timestamps between commands.
#include "helpers.hpp"

namespace metalloid::test {
namespace {

using Times = std::vector<uint64_t>;

struct Counters : Rig {
  MTL::CounterSampleBuffer* newSamples(size_t count) {
    auto* descriptor = fresh<MTL::CounterSampleBufferDescriptor>();
    descriptor->setCounterSet(device->counterSets()->object<MTL::CounterSet>(0));
    descriptor->setSampleCount(count);
    return device->newCounterSampleBuffer(descriptor, &error)->autorelease();
  }

  template <class Descriptor> Descriptor* sampling(NS::UInteger atStart, NS::UInteger atEnd) {
    auto* descriptor = fresh<Descriptor>();
    auto* attachment = descriptor->sampleBufferAttachments()->object(1);
    attachment->setSampleBuffer(samples);
    attachment->setStartOfEncoderSampleIndex(atStart);
    attachment->setEndOfEncoderSampleIndex(atEnd);
    return descriptor;
  }

  // Resolves the samples at the command buffer's end, and runs it.
  Times resolve(MTL::CommandBuffer* commands) {
    MTL::Buffer* times = output<uint64_t>(samples->sampleCount());
    MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
    encoder->resolveCounters(samples, {0, samples->sampleCount()}, times, 0);
    encoder->endEncoding();
    finish(commands);
    return read<uint64_t>(times);
  }

  uint64_t now() const {
    MTL::Timestamp cpu = 0, gpu = 0;
    device->sampleTimestamps(&cpu, &gpu);
    return gpu;
  }

  NS::Error* error = nullptr;
  MTL::CounterSampleBuffer* samples = newSamples(4);
};

TEST_F(Counters, AreTimestampsAlone) {
  const auto* set = device->counterSets()->object<MTL::CounterSet>(0);
  EXPECT_TRUE(set->name()->isEqual(MTL::CommonCounterSetTimestamp));
  EXPECT_TRUE(set->counters()->object<MTL::Counter>(0)->name()->isEqual(MTL::CommonCounterTimestamp));
  EXPECT_TRUE(device->supportsCounterSampling(MTL::CounterSamplingPointAtDispatchBoundary));
  EXPECT_FALSE(device->supportsCounterSampling(MTL::CounterSamplingPointAtDrawBoundary));
  EXPECT_EQ(newSamples(0), nullptr);
  EXPECT_TRUE(contains(message(error), {"the sample count is 0"}));
}

TEST_F(Counters, FollowBlitsAndEvents) {
  MTL::SharedEvent* gate = device->newSharedEvent()->autorelease();
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder(sampling<MTL::BlitPassDescriptor>(0, 1));
  encoder->fillBuffer(buffer(Bytes(1 << 20)), {0, 1 << 20}, 1);
  encoder->endEncoding();
  commands->encodeWait(gate, 1);
  encoder = commands->blitCommandEncoder(sampling<MTL::BlitPassDescriptor>(MTL::CounterDontSample, 2));
  encoder->endEncoding();
  const uint64_t before = now();
  commands->commit();
  const uint64_t opened = now();
  gate->setSignaledValue(1);

  const Times times = resolve(queue->commandBuffer());
  EXPECT_TRUE(std::ranges::is_sorted(Times{before, times[0], times[1], times[2], now()}));
  EXPECT_LT(times[0], times[1]);
  EXPECT_LE(opened, times[2]);
  EXPECT_EQ(times[3], 0U);

  const NS::Data* part = samples->resolveCounterRange({1, 2});
  ASSERT_EQ(part->length(), 2 * sizeof(MTL::CounterResultTimestamp));
  EXPECT_EQ(static_cast<const MTL::CounterResultTimestamp*>(part->mutableBytes())[1].timestamp, times[2]);
  EXPECT_EQ(samples->resolveCounterRange({3, 2}), nullptr);
}

TEST_F(Counters, RefuseIndicesPastTheEnd) {
  const MTL::CommandBuffer* commands =
      submit([&](Encoder* encoder) { encoder->sampleCountersInBuffer(samples, 4, true); });
  EXPECT_EQ(message(commands->error()),
            "sampleCountersInBuffer: 1 samples from index 4 pass the end of the sample buffer, which has 4");
  MTL::CommandBuffer* resolving =
      blits(queue, [&](auto* encoder) { encoder->resolveCounters(samples, {0, 4}, buffer(Bytes(31)), 0); });
  EXPECT_TRUE(contains(message(Metalloid::encodingError(resolving)), {"32 bytes at offset 0 pass the end"}));
}

TEST_F(Counters, ACopyOfADescriptorHasItsOwnAttachments) {
  auto* descriptor = sampling<MTL::ComputePassDescriptor>(0, 1);
  const MTL::ComputePassDescriptor* other = descriptor->copy()->autorelease();
  descriptor->sampleBufferAttachments()->setObject(nullptr, 1);
  EXPECT_EQ(descriptor->sampleBufferAttachments()->object(1)->endOfEncoderSampleIndex(), MTL::CounterDontSample);
  EXPECT_EQ(other->sampleBufferAttachments()->object(1)->sampleBuffer(), samples);
}

using KernelCounters = Counters;

TEST_F(KernelCounters, AddUpToTheCommandBuffersTime) {
  MTL::ComputePipelineState* state =
      pipeline("kernel void k(device uint* x) { for (uint i = 0; i < 1000000; ++i) *x = *x * *x + i; }");
  MTL::CommandBuffer* commands = queue->commandBuffer();
  Encoder* encoder = commands->computeCommandEncoder(sampling<MTL::ComputePassDescriptor>(0, 3));
  encoder->setComputePipelineState(state);
  encoder->setBuffer(buffer(Words{3}), 0, 0);
  for (const size_t index : {1, 2}) {
    encoder->dispatchThreads(size(1), size(1));
    encoder->sampleCountersInBuffer(samples, index, true);
  }
  encoder->endEncoding();
  const Times times = resolve(commands);
  // No processor takes a step of that loop in a tenth of a nanosecond.
  EXPECT_GT(times[1], times[0] + 100'000);
  EXPECT_GT(times[2], times[1] + 100'000);
  EXPECT_TRUE(std::ranges::is_sorted(Times{uint64_t(commands->GPUStartTime() * 1e9), times[0], times[2], times[3],
                                           uint64_t(commands->GPUEndTime() * 1e9)}));
}

} // namespace
} // namespace metalloid::test
