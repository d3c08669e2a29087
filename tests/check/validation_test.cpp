// What a program does with the API that works here, and that a Mac refuses or gets wrong.
#include "check_rig.hpp"

namespace metalloid::test {
namespace {

using Encoder = MTL::ComputeCommandEncoder;

struct Validation : CheckRig {
  static Kinds warning(const std::string& kind) { return {"warning: " + kind}; }

  static void encode(
      MTL::CommandBuffer* commands, MTL::ComputePipelineState* state, const std::vector<MTL::Buffer*>& buffers,
      const Encode& more = [](Encoder*) {}) {
    Encoder* encoder = commands->computeCommandEncoder();
    encoder->setComputePipelineState(state);
    for (size_t index = 0; index < buffers.size(); ++index) encoder->setBuffer(buffers[index], 0, index);
    more(encoder);
    grid()(encoder);
    encoder->endEncoding();
  }

  Kinds kindsOf(MTL::CommandBuffer* commands) {
    commands->commit();
    commands->waitUntilCompleted();
    return kindsAfter(commands);
  }

  Kinds withBytes(const std::string& type, size_t length) {
    return check(pipeline(prelude + "kernel void k(device uint* o, " + type + " x) { *o = *x; }"), {zeros()},
                 [&](Encoder* encoder) {
                   encoder->setBytes(std::vector<char>(length).data(), length, 1);
                   grid(1, 1)(encoder);
                 });
  }

  MTL::Buffer* untracked() { return device->newBuffer(1024, MTL::ResourceHazardTrackingModeUntracked)->autorelease(); }
};

TEST_F(Validation, BytesAreReadOnlyAndFew) {
  EXPECT_EQ(withBytes("const device uint*", 4096), clean);
  EXPECT_EQ(withBytes("constant uint*", 4100), warning("too many bytes"));
  EXPECT_EQ(withBytes("device uint*", 4), warning("writable bytes"));
  EXPECT_TRUE(contains(text, {"program_source:3:", "'x' at index 1"}));
  Metalloid::setCheckMode(Metalloid::CheckMode::Strict);
  EXPECT_EQ(withBytes("device uint*", 4), Kinds{"error: writable bytes"});
}

TEST_F(Validation, AnArgumentThatTheRunPassesByMustBeBoundAllTheSame) {
  MTL::ComputePipelineState* state = kernel("if (a[t]) a[t] = b[t];");
  EXPECT_EQ(check(state, {zeros()}, grid()), warning("unbound argument"));
  EXPECT_EQ(check(state, {zeros(), buffer("x", 1)}, grid()), warning("short argument"));
  EXPECT_EQ(check(state, {zeros(), zeros(1)}, grid()), clean);
  state = pipeline(prelude + "kernel void k(device uint* a, threadgroup uint* s) { if (*a) *s = 1; }");
  EXPECT_EQ(check(state, {zeros()}, grid()), warning("unbound argument"));
}

TEST_F(Validation, AnEncoderMustEnd) {
  {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    queue->commandBuffer()->blitCommandEncoder();
  }
  EXPECT_EQ(kindsOf(queue->commandBuffer()), warning("encoder not ended"));
}

TEST_F(Validation, AFunctionWithConstantsMustBeSpecialized) {
  MTL::Library* code =
      library(prelude + "constant uint n [[function_constant(0)]]; kernel void k(device uint* o) { *o = n; }");
  pipeline(code, "k", MTL::FunctionConstantValues::alloc()->init()->autorelease());
  EXPECT_EQ(kindsOf(queue->commandBuffer()), clean);
  const auto plain = NS::TransferPtr(code->newFunction(string("k")));
  NS::Error* error = nullptr;
  EXPECT_TRUE(NS::TransferPtr(device->newComputePipelineState(plain.get(), &error)));
  EXPECT_EQ(kindsOf(queue->commandBuffer()), warning("unspecialized function"));
  Metalloid::setCheckMode(Metalloid::CheckMode::Strict);
  EXPECT_FALSE(device->newComputePipelineState(plain.get(), &error));
  EXPECT_TRUE(contains(message(error), {"function constant 'n'"}));
}

TEST_F(Validation, OnlyManagedStorageIsSynchronized) {
  for (const MTL::ResourceOptions mode : {MTL::ResourceStorageModeManaged, MTL::ResourceStorageModeShared}) {
    const Kinds wanted = mode == MTL::ResourceStorageModeManaged ? clean : warning("not managed");
    MTL::Buffer* data = device->newBuffer(16, mode)->autorelease();
    data->didModifyRange({0, 16});
    EXPECT_EQ(kindsOf(queue->commandBuffer()), wanted);
    MTL::CommandBuffer* commands = queue->commandBuffer();
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    blit->synchronizeResource(data);
    blit->endEncoding();
    EXPECT_EQ(kindsOf(commands), wanted);
  }
}

TEST_F(Validation, UnretainedReferencesLastUntilTheWorkIsDone) {
  enum Time { BeforeTheCommit, WhileItWaits, Afterwards };
  MTL::ComputePipelineState* state = kernel("a[t] = t;");
  for (const Time released : {BeforeTheCommit, WhileItWaits, Afterwards}) {
    auto data = NS::TransferPtr(device->newBuffer(256, MTL::ResourceStorageModeShared));
    MTL::SharedEvent* start = device->newSharedEvent()->autorelease();
    MTL::CommandBuffer* commands = queue->commandBufferWithUnretainedReferences();
    commands->encodeWait(start, 1);
    encode(commands, state, {data.get()});
    if (released == BeforeTheCommit) data.reset();
    commands->commit();
    if (released == WhileItWaits) data.reset();
    start->setSignaledValue(1);
    commands->waitUntilCompleted();
    data.reset();
    EXPECT_EQ(kindsAfter(commands), released == Afterwards ? clean : warning("released resource")) << released;
  }
}

TEST_F(Validation, UntrackedBuffersNeedAFenceBetweenEncoders) {
  MTL::ComputePipelineState* copy = kernel("a[t] = b[t];");
  MTL::Buffer *x = untracked(), *y = untracked(), *z = untracked(), *tracked = zeros();
  MTL::Fence *first = device->newFence()->autorelease(), *second = device->newFence()->autorelease();
  struct Pass {
    MTL::Buffer *to, *from;
    MTL::Fence *waits = nullptr, *updates = nullptr;
  };
  const auto kindsFor = [&](const std::vector<Pass>& passes) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    for (const Pass& pass : passes)
      encode(commands, copy, {pass.to, pass.from}, [&](Encoder* encoder) {
        if (pass.waits) encoder->waitForFence(pass.waits);
        if (pass.updates) encoder->updateFence(pass.updates);
      });
    return kindsOf(commands);
  };
  EXPECT_EQ(kindsFor({{x, y}, {z, x}}), warning("missing fence"));
  EXPECT_EQ(kindsFor({{x, y}, {y, z}}), warning("missing fence"));
  EXPECT_EQ(kindsFor({{x, y, nullptr, first}, {z, x, second}}), warning("missing fence"));
  EXPECT_EQ(kindsFor({{x, y}, {z, y}}), clean);
  EXPECT_EQ(kindsFor({{x, y, nullptr, first}, {z, y, first, second}, {y, x, second}}), clean);
  EXPECT_EQ(kindsFor({{tracked, x}, {x, tracked}}), clean);

  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
  blit->fillBuffer(x, {0, 256}, 1);
  blit->endEncoding();
  encode(commands, copy, {y, x});
  EXPECT_EQ(kindsOf(commands), warning("missing fence"));
}

TEST_F(Validation, WhatAPointerReachesMustBeResident) {
  MTL::Buffer *target = zeros(), *pointer = buffer(std::vector{target->gpuAddress()});
  MTL::ComputePipelineState* state = kernel("(*(device uint* device*)a)[t] = t;");
  const auto kindsFor = [&](const Encode& declare) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    encode(commands, state, {pointer}, declare);
    return kindsOf(commands);
  };
  EXPECT_EQ(kindsFor([](Encoder*) {}), warning("not resident"));
  EXPECT_EQ(read<uint32_t>(target)[63], 63U);
  EXPECT_EQ(kindsFor([&](Encoder* encoder) { encoder->useResource(target, MTL::ResourceUsageWrite); }), clean);
  EXPECT_EQ(kindsFor([&](Encoder* encoder) { encoder->setBuffer(target, 0, 1); }), clean);
  MTL::ResidencySet* set =
      device->newResidencySet(MTL::ResidencySetDescriptor::alloc()->init()->autorelease(), nullptr)->autorelease();
  queue->addResidencySet(set);
  set->addAllocation(target);
  EXPECT_EQ(kindsFor([](Encoder*) {}), warning("not resident"));
  set->commit();
  EXPECT_EQ(kindsFor([](Encoder*) {}), clean);
}

