// The CUDA device over the fake driver, each case in a process of its own.
#include "fake_driver.hpp"
#include "helpers.hpp"
#include "texture_rig.hpp"

#include <dlfcn.h>

namespace metalloid::test {
namespace {

std::string fakeDriverPath() {
  return NS::Bundle::mainBundle()->bundlePath()->utf8String() + std::string("/../lib/libfake_cuda.so");
}

template <class T> T* fakeSymbol(const char* name) {
  return reinterpret_cast<T*>(dlsym(dlopen(fakeDriverPath().c_str(), RTLD_NOW), name));
}

FakeGpu& fake() { return *fakeSymbol<FakeGpu>("fakeGpu"); }

struct Driver : testing::Test {
  NS::SharedPtr<NS::AutoreleasePool> pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  Setting library{"METALLOID_LIBCUDA", fakeDriverPath()}, device{"METALLOID_DEVICE", ""},
      mode{"METALLOID_COHERENCE", ""};
};

void checkOnlyTheCpuWorks(const std::string& reason) {
  ASSERT_NE(Metalloid::missingGPUReason(), nullptr);
  EXPECT_TRUE(contains(Metalloid::missingGPUReason(), {reason}));
  EXPECT_EQ(MTL::CopyAllDevices()->autorelease()->count(), 1U);
  NS::Error* error = nullptr;
  EXPECT_EQ(Metalloid::newDevice("cuda", &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"there is no device 'cuda'", reason}));
  LoneRig rig;
  EXPECT_STREQ(Metalloid::identifier(rig.device), "cpu");
  MTL::Buffer* data = rig.buffer(Words{1});
  rig.run(rig.pipeline(addOne), {data}, size(1), size(1));
  EXPECT_EQ(read<uint32_t>(data), Words{2});

