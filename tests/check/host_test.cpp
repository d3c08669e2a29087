// What the host binds, and how it dispatches.
#include "check_rig.hpp"

namespace metalloid::test {
namespace {

class Host : public CheckRig {
protected:
  using Encoder = MTL::ComputeCommandEncoder;

  MTL::Heap* heap(MTL::HeapType type = MTL::HeapTypeAutomatic) {
    MTL::HeapDescriptor* descriptor = MTL::HeapDescriptor::alloc()->init()->autorelease();
    descriptor->setSize(4096);
    descriptor->setType(type);
    return device->newHeap(descriptor)->autorelease();
  }

  // Two dispatches of `kernel` in a concurrent encoder, on `a` and `b`.
  Kinds concurrently(const std::string& first, const Encode& between, const std::string& second,
                     const Encode& dispatchSecond = grid()) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    Encoder* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
    encoder->setBuffer(a, 0, 0);
    encoder->setBuffer(b, 0, 1);
    encoder->setComputePipelineState(kernel(first));
    grid()(encoder);
    between(encoder);
    encoder->setComputePipelineState(kernel(second));
    dispatchSecond(encoder);
    encoder->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();
    return kindsAfter(commands);
  }

  static void noBarrier(Encoder* /*encoder*/) {}
  static Encode barrierOn(const MTL::Resource* resource) {
    return [=](Encoder* encoder) { encoder->memoryBarrier(&resource, 1); };
  }
};

TEST_F(Host, TwoArgumentsOfOneBufferRace) {
  a = zeros();
  for (const size_t offset : {0, 256})
    EXPECT_EQ(check(kernel("a[i] = b[i];"), {a},
                    [&](Encoder* encoder) {
                      encoder->setBuffer(a, offset, 1);
                      grid(128)(encoder);
                    }),
              offset ? race : clean);
}

TEST_F(Host, AConstantArgumentRacesWithStoresToItsBuffer) {
  a = zeros();
  const auto rereads = [&](const std::string& when) {
    const std::string source = prelude + R"(
      kernel void k(device uint* out, constant uint& n, uint t [[thread_index_in_threadgroup]]) {
        out[t + 1] = n;
        threadgroup_barrier(mem_flags::mem_device);
        if (t == 0) *out = 5;
        if ()" + when + ") out[t + 1] += n; }";
    return check(pipeline(source), {a, a}, grid());
  };
  EXPECT_EQ(rereads("t == 0"), Kinds{"warning: overlapping arguments"});
  EXPECT_EQ(static_cast<uint32_t*>(a->contents())[1], 5);
  *static_cast<uint32_t*>(a->contents()) = 0;
  EXPECT_EQ(rereads("t == 32"), race);
}

TEST_F(Host, ConcurrentDispatchesNeedABarrierOnTheirBuffer) {
  a = zeros(), b = zeros();
  const Encode onAll = [](Encoder* encoder) { encoder->memoryBarrier(MTL::BarrierScopeBuffers); };
  for (const char* second : {"a[i] = 2;", "a[63 - i] = 3;"}) {
    EXPECT_EQ(concurrently("b[i] = a[i];", noBarrier, second), race);
    EXPECT_EQ(concurrently("b[i] = a[i];", onAll, second), clean);
    EXPECT_EQ(concurrently("b[i] = a[i];", barrierOn(a), second), clean);
    EXPECT_EQ(concurrently("b[i] = a[i];", barrierOn(b), second), race);
  }
  EXPECT_EQ(concurrently("b[i] = a[i];", noBarrier, "b[i + 64] = a[i];"), clean);
  EXPECT_EQ(concurrently("ADD((device atomic_uint*)a, 1);", noBarrier, "ADD((device atomic_uint*)a, 2);"), clean);
}

TEST_F(Host, ABarrierOrdersBuffersOnlyIfItsScopeHasThem) {
  a = zeros(), b = zeros();
  const auto across = [&](MTL::BarrierScope scope) {
    return concurrently("b[i] = a[i];", [=](Encoder* encoder) { encoder->memoryBarrier(scope); }, "a[i] = 2;");
  };
  constexpr MTL::BarrierScope renderTargets = 4;
  EXPECT_EQ(across(MTL::BarrierScopeTextures), race);
  EXPECT_EQ(across(MTL::BarrierScopeTextures | renderTargets), race);
  EXPECT_EQ(across(0), race);
  EXPECT_EQ(across(MTL::BarrierScopeTextures | MTL::BarrierScopeBuffers), clean);
}