// A kernel that stores outside its buffer, races, and gets bytes for a writable argument.
struct Careless : Rig {
  void TestBody() override {
    MTL::Buffer* out = output<uint32_t>(4);
    run(pipeline(prelude + R"(kernel void k(device uint* o, device uint* x, uint i [[thread_position_in_grid]]) {
          o[i % 5] = *x + i; })"),
        {out}, size(64), size(64), [](Encoder* encoder) { encoder->setBytes("four", 4, 1); });
    const std::string reports = Metalloid::takeCheckReports().text->utf8String();
    std::exit(int(std::ranges::count(reports, '\n') == 0 || reports.find("error") != reports.npos ||
                  reports.find("race") != reports.npos));
  }
};

TEST(ApplesSwitches, PrintTheirOwnFindingsAndFailNothing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("MTL_DEBUG_LAYER", "1", 1);
  EXPECT_EXIT(Careless().TestBody(), testing::ExitedWithCode(0),
              "^warning: writable bytes in kernel 'k'[^\n]*\nhelp: [^\n]*\n$");
  unsetenv("MTL_DEBUG_LAYER");
}

TEST(ApplesSwitches, ValidateKernelsAndFailNothing) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("MTL_SHADER_VALIDATION", "1", 1);
  EXPECT_EXIT(Careless().TestBody(), testing::ExitedWithCode(0), "^program_source:4:[0-9]+: warning: out of bounds");
  unsetenv("MTL_SHADER_VALIDATION");
}

} // namespace
} // namespace metalloid::test