  const Setting insisting("METALLOID_DEVICE", "cuda");
  EXPECT_EQ(MTL::CreateSystemDefaultDevice(), nullptr);
  EXPECT_EQ(MTL::CopyAllDevices()->autorelease()->count(), 0U);
}

TEST_F(Driver, MissingOrBrokenLeavesTheCpuWorking) {
  const char* const cases[][3] = {
      {"METALLOID_LIBCUDA", "/no/such/libcuda.so", "no NVIDIA driver"},
      {"METALLOID_LIBCUDA", "libm.so.6", "the NVIDIA driver is damaged: it has no cuDriverGetVersion"},
      {"FAKE_CUDA_VERSION", "11080", "too old: it has CUDA 11.8, and 12.0 is needed"},
      {"FAKE_CUDA_INIT", "100", "no NVIDIA card"},
      {"FAKE_CUDA_INIT", "803", "the NVIDIA driver does not start (error 803)"},
      {"FAKE_CUDA_DEVICES", "0", "no NVIDIA card"},
      {"FAKE_CUDA_CAPABILITY", "6", "compute capability 7.0 or later"},
  };
  for (const auto& [variable, value, reason] : cases)
    EXPECT_IN_NEW_PROCESS(setenv(variable, value, 1); checkOnlyTheCpuWorks(reason));
}

void checkTextureTraffic() {
  LoneRig rig;
  const auto* descriptor = TextureRig::describe(MTL::PixelFormatR32Uint, size(1024, 1024));
  MTL::Texture *first = rig.device->newTexture(descriptor)->autorelease(),
               *second = rig.device->newTexture(descriptor)->autorelease();
  const Words patch(600, 7);
  Words seen(600);
  first->replaceRegion({5, 5, 20, 30}, 0, patch.data(), 80);
  for (int round = 0; round < 2; ++round)
    LoneRig::finish(blits(rig.queue, [&](auto* encoder) { encoder->copyFromTexture(first, second); }));
  second->getBytes(seen.data(), 80, {5, 5, 20, 30}, 0);
  EXPECT_EQ(seen, patch);
  EXPECT_EQ(fake().bytesToDevice, 2400U);
  EXPECT_EQ(fake().bytesToHost, 2400U);
}

TEST_F(Driver, MovesOnlyTheTexelsThatTheHostAsksFor) {
  for (const char* wanted : {"on-demand", "eager"})
    EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", wanted, 1); checkTextureTraffic());
}

// Of 20 dispatches that write `data`.
MTL::CommandBuffer* enqueuedAndEncoded(LoneRig& rig, MTL::Buffer* data) {
  MTL::CommandBuffer* commands = rig.queue->commandBuffer();
  commands->enqueue();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(rig.pipeline(addOne));
  encoder->setBuffer(data, 0, 0);
  for (int step = 0; step < 20; ++step) encoder->dispatchThreads(size(1), size(1));
  encoder->endEncoding();
  return commands;
}

void checkLaunchesBeforeTheCommit(MTL::ResourceOptions storage, bool hasSecondQueue, int launches) {
  LoneRig rig;
  if (hasSecondQueue) rig.device->newCommandQueue()->autorelease();
  MTL::CommandBuffer* commands = enqueuedAndEncoded(rig, rig.device->newBuffer(16, storage)->autorelease());
  EXPECT_EQ(fake().launches, launches);
  LoneRig::finish(commands);
  EXPECT_EQ(fake().launches, 20);
}

void checkNothingStartsEarlyOnceAnAddressIsKnown() {
  LoneRig rig;
  MTL::Buffer* data = rig.device->newBuffer(16, MTL::ResourceStorageModePrivate)->autorelease();
  MTL::CommandBuffer* commands =
      enqueuedAndEncoded(rig, Metalloid::newBufferAtAddress(rig.device, data->gpuAddress(), 16)->autorelease());
  EXPECT_EQ(fake().launches, 0);
  LoneRig::finish(commands);
}

void checkALateQueueIsRefusedTheBuffersOfEarlyWork() {
  LoneRig rig;
  const auto newPrivate = [&] { return rig.device->newBuffer(16, MTL::ResourceStorageModePrivate)->autorelease(); };
  MTL::Buffer* data = newPrivate();
  MTL::CommandBuffer* early = enqueuedAndEncoded(rig, data);
  MTL::CommandQueue* late = rig.device->newCommandQueue()->autorelease();
  const auto errorOfFilling = [&](MTL::Buffer* target) {
    MTL::CommandBuffer* commands = late->commandBuffer();
    MTL::BlitCommandEncoder* blit = commands->blitCommandEncoder();
    blit->fillBuffer(target, {0, 16}, 1);
    blit->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();
    return commands->error();
  };
  EXPECT_EQ(errorOfFilling(newPrivate()), nullptr);
  EXPECT_TRUE(contains(message(errorOfFilling(data)), {"not committed but has started", "METALLOID_APPLE_GPU"}));
  LoneRig::finish(early);
  EXPECT_EQ(errorOfFilling(data), nullptr);
}

TEST_F(Driver, OnlyWorkThatNothingElseCanReachStartsEarly) {
  EXPECT_IN_NEW_PROCESS(checkLaunchesBeforeTheCommit(MTL::ResourceStorageModePrivate, false, 0));
  const Setting gpu("METALLOID_APPLE_GPU", "M5");
  EXPECT_IN_NEW_PROCESS(checkLaunchesBeforeTheCommit(MTL::ResourceStorageModePrivate, false, 16));
  EXPECT_IN_NEW_PROCESS(checkLaunchesBeforeTheCommit(MTL::ResourceStorageModeShared, false, 0));
  EXPECT_IN_NEW_PROCESS(checkLaunchesBeforeTheCommit(MTL::ResourceStorageModePrivate, true, 0));
  EXPECT_IN_NEW_PROCESS(checkNothingStartsEarlyOnceAnAddressIsKnown());
  EXPECT_IN_NEW_PROCESS(checkALateQueueIsRefusedTheBuffersOfEarlyWork());
}

void checkRepeatedCommandsAreReplayed() {
  LoneRig rig;
  auto* state = rig.pipeline(addOne);
  MTL::Buffer* data = rig.buffer(Words(8));
  for (int round = 0; round < 6; ++round)
    rig.submit([&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setComputePipelineState(state);
      for (int step = 0; step < 10; ++step) {
        encoder->setBuffer(data, 0, 0);
        encoder->dispatchThreads(size(round == 5 && step == 2 ? 2 : 1), size(1));
      }
    });
  EXPECT_EQ(fake().launches, 60);
  EXPECT_EQ(fake().graphLaunches, 4);
  EXPECT_EQ(fake().graphChanges, 1);
}

TEST_F(Driver, ReplaysRepeatedCommandsAndChangesOnlyWhatDiffers) {
  EXPECT_IN_NEW_PROCESS(checkRepeatedCommandsAreReplayed());
}

void checkWholeCopiesNeedNoUpload() {
  LoneRig rig;
  constexpr size_t count = 100'000;
  Words host(count, 1);
  MTL::Buffer *first = rig.buffer(Words(count, 2)), *second = rig.buffer(Words(count, 3)),
              *between = rig.buffer(Words(count));
  MTL::Buffer* wrapped =
      rig.device->newBuffer(host.data(), 4 * count, MTL::ResourceStorageModeShared, nullptr)->autorelease();
  const uint64_t sent = fake().bytesToDevice;
  MTL::CommandBuffer* last = nullptr;
  const auto copy = [&](MTL::Buffer* from, MTL::Buffer* to) {
    last = rig.queue->commandBuffer();
    MTL::BlitCommandEncoder* blits = last->blitCommandEncoder();
    blits->copyFromBuffer(from, 0, to, 0, 4 * count);
    blits->endEncoding();
    last->commit();
  };
  copy(first, wrapped);
  EXPECT_EQ(fake().bytesToDevice, sent);
  copy(wrapped, between);
  copy(second, wrapped);
  last->waitUntilCompleted();
  EXPECT_TRUE(same(read<uint32_t>(between), Words(count, 2)));
  EXPECT_TRUE(same(host, Words(count, 3)));
}

TEST_F(Driver, SendsNothingToANoCopyBufferThatACopyReplaces) { EXPECT_IN_NEW_PROCESS(checkWholeCopiesNeedNoUpload()); }

void checkEachGpuIsADevice() {
  NS::Array* all = MTL::CopyAllDevices()->autorelease();
  ASSERT_EQ(all->count(), 3U);
  auto* second = all->object<MTL::Device>(1);
  EXPECT_STREQ(Metalloid::identifier(second), "cuda:1");
  EXPECT_EQ(Metalloid::newDevice("cuda:1", nullptr), second);
  EXPECT_EQ(Metalloid::peakBandwidth(second), 1024e9);
  EXPECT_FALSE(second->hasUnifiedMemory());
  NS::Error* error = nullptr;
  EXPECT_EQ(Metalloid::newDevice("cuda:2", &error), nullptr);
  EXPECT_EQ(message(error), "there is no device 'cuda:2': the last GPU is cuda:1");
  EXPECT_EQ(Metalloid::newDevice("gpu", &error), nullptr);
  EXPECT_EQ(message(error), "there is no device 'gpu': the names are cpu, cuda and cuda:N");

  // The program's own context stays current.
  fakeSymbol<int(void*)>("cuCtxSetCurrent")(all);
  LoneRig rig;
  EXPECT_EQ(rig.device, all->object(0));
  EXPECT_NE(rig.device->registryID(), second->registryID());
  MTL::CommandBuffer* commands =
      fill(rig.queue, second->newBuffer(4, MTL::ResourceStorageModeShared)->autorelease(), {0, 4}, 1);
  EXPECT_THROW(Rig::finish(commands), std::runtime_error);
  EXPECT_EQ(message(commands->error()), "fillBuffer: the destination buffer belongs to another device");
  void* current = nullptr;
  fakeSymbol<int(void**)>("cuCtxGetCurrent")(&current);
  EXPECT_EQ(current, static_cast<void*>(all));
}

TEST_F(Driver, MakesEachGpuADevice) {
  EXPECT_IN_NEW_PROCESS(setenv("FAKE_CUDA_DEVICES", "2", 1); checkEachGpuIsADevice());
}

void checkMode(const char* want, const char* advice) {
  const LoneRig rig;
  EXPECT_STREQ(Metalloid::name(Metalloid::coherence(rig.device)), want);
  EXPECT_STREQ(Metalloid::coherenceAdvice(rig.device), advice);
}

void checkUnknownMode() {
  NS::Error* error = nullptr;
  EXPECT_EQ(Metalloid::newDevice("", &error), nullptr);
  EXPECT_EQ(message(error),
            "METALLOID_COHERENCE is 'lazy', and must be on-demand, write-tracking, eager or on-contents");
}

TEST_F(Driver, TakesItsCoherenceModeFromTheEnvironment) {
  EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", "eager", 1); checkMode("eager", "unset METALLOID_COHERENCE"));
  EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", "on-contents", 1); checkMode("on-contents", nullptr));
  EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", "lazy", 1); checkUnknownMode());
}

void checkCodeIsAssembledOnce() {
  const TemporaryFolder cache;
  const Setting setting("XDG_CACHE_HOME", cache.path);
  LoneRig rig;
  for (int round = 0; round < 2; ++round) rig.run(rig.pipeline(addOne), {rig.buffer(Words{1})}, size(1), size(1));
  EXPECT_EQ(fake().launches, 2);
  EXPECT_EQ(fake().assemblies, 1);
}

TEST_F(Driver, AssemblesAKernelOnce) { EXPECT_IN_NEW_PROCESS(checkCodeIsAssembledOnce()); }

void checkTraffic() {
  LoneRig rig;
  {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::Buffer* from = rig.device->newBuffer(40 * mebibyte, MTL::ResourceStorageModeShared)->autorelease();
    MTL::Buffer* to = rig.device->newBuffer(40 * mebibyte, MTL::ResourceStorageModeShared)->autorelease();
    Rig::finish(copy(rig.queue, from, to));
    EXPECT_EQ(fake().bytesToDevice + fake().bytesToHost, 0U) << "the host has not asked to see either";
    for (const uint8_t value : {uint8_t(1), uint8_t(2), uint8_t(3)}) {
      std::memset(from->contents(), value, from->length());
      Rig::finish(copy(rig.queue, from, to));
      EXPECT_TRUE(read<uint8_t>(to) == Bytes(to->length(), value));
    }
    EXPECT_GE(fake().bytesPinned, from->length());
  }
  EXPECT_EQ(fake().bytesPinned, 0U);
  EXPECT_EQ(fake().bytesAllocated, 0U);
}

TEST_F(Driver, PinsWhatMovesOftenAndGivesAllBack) { EXPECT_IN_NEW_PROCESS(checkTraffic()); }

void checkReuse() {
  const LoneRig rig;
  const auto cycle = [&](size_t length) {
    const auto made = NS::TransferPtr(rig.device->newBuffer(length, MTL::ResourceStorageModeShared));
    EXPECT_TRUE(read<uint8_t>(made.get()) == Bytes(length));
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    Rig::finish(fill(rig.queue, made.get(), {0, length}, 1));
  };
  for (size_t round = 0; round < 10; ++round)
    for (const size_t length : {mebibyte, 5 * mebibyte}) cycle(length - round * 1000);
  EXPECT_EQ(fake().allocations, 2);

  for (size_t length = mebibyte; length < 20 * mebibyte; length += length / 2) cycle(length);
  EXPECT_GT(fake().bytesAllocated, 16 * mebibyte);
  EXPECT_LE(fake().bytesAllocated, FakeGpu::memorySize / 32);
  for (int half = 0; half < 2; ++half)
    EXPECT_NE(rig.device->newBuffer(FakeGpu::memorySize / 2 - mebibyte, MTL::ResourceStorageModePrivate)->autorelease(),
              nullptr);
}

TEST_F(Driver, ReusesALittleFreedMemoryAndGivesItUpWhenNeeded) { EXPECT_IN_NEW_PROCESS(checkReuse()); }

void checkFork() {
  LoneRig rig;
  MTL::Buffer *data = rig.buffer(Bytes(mebibyte, 5)), *seen = rig.buffer(Bytes(mebibyte));
  EXPECT_EQ(read<uint8_t>(data), Bytes(mebibyte, 5));
  expectInForkedChild([&] {
    MTL::CommandBuffer* commands = fill(rig.queue, data, {0, mebibyte}, 9);
    EXPECT_THROW(Rig::finish(commands), std::runtime_error);
    EXPECT_TRUE(contains(message(commands->error()), {"forked after the NVIDIA driver was opened"}));
    NS::Error* error = nullptr;
    EXPECT_EQ(Metalloid::newDevice("cuda", &error), nullptr);
    EXPECT_TRUE(contains(message(error), {"forked after the NVIDIA driver was opened"}));
    rig.pool = nullptr;
  });
  Rig::finish(fill(rig.queue, data, {0, mebibyte}, 6));
  EXPECT_TRUE(read<uint8_t>(data) == Bytes(mebibyte, 6));
  bytesOf(data)[70000] = 7;
  Rig::finish(copy(rig.queue, data, seen));
  EXPECT_EQ(bytesOf(seen)[70000], 7);
}

TEST_F(Driver, RefusesAForkedChildWhoseReleasesLeaveTheParentAlone) {
  for (const char* name : {"on-demand", "write-tracking"})
    EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", name, 1); checkFork());
}

void checkLoss() {
  LoneRig rig;
  MTL::Buffer* data = rig.buffer(Bytes(mebibyte, 5));
  EXPECT_EQ(read<uint8_t>(data), Bytes(mebibyte, 5));
  MTL::SharedEvent* event = rig.device->newSharedEvent()->autorelease();
  fake().faultsAtNextLaunch = true;
  for (const auto code : {MTL::CommandBufferErrorPageFault, MTL::CommandBufferErrorDeviceRemoved}) {
    MTL::CommandBuffer* commands = fill(rig.queue, data, {0, mebibyte}, 6);
    if (code == MTL::CommandBufferErrorPageFault) encodeDispatch(commands, rig.pipeline(addOne), data);
    commands->encodeSignalEvent(event, code);
    EXPECT_THROW(Rig::finish(commands), std::runtime_error);
    EXPECT_EQ(commands->error()->code(), NS::Integer(code));
    EXPECT_TRUE(contains(message(commands->error()), {"the device is lost", "CUDA_ERROR_ILLEGAL_ADDRESS"}));
    EXPECT_EQ(event->signaledValue(), code);
    EXPECT_EQ(read<uint8_t>(data), Bytes(mebibyte, 5));
  }
  EXPECT_EQ(rig.device->newBuffer(4, MTL::ResourceStorageModeShared), nullptr);
}

TEST_F(Driver, LosesTheDeviceAfterAFaultAndKeepsTheHostsBytes) {
  for (const char* name : {"on-demand", "write-tracking", "eager"})
    EXPECT_IN_NEW_PROCESS(setenv("METALLOID_COHERENCE", name, 1); checkLoss());
}

void checkLossBy(int result, MTL::CommandBufferError ofRunningWork, const char* cause) {
  LoneRig rig;
  MTL::Buffer* data = rig.buffer(Words(64));
  MTL::ComputePipelineState* state = rig.pipeline(addOne);
  fake().fault = result;
  fake().faultsAtNextLaunch = true;
  for (const auto code : {ofRunningWork, MTL::CommandBufferErrorDeviceRemoved}) {
    MTL::CommandBuffer* commands = rig.queue->commandBuffer();
    encodeDispatch(commands, state, data);
    EXPECT_THROW(Rig::finish(commands), std::runtime_error);
    EXPECT_EQ(commands->error()->code(), NS::Integer(code));
    EXPECT_TRUE(contains(message(commands->error()), {"the device is lost", cause, std::to_string(result)}));
  }
}

TEST_F(Driver, NamesEachCauseOfALostDevice) {
  EXPECT_IN_NEW_PROCESS(checkLossBy(702, MTL::CommandBufferErrorTimeout, "time limit"));
  EXPECT_IN_NEW_PROCESS(checkLossBy(716, MTL::CommandBufferErrorPageFault, "a fault"));
  for (const auto& [result, cause] : {std::pair(214, "memory"),
                                      {220, "NVLink"},
                                      {226, "contained"},
                                      {721, "tensor memory"},
                                      {810, "Multi-Process"},
                                      {911, "outside CUDA"}})
    EXPECT_IN_NEW_PROCESS(checkLossBy(result, MTL::CommandBufferErrorDeviceRemoved, cause));
}

void checkBrokenGpu() {
  const Setting count("FAKE_CUDA_DEVICES", "2"), broken("FAKE_CUDA_BROKEN", "0");
  EXPECT_STREQ(Metalloid::identifier(LoneRig().device), "cuda:1");
  NS::Error* error = nullptr;
  EXPECT_EQ(Metalloid::newDevice("cuda:0", &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"the device 'cuda:0' cannot be used", "cuDeviceGetName"}));
}

