#pragma once

#include "metal/commands/event.hpp"
#include "metal/commands/hazards.hpp"
#include "metal/resources/buffer.hpp"

#include <list>

namespace metalloid::runtime {

class Scheduler;

// Events divide a command buffer into batches, because the host takes part in each of them.
struct Step {
  enum class Kind { Run, Wait, Signal };
  // When a deferred step is built: once the steps before it in the queue have started, or once they have finished.
  enum class Turn { InOrder, AfterEarlierWork };

  // Notes that the batch touches these bytes of an allocation that is held. The checker sees for itself which of them
  // a checked dispatch writes.
  void use(const State<MTL::Allocation>& allocation, Range bytes, bool writes, bool isChecked = false);

  Kind kind = Kind::Run;
  engine::Batch batch;
  std::vector<engine::Use> privateUses; // which the batch has no need to know
  std::list<Step> earlyParts;           // cut off its front, and started before the commit
  Ref<MTL::Event> event;
  uint64_t value = 0;
  bool followsPointers = false; // some kernel does
  std::vector<const State<MTL::Allocation>*> checkedOutputs;

  // A deferred step depends on what is known only after the commit. This fills its batch just before it starts.
  std::function<void()> build;
  const char* call = nullptr; // which asked for it
  Turn turn = Turn::InOrder;

  // The scheduler's own.
  std::unique_ptr<engine::Work> work;
  MTL::CommandEncoderErrorState outcome = MTL::CommandEncoderErrorStatePending;
  std::shared_ptr<bool> isReached; // once it is awaited; the event may outlast the step
};

// Until it is committed, it belongs to the thread that encodes. After that, the scheduler's lock guards it.
template <> struct State<MTL::CommandBuffer> : DeviceChild {
  explicit State(MTL::CommandQueue* maker);

  // Runs the body of a call that adds to the command buffer. What it throws becomes the command buffer's error.
  template <class Body> void encode(const char* call, Body body) {
    try {
      if (isCommitted()) fail("the command buffer has been committed");
      body();
    } catch (const std::exception& problem) {
      refuse(call, problem);
    }
  }

  // The queue's, which a fork replaces.
  Scheduler& scheduler() const;
  bool isCommitted() const { return status >= MTL::CommandBufferStatusCommitted; }

  // Keeps the first error. `call` may be null.
  void setError(const char* call, const std::exception& problem);
  void refuse(const char* call, const std::exception& problem);

  // Whether misuse has settled that none of its work will run.
  bool isRefused() const { return !building_ && error; }

  // The step that commands are added to.
  Step& step();
  engine::Batch& batch() { return step().batch; }

  // Adds a deferred step. While `build` runs, that is the step that commands are added to.
  void defer(const char* call, Step::Turn turn, std::function<void()> build);
  // Builds a step that is about to start, if it is a deferred one.
  void build(Step& deferred);

  // Keeps an object alive until the end. Throws an Error if it is another device's.
  void hold(DeviceChild& object, const char* what);

  void use(const State<MTL::Allocation>& allocation, Range bytes, bool writes, bool isChecked = false) {
    step().use(allocation, bytes, writes, isChecked);
  }

  // A shared buffer of zeros, which it holds.
  State<MTL::Buffer>& temporaryBuffer(uint64_t length);

  // An enqueued command buffer may start while it is encoded. If it has, the batch is now a new one.
  bool startEarlyIfDue();

  uint64_t logAddress();
  void commit();

  // Publishes what the checker has to say outside any call, and fails the command buffer if that is an error.
  void report(const std::vector<check::Misuse>& misuses);

  // These follow the device's work, in this order. Handlers run before the last.
  void validateReferences();
  void printError();
  void dropResources();

  const Ref<MTL::CommandQueue> queue;

  bool retainsReferences = true;
  MTL::CommandBufferErrorOption errorOptions = MTL::CommandBufferErrorOptionNone;
  std::atomic<MTL::CommandBufferStatus> status = MTL::CommandBufferStatusNotEnqueued;

  std::vector<Ref<NS::Object>> held;
  std::vector<Ref<MTL::Resource>> temporaries; // which encoders use, and the program never had
  std::vector<const NS::Object*> unretained;   // of `held`, those that an encoder was given without a reference
  std::vector<Step> steps;
  std::vector<Ref<MTL::ResidencySet>> residencySets;
  std::vector<MTL::HandlerFunction> scheduledHandlers, completedHandlers;
  std::vector<std::string> debugGroups;
  const Labelled* openEncoder = nullptr;
  Hazards hazards;
  bool takesTimestamps = false;
  Ref<MTL::LogState> logState;
  Ref<MTL::Buffer> log;

  Ref<NS::Error> error;
  bool wasCutShortByExit = false, wasReported = false;
  std::vector<Ref<MTL::CommandBufferEncoderInfo>> encoderInfos; // if the error options or the checker need them
  std::vector<check::Violation> violations;
  std::vector<Ref<NS::Object>> functionLogs;
  engine::Interval hostTime, deviceTime;

  // The scheduler's own.
  uint64_t serial = 0; // counts from 1, in the order of the queue
  size_t stepsStarted = 0, stepsFinished = 0;
  bool scheduledHandlersHaveRun = false, completedHandlersHaveRun = false;

private:
  // Completes the uses of these steps.
  void seal(std::span<Step> some);

  bool mayStartEarly() const;

  Step* building_ = nullptr;
  size_t commandsStartedEarly_ = 0;
  bool waitsForCommit_ = false;
};

using CommandBuffer = State<MTL::CommandBuffer>;

} // namespace metalloid::runtime
