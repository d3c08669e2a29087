// Queues, handlers and events. The suite Queues needs no kernel, and so also runs on the fake GPU.
#include "helpers.hpp"

#include <QuartzCore/QuartzCore.hpp>

#include <cfenv>
#include <future>
#include <numeric>
#include <thread>

namespace metalloid::test {
namespace {

using namespace std::chrono_literals;
using Queues = Rig;
using Dispatches = Rig;

TEST_F(Queues, RunWhileNobodyWaits) {
  MTL::Buffer* data = output<uint8_t>(100);
  // The second commit finds the queue's thread asleep.
  for (const uint8_t value : {uint8_t(1), uint8_t(2)}) {
    MTL::CommandBuffer* commands = fill(queue, data, {0, 100}, value);
    commands->commit();
    while (commands->status() != MTL::CommandBufferStatusCompleted) std::this_thread::sleep_for(1ms);
    EXPECT_EQ(read<uint8_t>(data), Bytes(100, value));
    std::this_thread::sleep_for(20ms);
  }
}

TEST_F(Queues, CallHandlersInOrderOnAnotherThreadBeforeALaterWaitEnds) {
  std::vector<int> order, want(200);
  std::iota(want.begin(), want.end(), 0);
  for (const int i : want) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    commands->addCompletedHandler([&, i, caller = std::this_thread::get_id()](MTL::CommandBuffer*) {
      order.push_back(std::this_thread::get_id() == caller ? -1 : i);
    });
    commands->commit();
  }
  finish(queue->commandBuffer());
  EXPECT_EQ(order, want);
}

TEST_F(Queues, LetAHandlerCommitWaitAndThrow) {
  MTL::Buffer* data = output<uint8_t>(4);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->addCompletedHandler([](MTL::CommandBuffer*) { throw std::runtime_error("on purpose"); });
  commands->addCompletedHandler([&](MTL::CommandBuffer* done) {
    done->waitUntilCompleted();
    finish(fill(queue, data, {0, 4}, 8));
  });
  finish(commands);
  EXPECT_EQ(read<uint8_t>(data), Bytes(4, 8));
}

TEST_F(Queues, OutliveAHandlerThatEndsItsThread) {
  int ended = 0;
  testing::internal::CaptureStderr();
  for (int round = 0; round < 2; ++round) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    commands->addCompletedHandler([](MTL::CommandBuffer*) { pthread_exit(nullptr); });
    commands->addCompletedHandler([&](MTL::CommandBuffer*) { ++ended; });
    finish(commands);
  }
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), {"tried to end its thread"}));
  EXPECT_EQ(ended, 2);
}

TEST_F(Queues, GoOnWhileAHandlerBlocks) {
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  bool wasSignalled = false;
  MTL::CommandBuffer *first = queue->commandBuffer(), *second = queue->commandBuffer();
  first->addCompletedHandler([&](MTL::CommandBuffer*) { wasSignalled = event->waitUntilSignaledValue(1, UINT64_MAX); });
  second->encodeSignalEvent(event, 1);
  first->commit();
  finish(second);
  EXPECT_TRUE(wasSignalled);
}

TEST_F(Queues, HoldBackCommandBuffersPastTheirCapacity) {
  MTL::CommandQueue* narrow = device->newCommandQueue(1)->autorelease();
  MTL::SharedEvent* gate = device->newSharedEvent()->autorelease();
  MTL::CommandBuffer* first = narrow->commandBuffer();
  first->encodeWait(gate, 1);
  first->commit();
  auto second = std::async(std::launch::async, [&] { return narrow->commandBuffer() != nullptr; });
  EXPECT_EQ(second.wait_for(30ms), std::future_status::timeout);
  gate->setSignaledValue(1);
  EXPECT_TRUE(second.get());
}

TEST_F(Queues, FinishTheirWorkAfterTheyAreReleased) {
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  MTL::Buffer* data = output<uint8_t>(4);
  {
    const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
    MTL::CommandQueue* own = device->newCommandQueue()->autorelease();
    MTL::CommandBuffer *gated = own->commandBuffer(), *commands = fill(own, data, {0, 4}, 6);
    gated->encodeWait(event, 1);
    gated->commit();
    commands->encodeSignalEvent(event, 2);
    commands->commit();
  }
  event->setSignaledValue(1);
  ASSERT_TRUE(event->waitUntilSignaledValue(2, 60000));
  EXPECT_EQ(read<uint8_t>(data), Bytes(4, 6));
}

