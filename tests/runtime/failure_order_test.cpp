// Whoever wakes on an event finds the failures before it, and what their handlers did.
#include "helpers.hpp"

#include <future>
#include <thread>

namespace metalloid::test {
namespace {

using namespace std::chrono_literals;

struct FailureOrder : Rig {
  const uint64_t ample = patientSeconds(30) * 1000UL;

  // Its handler is slow to note the failure.
  MTL::CommandBuffer* failing(const std::function<void()>& alsoInHandler = [] {}) {
    MTL::CommandBuffer* commands = fill(queue, nullptr, {0, 4}, 1);
    commands->addCompletedHandler([this, alsoInHandler](MTL::CommandBuffer* done) {
      alsoInHandler();
      std::this_thread::sleep_for(20ms);
      isNoted = done->error() != nullptr;
    });
    return commands;
  }

  static MTL::CommandBuffer* commitWithSignal(MTL::CommandBuffer* commands, MTL::Event* which, uint64_t value = 1) {
    commands->encodeSignalEvent(which, value);
    commands->commit();
    return commands;
  }

  void TearDown() override { finish(queue->commandBuffer()); }

  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  std::atomic<bool> isNoted = false;
};

TEST_F(FailureOrder, ForAWaitOnTheHost) {
  MTL::CommandBuffer* commands = commitWithSignal(failing(), event);
  ASSERT_TRUE(event->waitUntilSignaledValue(1, ample));
  EXPECT_TRUE(isNoted);
  EXPECT_EQ(commands->status(), MTL::CommandBufferStatusError);
}

TEST_F(FailureOrder, WithNoHandler) {
  for (uint64_t round = 1; round <= 20; ++round) {
    MTL::CommandBuffer* commands = commitWithSignal(fill(queue, nullptr, {0, 4}, 1), event, round);
    while (event->signaledValue() < round) std::this_thread::yield();
    ASSERT_NE(commands->error(), nullptr);
  }
}

TEST_F(FailureOrder, ForAListener) {
  std::promise<bool> seen;
  event->notifyListener(MTL::SharedEventListener::sharedListener(), 1,
                        [&](MTL::SharedEvent*, uint64_t) { seen.set_value(isNoted); });
  commitWithSignal(failing(), event);
  EXPECT_TRUE(seen.get_future().get());
}

TEST_F(FailureOrder, ForTheSignalOfALaterCommandBuffer) {
  failing()->commit();
  commitWithSignal(queue->commandBuffer(), event);
  ASSERT_TRUE(event->waitUntilSignaledValue(1, ample));
  EXPECT_TRUE(isNoted);
}

TEST_F(FailureOrder, ForAnotherQueue) {
  MTL::CommandBuffer* follower = device->newCommandQueue()->autorelease()->commandBuffer();
  follower->encodeWait(event, 1);
  commitWithSignal(failing(), event);
  finish(follower);
  EXPECT_TRUE(isNoted);
}

TEST_F(FailureOrder, TheHandlerItselfSeesTheSignals) {
  std::atomic<uint64_t> seen = 0;
  commitWithSignal(failing([&] { seen = event->waitUntilSignaledValue(2, ample) ? event->signaledValue() : 0; }),
                   event);
  commitWithSignal(queue->commandBuffer(), event, 2);
  ASSERT_TRUE(event->waitUntilSignaledValue(1, ample));
  EXPECT_TRUE(isNoted);
  EXPECT_EQ(seen, 2U);
}

TEST_F(FailureOrder, AHandlerThatWaitsForTheWaiterIsNoDeadlock) {
  std::promise<void> woken;
  MTL::CommandBuffer* commands = commitWithSignal(failing([&] { woken.get_future().wait(); }), event);
  EXPECT_TRUE(event->waitUntilSignaledValue(1, ample));
  EXPECT_EQ(commands->status(), MTL::CommandBufferStatusError);
  woken.set_value();
  commands->waitUntilCompleted();
}

TEST_F(FailureOrder, AFaultEndsTheWaitThatFollowsItsSignal) {
  if (Metalloid::kind(device) != Metalloid::DeviceKind::CPU) GTEST_SKIP() << "a fault would lose the GPU";
  MTL::CommandBuffer* commands = queue->commandBuffer();
  Encoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline(addOne));
  encoder->dispatchThreads(size(1), size(1));
  encoder->endEncoding();
  commands->encodeSignalEvent(event, 1);
  commands->encodeWait(event, 2);
  commands->addCompletedHandler([&](MTL::CommandBuffer* done) { isNoted = done->error() != nullptr; });
  commands->commit();
  EXPECT_TRUE(event->waitUntilSignaledValue(1, ample));
  EXPECT_TRUE(isNoted);
  commands->waitUntilCompleted();
  event->setSignaledValue(2);
}

TEST_F(FailureOrder, ASoundCommandBufferSignalsBeforeItsHandlers) {
  commitWithSignal(failing(), event)->waitUntilCompleted();
  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->encodeSignalEvent(event, 2);
  commands->encodeWait(event, 3);
  commands->commit();
  EXPECT_TRUE(event->waitUntilSignaledValue(2, ample));
  EXPECT_EQ(commands->status(), MTL::CommandBufferStatusScheduled);
  event->setSignaledValue(3);
}

} // namespace
} // namespace metalloid::test