TEST_F(Driver, LeavesOutOnlyTheGpuThatDoesNotAnswer) { EXPECT_IN_NEW_PROCESS(checkBrokenGpu()); }

// The fake's addresses are the host's.
void checkTails() {
  const Setting virtualMemory("FAKE_CUDA_VIRTUAL_MEMORY", "1");
  const LoneRig rig;
  {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    for (const size_t length : {size_t(4), mebibyte, 35 * mebibyte, 35 * mebibyte, 35 * mebibyte}) {
      MTL::Buffer* made = rig.device->newBuffer(length, MTL::ResourceStorageModePrivate)->autorelease();
      EXPECT_EQ(reinterpret_cast<const volatile char*>(made->gpuAddress())[length + 64 * mebibyte - 1], 0);
    }
    EXPECT_EQ(fake().bytesAllocated, (16 + 8 + 3 * 36) * mebibyte) << "one piece of tail, one slab and three blocks";
  }
  EXPECT_EQ(fake().bytesAllocated, (16 + 8) * mebibyte);
}

TEST_F(Driver, MapsEveryTailForFarReadsToTheSameMemory) { EXPECT_IN_NEW_PROCESS(checkTails()); }

// The real driver loads libraries, which another thread cannot do while the caller is in a library's initializer.
void checkAssemblersThread() {
  setenv("METALLOID_CACHE_MB", "0", 1);
  LoneRig rig;
  rig.run(rig.pipeline(addOne), {rig.buffer(Words{1})}, size(1), size(1));
  EXPECT_EQ(fake().lastAssembler, gettid());
}