TEST_F(Queues, ListenersOnOneDispatchQueueTakeTurns) {
  auto* first = fresh<MTL::SharedEventListener>();
  auto* second = MTL::SharedEventListener::alloc()->init(first->dispatchQueue())->autorelease();
  EXPECT_EQ(second->dispatchQueue(), first->dispatchQueue());
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  bool wasOvertaken = true;
  event->notifyListener(
      first, 1, [&](MTL::SharedEvent* source, uint64_t) { wasOvertaken = source->waitUntilSignaledValue(3, 50); });
  event->notifyListener(second, 2, [](MTL::SharedEvent* source, uint64_t) { source->setSignaledValue(3); });
  event->setSignaledValue(2);
  ASSERT_TRUE(event->waitUntilSignaledValue(3, 60'000));
  EXPECT_FALSE(wasOvertaken);
}

TEST_F(Queues, NotifyListenersOfSharedEvents) {
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  const auto heard = std::make_shared<std::promise<uint64_t>>();
  event->notifyListener(fresh<MTL::SharedEventListener>(), 5, [=](MTL::SharedEvent* source, uint64_t value) {
    heard->set_value(source->signaledValue() + value);
  });
  event->setSignaledValue(4);
  EXPECT_FALSE(event->waitUntilSignaledValue(5, 1));
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->encodeSignalEvent(event, 70);
  commands->encodeSignalEvent(event, 6);
  finish(commands);
  EXPECT_EQ(heard->get_future().get(), 75U);
}

TEST_F(Queues, GiveTimesThatFollowOneAnother) {
  MTL::Buffer* data = device->newBuffer(mebibyte, MTL::ResourceStorageModePrivate)->autorelease();
  double latest = CACurrentMediaTime();
  std::vector<MTL::CommandBuffer*> all(100);
  for (auto& commands : all) (commands = fill(queue, data, {0, mebibyte}, 1))->commit();
  all.back()->waitUntilCompleted();
  for (const MTL::CommandBuffer* commands : all) {
    EXPECT_LE(latest, commands->GPUStartTime());
    EXPECT_LT(commands->GPUStartTime(), latest = commands->GPUEndTime());
    EXPECT_LE(commands->kernelStartTime(), commands->kernelEndTime());
  }
  EXPECT_LE(latest, CACurrentMediaTime());
}

TEST_F(Queues, ArePacedByASemaphoreThatHandlersSignal) {
  dispatch_semaphore_t room = dispatch_semaphore_create(2);
  MTL::SharedEvent* gate = device->newSharedEvent()->autorelease();
  MTL::CommandBuffer* commands = nil;
  for (uint64_t value = 1; value <= 2; ++value) {
    EXPECT_EQ(dispatch_semaphore_wait(room, DISPATCH_TIME_NOW), 0);
    commands = queue->commandBuffer();
    commands->encodeWait(gate, value);
    commands->addCompletedHandler([=](MTL::CommandBuffer*) { dispatch_semaphore_signal(room); });
    commands->commit();
  }
  const double before = CACurrentMediaTime();
  EXPECT_NE(dispatch_semaphore_wait(room, dispatch_time(DISPATCH_TIME_NOW, 5 * NSEC_PER_MSEC)), 0);
  EXPECT_GE(CACurrentMediaTime() - before, 0.005);
  gate->setSignaledValue(2);
  EXPECT_EQ(dispatch_semaphore_wait(room, DISPATCH_TIME_FOREVER), 0);
  EXPECT_EQ(dispatch_semaphore_wait(room, dispatch_time(DISPATCH_TIME_NOW, INT64_MAX)), 0);
  commands->waitUntilCompleted();
  dispatch_release(room);
}

TEST_F(Dispatches, LogToTheHandlersOfTheirLogState) {
  MTL::CompileOptions* options = safeMath();
  options->setEnableLogging(true);
  auto* state = pipeline(library(prelude + R"(
    constant os_log own("org.example", "physics");
    kernel void k(device uint* n) { own.log_debug("unseen"); for (uint i = 0; i < *n; ++i) own.log_error("at %u", i); })",
                                 options));
  std::vector<std::string> heard;
  NS::Error* error = nullptr;
  const auto logState = [&](const std::string& name, NS::Integer bytes) {
    auto* descriptor = fresh<MTL::LogStateDescriptor>();
    descriptor->setLevel(MTL::LogLevelError);
    descriptor->setBufferSize(bytes);
    MTL::LogState* made = device->newLogState(descriptor, &error)->autorelease();
    made->addLogHandler([&, name](NS::String* subsystem, NS::String* category, MTL::LogLevel level, NS::String* text) {
      heard.push_back(name + " " + subsystem->utf8String() + " " + category->utf8String() + " " +
                      std::to_string(level) + " " + text->utf8String());
    });
    return made;
  };
  EXPECT_EQ(logState("small", 1023), nullptr);
  EXPECT_EQ(error->code(), NS::Integer(MTL::LogStateErrorInvalidSize));

  auto* ofQueue = fresh<MTL::CommandQueueDescriptor>();
  ofQueue->setLogState(logState("queue", 1024));
  MTL::CommandQueue* logging = device->newCommandQueue(ofQueue)->autorelease();
  auto* ofCommands = fresh<MTL::CommandBufferDescriptor>();
  ofCommands->setLogState(logState("own", 1024));
  const auto log = [&](MTL::CommandBuffer* commands, uint32_t count) {
    heard.clear();
    encodeDispatch(commands, state, buffer(Words{count}));
    finish(commands);
    return heard;
  };
  using Lines = std::vector<std::string>;
  EXPECT_EQ(log(logging->commandBuffer(), 2),
            (Lines{"queue org.example physics 4 at 0", "queue org.example physics 4 at 1"}));
  EXPECT_EQ(log(logging->commandBuffer(ofCommands), 1), Lines{"own org.example physics 4 at 0"});
  EXPECT_TRUE(contains(log(logging->commandBuffer(), 100).back(), {"the log is full"}));
}

TEST_F(Dispatches, KeepEachOfManySetBytes) {
  auto* state = pipeline(prelude + R"(
    kernel void k(device uint* out, constant uint* table, constant uint& at) { out[at] = table[at % 1000]; })");
  MTL::Buffer* out = output<uint32_t>(100);
  Words want(100);
  run(state, {out}, size(0), size(1), [&](Encoder* encoder) {
    for (uint32_t at = 0; at < want.size(); ++at) {
      const Words table = randomValues<uint32_t>(1000, 0, UINT32_MAX, at);
      want[at] = table[at];
      encoder->setBytes(table.data(), 4000, 1);
      encoder->setBytes(&at, 4, 2);
      encoder->setBytes(nullptr, 0, 3);
      encoder->dispatchThreads(size(1), size(1));
    }
  });
  EXPECT_EQ(read<uint32_t>(out), want);
}

TEST_F(Dispatches, AreOrderedByBarriersAndFences) {
  auto* state = pipeline(addOne);
  MTL::Buffer* data = buffer(Words(5000));
  MTL::Fence* fence = device->newFence()->autorelease();
  MTL::CommandBuffer* commands = queue->commandBufferWithUnretainedReferences();
  for (int pass = 0; pass < 2; ++pass) {
    Encoder* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
    if (pass > 0) encoder->waitForFence(fence);
    encoder->setComputePipelineState(state);
    encoder->setBuffer(data, 0, 0);
    encoder->dispatchThreads(size(5000), size(64));
    encoder->memoryBarrier(MTL::BarrierScopeBuffers);
    encoder->dispatchThreads(size(5000), size(64));
    encoder->updateFence(fence);
    encoder->endEncoding();
  }
  finish(commands);
  EXPECT_EQ(read<uint32_t>(data), Words(5000, 4));
}

TEST_F(Dispatches, IgnoreTheCallersFloatingPointMode) {
  auto* state = pipeline(prelude + "kernel void k(device float* x) { x[0] += x[1]; }");
  MTL::Buffer* data = buffer(std::vector{1.0F, 1e-10F});
  std::fesetround(FE_UPWARD);
  run(state, {data}, size(1), size(1));
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(read<float>(data)[0], 1.0F);
}

} // namespace
} // namespace metalloid::test