TEST_F(Host, AnIndirectDispatchIsCheckedWithTheGridThatItGets) {
  a = zeros(), b = zeros();
  const Encode indirect = [&](Encoder* encoder) { encoder->dispatchThreadgroups(b, 16, size(64)); };
  const auto sizing = [](const std::string& groups) { return "if (t < 3) b[4 + t] = t ? 1 :" + groups + ";"; };
  EXPECT_EQ(concurrently(sizing("4"), barrierOn(b), "a[i] = 1;", indirect), clean);
  EXPECT_EQ(concurrently(sizing("0"), barrierOn(b), "a[i + 256] = 1;", indirect), clean);
  EXPECT_EQ(concurrently(sizing("5"), barrierOn(b), "a[i] = 1;", indirect), outside);
  EXPECT_TRUE(contains(text, {"threadgroup (4, 0, 0)"}));
  EXPECT_EQ(concurrently(sizing("4"), noBarrier, "a[i] = 1;", indirect), race);
  EXPECT_TRUE(contains(text, {"'b[4]'", "indirect"}));
}

TEST_F(Host, ARaggedThreadgroupNamesItsThreadsAndLeavesItsMemoryUnwritten) {
  MTL::ComputePipelineState* state = pipeline(prelude + R"(
    kernel void k(device uint* out, uint2 at [[thread_position_in_grid]], uint2 t [[thread_position_in_threadgroup]]) {
      threadgroup uint tile[8][8];
      tile[t.y][t.x] = at.x;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[at.y * 16 + at.x] = tile[t.y][t.x ^ 1];
    })");
  const auto runOn = [&](MTL::Size threads) {
    return check(state, {zeros()}, [&](Encoder* encoder) { encoder->dispatchThreads(threads, size(8, 8)); });
  };
  EXPECT_EQ(runOn(size(14, 13)), clean);
  EXPECT_EQ(runOn(size(13, 3)), unwritten);
  EXPECT_TRUE(contains(text, {"'tile[0][5]'", "thread (4, 0, 0) of threadgroup (1, 0, 0)", "(3 times)"}));
}

TEST_F(Host, DynamicThreadgroupMemoryHasTheLengthThatWasSet) {
  MTL::ComputePipelineState* state = pipeline(prelude + R"(
    kernel void k(device uint* out, threadgroup uint* first, threadgroup uint* second,
                  uint t [[thread_index_in_threadgroup]]) {
      first[t] = second[t] = t;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[t] = (t % 2 ? first : second)[63 - t];
    })");
  const auto runWith = [&](size_t length) {
    return check(state, {zeros()}, [&](Encoder* encoder) {
      if (length) encoder->setThreadgroupMemoryLength(length, 0);
      encoder->setThreadgroupMemoryLength(256, 1);
      grid()(encoder);
    });
  };
  EXPECT_EQ(runWith(256), clean);
  EXPECT_EQ(runWith(240), outside);
  EXPECT_TRUE(contains(text, {"'first[60]'", "60 elements"}));
  EXPECT_EQ(runWith(0), unbound);
  EXPECT_TRUE(contains(text, {"'first'", "setThreadgroupMemoryLength for index 0"}));
}

