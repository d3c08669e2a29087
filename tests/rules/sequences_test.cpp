// Dispatches that follow one another, which an engine may overlap or replay.
#include "rig.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

using Words = std::vector<uint32_t>;

class Sequences : public Rig {
public:
  static constexpr size_t count = 4096;

  struct Step {
    size_t from, to;
    uint32_t addend;
  };

  void encode(MTL::ComputeCommandEncoder* encoder, const Step& step) {
    encoder->setComputePipelineState(mix);
    encoder->setBuffer(buffers[step.from], 0, 0);
    encoder->setBuffer(buffers[step.to], 0, 1);
    encoder->setBytes(&step.addend, sizeof step.addend, 2);
    encoder->dispatchThreads(size(count), size(64));
    for (size_t i = 0; i < count; ++i) wanted[step.to][i] = wanted[step.from][count - 1 - i] * 3 + step.addend;
  }

  void expectAllRight() {
    for (size_t index = 0; index < buffers.size(); ++index)
      EXPECT_TRUE(same(read<uint32_t>(buffers[index]), wanted[index])) << index;
  }

  // The first threadgroup is slow, so that whatever starts too early reads old values.
  MTL::ComputePipelineState* mix = pipeline(prelude + R"(
    kernel void k(const device uint* in, device uint* out, constant uint& addend, uint i [[thread_position_in_grid]]) {
      uint noise = i + 1;
      for (uint step = 0; step < (i < 64 ? 5000 : 0); ++step) noise ^= noise << 13, noise ^= noise >> 17, noise ^= noise << 5;
      out[i] = in[noise ? 4095 - i : 0] * 3 + addend;
    })");
  std::vector<Words> wanted = std::vector(6, randomValues<uint32_t>(count, 0, 99));
  std::vector<MTL::Buffer*> buffers{buffer(wanted[0]), buffer(wanted[0]), buffer(wanted[0]),
                                    buffer(wanted[0]), buffer(wanted[0]), buffer(wanted[0])};
};

TEST_F(Sequences, KeepTheirOrderWhenRepeatedWithOtherArguments) {
  for (unsigned round = 0; round < 8; ++round) {
    const auto choices = randomValues<size_t>(40, 0, 4, round / 2);
    submit([&](MTL::ComputeCommandEncoder* encoder) {
      for (size_t i = 0; i < choices.size(); i += 2)
        encode(encoder, {choices[i], (choices[i] + 1 + choices[i + 1]) % buffers.size(), i == 6 ? round : 1});
    });
    expectAllRight();
  }
}

// With private buffers and a chosen Apple GPU, it starts while it is encoded.
TEST_F(Sequences, ALongEnqueuedCommandBufferKeepsItsPlaceAndItsOrder) {
  const std::vector<MTL::Buffer*> shared = buffers;
  for (MTL::Buffer*& each : buffers)
    each = device->newBuffer(each->length(), MTL::ResourceStorageModePrivate)->autorelease();
  const auto copyAll = [&](MTL::CommandBuffer* commands, const auto& from, const auto& to) {
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    for (size_t i = 0; i < from.size(); ++i) blit->copyFromBuffer(from[i], 0, to[i], 0, from[i]->length());
    blit->endEncoding();
  };
  for (unsigned round = 0; round < 5; ++round) {
    MTL::CommandBuffer *upload = queue->commandBuffer(), *commands = queue->commandBuffer();
    upload->enqueue();
    commands->enqueue();
    copyAll(upload, shared, buffers);
    if (round != 3) upload->commit();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
    for (uint32_t step = 0; step < 48 + round % 2; ++step) encode(encoder, {step % 6, (step + 1) % 6, step + round});
    encoder->endEncoding();
    copyAll(commands, buffers, shared);
    if (round == 3) upload->commit();
    finish(commands);
    for (size_t i = 0; i < shared.size(); ++i)
      EXPECT_TRUE(same(read<uint32_t>(shared[i]), wanted[i])) << round << " " << i;
  }
}

TEST_F(Sequences, AnEnqueuedCommandBufferSeesWhatTheHostWritesUpToItsCommit) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->enqueue();
  wanted[0][7] = 12345;
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  for (uint32_t step = 0; step < 40; ++step) encode(encoder, {step == 0 ? 0 : 1 + step % 2, 2 - step % 2, step});
  encoder->endEncoding();
  static_cast<uint32_t*>(buffers[0]->contents())[7] = 12345;
  finish(commands);
  expectAllRight();
}

TEST_F(Sequences, ABarrierOrdersAllBeforeItWithAllAfterIt) {
  for (unsigned round = 0; round < 4; ++round) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
    for (const auto& [first, second] :
         {std::pair<Step, Step>{{0, 1, round}, {0, 2, 2}}, {{0, 3, 3}, {1, 4, 4}}, {{4, 0, 5}, {2, 1, 6}}}) {
      encode(encoder, first);
      encode(encoder, second);
      encoder->memoryBarrier(MTL::BarrierScopeBuffers);
    }
    encoder->endEncoding();
    finish(commands);
    expectAllRight();
  }
}

TEST_F(Sequences, OnePipelineServesStridesOfEveryAlignment) {
  auto* gather = pipeline(prelude + R"(
    struct Strides { ulong row; uint2 offsets; };
    kernel void k(const device uchar* in, device uint* out, constant Strides* strides, uint i [[thread_position_in_grid]]) {
      const uint4 words = *(const device uint4*)(in + i * strides->row + strides->offsets.x + strides->offsets.y);
      out[i] = words.x + words.y + words.z + words.w;
    })");
  const auto bytes = randomValues<uint8_t>(size_t(1024) * 64, 0, 255);
  MTL::Buffer* out = output<uint32_t>(1024);
  for (const Words& strides : {Words{32, 0, 16, 0},
                               {32, 0, 16, 4},
                               {20, 0, 0, 0},
                               {18, 0, 0, 0},
                               {32, 0, 1, 0},
                               {48, 0, 32, 16},
                               {17, 0, 3, 2}}) {
    run(gather, {buffer(bytes), out}, size(1024), size(128),
        [&](MTL::ComputeCommandEncoder* encoder) { encoder->setBytes(strides.data(), 16, 2); });
    Words sums(1024), words(4);
    for (size_t i = 0; i < sums.size(); ++i) {
      std::memcpy(words.data(), &bytes[i * strides[0] + strides[2] + strides[3]], 16);
      sums[i] = std::accumulate(words.begin(), words.end(), 0U);
    }
    EXPECT_TRUE(same(read<uint32_t>(out), sums)) << strides[0] << " " << strides[2] << " " << strides[3];
  }
}

} // namespace
} // namespace metalloid::test
