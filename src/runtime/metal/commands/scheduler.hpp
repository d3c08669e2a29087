// Takes a queue's command buffers through an engine's stream, in order.
//
// Each step is first started and later finished. Any thread may do the next piece of either: the one that commits
// starts what it can, one that waits finishes, and a worker does the rest. So a commit and a wait wake no thread.
//
// Whoever wakes on an event must find what the handlers made of any failure before it. So from a failure until its
// handlers have run, the queue's signals are withheld.
#pragma once

#include "metal/commands/command_buffer.hpp"
#include "objc/dispatch/task_queue.hpp"
#include "support/brisk_condition.hpp"
#include "support/process.hpp"

#include <deque>

namespace metalloid::runtime {

class Scheduler : public std::enable_shared_from_this<Scheduler> {
public:
  // `capacity` is the number of command buffers that may be committed and not yet complete.
  static std::shared_ptr<Scheduler> create(State<MTL::Device>& device, size_t capacity,
                                           std::unique_ptr<engine::Stream> stream);
  Scheduler(State<MTL::Device>& device, size_t capacity, std::unique_ptr<engine::Stream> stream);

  // Ends the worker and the stream. No command buffer is left by then, since each keeps its queue alive.
  void stop();

  // A forked child has no worker, and must leave the lock alone. It goes on with a successor, which takes the stream.
  bool isInherited() const { return !process_.isCurrent(); }
  std::shared_ptr<Scheduler> successor() { return create(device_, capacity_, std::move(stream_)); }

  void waitForRoom();
  void enqueue(CommandBuffer& commands);
  void commit(CommandBuffer& commands);
  // Makes what the step holds so far an early part of it, and starts that. False if other work may have to come first.
  bool startEarly(CommandBuffer& commands, Step& step);
  void waitUntilScheduled(const CommandBuffer& commands);
  void waitUntilCompleted(const CommandBuffer& commands);

private:
  using Lock = std::unique_lock<std::mutex>;

  void work();
  // Whether something waits for the first command buffer, other than a thread in `waitUntilCompleted`.
  bool isHurried() const;
  bool isNextRunning() const;
  void wakeWorker(bool isUrgent);
  template <class Condition> void helpUntil(Lock& lock, Condition isMet);

  void warnUnlessCommitted(Lock& lock, const CommandBuffer& commands, const char* call);
  void reservePlace(CommandBuffer& commands);
  void schedule(const Ref<MTL::CommandBuffer>& handle);

  // Each of these returns whether it did anything, and may let go of the lock meanwhile.
  bool startNext(Lock& lock, bool mayWait);
  bool finishNext(Lock& lock);

  void start(CommandBuffer& commands, Step& step);
  void await(Lock& lock, Step& step);
  void finish(Lock& lock, CommandBuffer& commands, Step& step);
  void complete(Lock& lock, Ref<MTL::CommandBuffer> handle);
  void conclude(CommandBuffer& commands);
  void postHandlers(std::function<void()> task);
  void runStrandedHandlers(Lock& lock);

  void signal(Lock& lock, CommandBuffer& commands, const Step& step);
  // Sends the signals that wait for the handlers of the command buffers up to this one.
  void releaseSignals(Lock& lock, uint64_t serial);

  State<MTL::Device>& device_;
  const size_t capacity_;
  const Process process_;
  std::unique_ptr<engine::Stream> stream_;
  const TaskQueue handlers_;

  BriskMutex mutex_;
  std::condition_variable progress_;
  BriskCondition workArrived_;
  std::deque<Ref<MTL::CommandBuffer>> enqueued_; // the first of them is not committed yet
  std::deque<Ref<MTL::CommandBuffer>> scheduled_;
  size_t fullyStarted_ = 0; // at the front of scheduled_
  size_t incomplete_ = 0;   // scheduled, and their handlers have not all run
  size_t handlerTasks_ = 0;
  bool areHandlersStranded_ = false; // no thread could be started for them
  bool isStarting_ = false, isFinishing_ = false;
  bool workerSleeps_ = false, isStopped_ = false;
  bool isWorkerWanted_ = false; // it has just had work, or is about to
  uint64_t commits_ = 0;
  uint64_t lastUrgent_ = 0; // no command buffer with a later serial number has handlers or signals yet

  struct Signal {
    Ref<MTL::Event> event;
    uint64_t value;
    uint64_t failure; // whose handlers it waits for
  };
  std::deque<Signal> withheld_;
  uint64_t lastSerial_ = 0, lastFailure_ = 0, lastReleased_ = 0; // serial numbers of command buffers
  std::chrono::steady_clock::time_point patienceEnds_;
  bool isReleasing_ = false;
};

} // namespace metalloid::runtime