TEST_F(Host, AnAddressInAnArgumentBufferHasTheBoundsOfItsBuffer) {
  MTL::ComputePipelineState* state = pipeline(prelude + R"(
    struct Table { device uint* rows[2]; uint step; };
    kernel void k(constant Table& table, uint i [[thread_position_in_grid]]) { table.rows[i % 2][i * table.step] = i; })");
  MTL::Heap* shared = heap();
  a = zeros(64), b = shared->newBuffer(256, MTL::ResourceStorageModePrivate)->autorelease();
  const auto runWith = [&](uint64_t second, uint64_t step, size_t threads, bool declares = true) {
    return check(state, {buffer(std::vector<uint64_t>{a->gpuAddress(), second, step})}, [&](Encoder* encoder) {
      if (declares) encoder->useResource(a, MTL::ResourceUsageWrite);
      if (declares) encoder->useHeap(shared);
      grid(threads, 1)(encoder);
    });
  };
  EXPECT_EQ(runWith(b->gpuAddress(), 1, 64), clean);
  EXPECT_EQ(runWith(b->gpuAddress(), 1, 65), outside);
  EXPECT_EQ(runWith(b->gpuAddress(), 1, 65, false), (Kinds{"error: out of bounds", "warning: not resident"}));
  EXPECT_EQ(runWith(b->gpuAddress() + 4, 1, 64), outside);
  EXPECT_EQ(runWith(b->gpuAddress(), 0, 3), race);
  EXPECT_EQ(runWith(a->gpuAddress() + 4, 1, 3), race);
  EXPECT_EQ(runWith(0, 1, 2), outside);
  EXPECT_TRUE(contains(text, {"a null pointer"}));
}

TEST_F(Host, BuffersThatArePlacedOverEachOtherShareTheirMemory) {
  MTL::Heap* placed = heap(MTL::HeapTypePlacement);
  a = placed->newBuffer(1024, MTL::ResourceStorageModePrivate, 0)->autorelease();
  b = placed->newBuffer(1024, MTL::ResourceStorageModePrivate, 256)->autorelease();
  EXPECT_EQ(check("a[t] = b[t];"), unwritten);
  EXPECT_EQ(check("a[t + 64] = 1;"), clean);
  EXPECT_EQ(check("a[t] = b[t];"), clean);
  EXPECT_EQ(check("a[i] = b[i % 64];", 128), race);
  EXPECT_EQ(check("a[t + 193] = 1;"), outside);
}

TEST_F(Host, HeapMemoryStartsUnwritten) {
  a = heap()->newBuffer(1024, MTL::ResourceStorageModePrivate)->autorelease();
  EXPECT_EQ(check("b[t] = a[t];"), unwritten);
  EXPECT_EQ(check("a[t] = 1;"), clean);
  EXPECT_EQ(check("b[t] = a[t];"), clean);
  EXPECT_EQ(check("b[t] = a[t + 1];"), unwritten);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
  blit->fillBuffer(a, NS::Range(256, 4), 0);
  blit->endEncoding();
  finish(commands);
  EXPECT_EQ(check("b[t] = a[t + 1];"), clean);
}

TEST_F(Host, WhatAnErrorKeptFromBeingWrittenIsNotReportedLater) {
  MTL::Buffer* skipped = heap()->newBuffer(1024, MTL::ResourceStorageModePrivate)->autorelease();
  MTL::ComputePipelineState* fill = kernel("a[t] = 1;");
  const auto faultAndThenFill = [&](Encoder* encoder) {
    grid()(encoder);
    encoder->setComputePipelineState(fill);
    encoder->setBuffer(skipped, 0, 0);
    grid()(encoder);
  };
  EXPECT_EQ(check(kernel("a[t + 193] = 1;"), {zeros()}, faultAndThenFill), outside);
  a = skipped;
  EXPECT_EQ(check("b[t] = a[t];"), clean);
}

TEST_F(Host, UnboundArgumentsAndShortBytes) {
  MTL::ComputePipelineState* state = pipeline(prelude + R"(
    kernel void k(device uint* a, constant uint* table, constant uint& extra, uint i [[thread_position_in_grid]]) {
      a[i] = table[i];
      if (table[0] != 0) a[i] += extra;
    })");
  const auto runWith = [&](const std::vector<uint32_t>& table) {
    return check(state, {zeros()}, [&](Encoder* encoder) {
      encoder->setBytes(table.data(), 4 * table.size(), 1);
      encoder->dispatchThreads(size(2), size(2));
    });
  };
  EXPECT_EQ(runWith({0, 0}), Kinds{"warning: unbound argument"});
  EXPECT_EQ(runWith({0}), (Kinds{"error: out of bounds", "warning: unbound argument"}));
  EXPECT_EQ(runWith({1, 0}), unbound);
  EXPECT_TRUE(contains(text, {"'extra'", "index 2"}));
}

} // namespace
} // namespace metalloid::test