TEST_F(Driver, AssemblesOnTheCallersThread) { EXPECT_IN_NEW_PROCESS(checkAssemblersThread()); }

void checkLargeFrames() {
  LoneRig rig;
  MTL::Buffer* data = rig.buffer(Words(64));
  auto* state = rig.pipeline(R"(kernel void k(device uint* data) {
    uint a[120000], b[120000], c[120000];
    a[data[0]] = 1, b[data[1]] = 2, c[data[2]] = 3;
    data[3] = a[data[4]] + b[data[5]] + c[data[6]];
  })");
  rig.run(state, {data}, size(32 * 3, 5), size(32));
  EXPECT_EQ(fake().threadsLaunched, 32U * 3 * 5);
  EXPECT_EQ(fake().launches, 3 * 5) << "the fake GPU spares room for one threadgroup";
  const NS::Error* error = rig.submit([&](Encoder* encoder) {
                                encoder->setComputePipelineState(state);
                                encoder->setBuffer(data, 0, 0);
                                encoder->dispatchThreads(size(1024), size(1024));
                              })
                               ->error();
  EXPECT_EQ(error->code(), NS::Integer(MTL::CommandBufferErrorOutOfMemory));
  EXPECT_TRUE(
      contains(message(error), {"the thread variables of kernel 'k' need 14745", "bytes for each threadgroup"}));
}

TEST_F(Driver, SplitsAGridWhoseFramesDoNotFitAtOnce) { EXPECT_IN_NEW_PROCESS(checkLargeFrames()); }

} // namespace
} // namespace metalloid::test
