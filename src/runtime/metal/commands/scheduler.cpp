#include "metal/commands/scheduler.hpp"

#include "metal/commands/diagnostics.hpp"
#include "objc/program.hpp"
#include "support/error.hpp"
#include "support/thread.hpp"

namespace metalloid::runtime {
namespace {

// Waking a thread costs about as much as a launch. So while commits keep coming, the worker looks in by itself.
constexpr std::chrono::microseconds napLength(200);
constexpr unsigned napsBeforeSleep = 10;

// A handler may be waiting for a thread that waits for a withheld signal, so the signal goes once one has run so long.
constexpr std::chrono::seconds patience(1);

// Such a copy takes less time than handing it to the worker.
constexpr uint64_t largestSmallCopy = 32 * kibibyte;
constexpr std::chrono::microseconds timeOfASmallCopy(15);

auto now() { return std::chrono::steady_clock::now(); }

// Runs `body` without the lock. What it throws becomes the command buffer's error.
template <class Body> void unlocked(std::unique_lock<std::mutex>& lock, CommandBuffer& commands, Body body) {
  lock.unlock();
  try {
    body();
    lock.lock();
  } catch (const std::exception& problem) {
    lock.lock();
    commands.setError(nullptr, problem);
  }
}

void callAll(const std::vector<MTL::HandlerFunction>& handlers, CommandBuffer& commands) {
  for (const MTL::HandlerFunction& handler : handlers) callProgram([&] { handler(handleOf(commands)); });
}

bool isOver(const CommandBuffer& commands) { return commands.status >= MTL::CommandBufferStatusCompleted; }

bool isOneSmallCopy(const CommandBuffer& commands) {
  if (commands.steps.size() != 1 || commands.steps[0].batch.commands.size() != 1 ||
      !commands.steps[0].earlyParts.empty())
    return false;
  const auto* copy = std::get_if<engine::Copy>(commands.steps[0].batch.commands.data());
  return copy && copy->size <= largestSmallCopy;
}

} // namespace

std::shared_ptr<Scheduler> Scheduler::create(State<MTL::Device>& device, size_t capacity,
                                             std::unique_ptr<engine::Stream> stream) {
  auto scheduler = std::make_shared<Scheduler>(device, capacity, std::move(stream));
  startThread("metalloid-queue", [scheduler] { scheduler->work(); });
  return scheduler;
}

Scheduler::Scheduler(State<MTL::Device>& device, size_t capacity, std::unique_ptr<engine::Stream> stream)
    : device_(device), capacity_(capacity), stream_(std::move(stream)) {
  device_.earlyWork.addQueue();
}

void Scheduler::stop() {
  if (isInherited()) return;
  device_.earlyWork.removeQueue();
  // Not on the worker, later: the program may be about to destroy a stream that it lent.
  stream_.reset();
  const Lock lock(mutex_);
  isStopped_ = true;
  workArrived_.notifyOne();
}

void Scheduler::work() {
  Lock lock(mutex_);
  for (unsigned idleNaps = 0; !isStopped_;) {
    if (!withheld_.empty() && now() >= patienceEnds_) {
      releaseSignals(lock, lastFailure_);
      continue;
    }
    // The program may come and wait for the device itself. It would then have to sleep, and would wake with cold
    // caches.
    const bool leavesTheWait = idleNaps < napsBeforeSleep && !isHurried() && isNextRunning();
    if (startNext(lock, true) || (!leavesTheWait && finishNext(lock))) {
      isWorkerWanted_ = true;
      continue;
    }
    const uint64_t commitsBefore = commits_;
    workerSleeps_ = idleNaps >= napsBeforeSleep;
    const auto end = !workerSleeps_      ? now() + napLength
                     : withheld_.empty() ? BriskCondition::Clock::time_point::max()
                                         : patienceEnds_;
    workArrived_.waitUntil(lock, end, /*polls=*/std::exchange(isWorkerWanted_, false));
    workerSleeps_ = false;
    idleNaps = commits_ == commitsBefore ? idleNaps + 1 : 0;
  }
}

bool Scheduler::isHurried() const {
  return fullyStarted_ < scheduled_.size() ||
         (!scheduled_.empty() && stateOf(scheduled_.front()).serial <= lastUrgent_);
}

bool Scheduler::isNextRunning() const {
  if (isFinishing_ || scheduled_.empty()) return false;
  const CommandBuffer& commands = stateOf(scheduled_.front());
  if (commands.stepsFinished == commands.stepsStarted) return false;
  engine::Work* work = commands.steps[commands.stepsFinished].work.get();
  return work && work->isRunning();
}

void Scheduler::wakeWorker(bool isUrgent) {
  if (isUrgent || workerSleeps_) workArrived_.notifyOne();
}

template <class Condition> void Scheduler::helpUntil(Lock& lock, Condition isMet) {
  bool hasHelped = false;
  while (!isMet())
    if (startNext(lock, true) || finishNext(lock))
      hasHelped = true;
    else
      progress_.wait(lock);
  // The worker may have found this thread at the work, and gone to sleep.
  if (hasHelped && !scheduled_.empty()) wakeWorker(true);
}

// A handler that waited for other handlers of its own queue would wait for ever.

void Scheduler::waitForRoom() {
  Lock lock(mutex_);
  if (incomplete_ < capacity_) return;
  helpUntil(lock, [this] { return scheduled_.size() < capacity_; });
  if (!handlers_.isCurrentThread()) progress_.wait(lock, [this] { return incomplete_ < capacity_; });
}

void Scheduler::waitUntilScheduled(const CommandBuffer& commands) {
  const bool isHandler = handlers_.isCurrentThread();
  Lock lock(mutex_);
  warnUnlessCommitted(lock, commands, "waitUntilScheduled");
  progress_.wait(lock, [&] {
    return isHandler ? commands.status >= MTL::CommandBufferStatusScheduled : commands.scheduledHandlersHaveRun;
  });
}

void Scheduler::waitUntilCompleted(const CommandBuffer& commands) {
  Lock lock(mutex_);
  warnUnlessCommitted(lock, commands, "waitUntilCompleted");
  helpUntil(lock, [&] { return isOver(commands); });
  progress_.wait(lock, [&] { return commands.completedHandlersHaveRun || handlers_.isCurrentThread(); });
}

// Another thread may yet commit it, so the wait goes on.
void Scheduler::warnUnlessCommitted(Lock& lock, const CommandBuffer& commands, const char* call) {
  const auto isCommitted = [&] { return commands.isCommitted(); };
  if (!isCommitted() && !progress_.wait_for(lock, std::chrono::seconds(1), isCommitted))
    complain(fmt::format("{}: the command buffer has not been committed, and this waits until it is", call));
}

void Scheduler::enqueue(CommandBuffer& commands) {
  const Lock lock(mutex_);
  reservePlace(commands);
}

void Scheduler::reservePlace(CommandBuffer& commands) {
  if (commands.status != MTL::CommandBufferStatusNotEnqueued) return;
  enqueued_.push_back(retained(handleOf(commands)));
  commands.status = MTL::CommandBufferStatusEnqueued;
}

void Scheduler::commit(CommandBuffer& commands) {
  // The program may be about to wait for one of these rather than for the command buffer.
  const bool isUrgent =
      !commands.completedHandlers.empty() || std::ranges::count(commands.steps, Step::Kind::Signal, &Step::kind) > 0;
  Lock lock(mutex_);
  reservePlace(commands);
  commands.status = MTL::CommandBufferStatusCommitted;
  ++commits_;
  for (; !enqueued_.empty() && stateOf(enqueued_.front()).isCommitted(); enqueued_.pop_front())
    schedule(enqueued_.front());
  if (isUrgent) lastUrgent_ = lastSerial_ + enqueued_.size();
  const bool isAlone = isUrgent && scheduled_.size() == 1 && commands.serial != 0,
             isBrief = isAlone && isOneSmallCopy(commands);
  // They wake up while this thread launches.
  if (isAlone && !commands.completedHandlers.empty()) handlers_.expectTask();
  if (isAlone && !isBrief) {
    isWorkerWanted_ = true;
    wakeWorker(true);
  }
  while (startNext(lock, false)) {
  }
  if (isBrief)
    for (const auto end = now() + timeOfASmallCopy; !isOver(commands) && now() < end;)
      if (!isNextRunning() && !finishNext(lock)) break;
  progress_.notify_all();
  if (!scheduled_.empty()) wakeWorker(isUrgent);
  runStrandedHandlers(lock);
}

bool Scheduler::startEarly(CommandBuffer& commands, Step& step) {
  Lock lock(mutex_);
  if (enqueued_.empty() || &stateOf(enqueued_.front()) != &commands || isStarting_ ||
      fullyStarted_ < scheduled_.size() || !device_.earlyWork.admit(*this, step.privateUses))
    return false;
  Step& part = step.earlyParts.emplace_back();
  std::swap(part.batch, step.batch);
  step.privateUses.clear();
  // Nothing else starts before this command buffer is committed.
  unlocked(lock, commands, [&] { part.work = stream_->start(part.batch, /*timed=*/false); });
  return true;
}

void Scheduler::schedule(const Ref<MTL::CommandBuffer>& handle) {
  CommandBuffer& commands = stateOf(handle);
  if (!commands.steps.empty() && !commands.steps[0].earlyParts.empty()) device_.earlyWork.settle();
  scheduled_.push_back(handle);
  ++incomplete_;
  commands.serial = ++lastSerial_;
  commands.status = MTL::CommandBufferStatusScheduled;
  commands.scheduledHandlersHaveRun = commands.scheduledHandlers.empty();
  if (commands.scheduledHandlersHaveRun) return;
  postHandlers([this, handle, &commands] {
    callAll(std::exchange(commands.scheduledHandlers, {}), commands);
    const Lock lock(mutex_);
    commands.scheduledHandlersHaveRun = true;
  });
}

bool Scheduler::startNext(Lock& lock, bool mayWait) {
  if (isStarting_ || fullyStarted_ == scheduled_.size()) return false;
  CommandBuffer& commands = stateOf(scheduled_[fullyStarted_]);
  if (commands.stepsStarted == commands.steps.size()) {
    commands.hostTime.end = engine::secondsNow();
    ++fullyStarted_;
    return true;
  }
  // A command buffer that has failed runs and awaits nothing more, but still signals, so that nothing waits in vain.
  Step& step = commands.steps[commands.stepsStarted];
  if (step.kind == Step::Kind::Wait && !commands.error) {
    if (!step.isReached) {
      await(lock, step);
      return true;
    }
    if (!*step.isReached) return false;
  }
  if ((step.build || !step.batch.commands.empty()) && !commands.error) {
    if (step.batch.isIndirect && !mayWait) return false;
    const bool isIdle = fullyStarted_ == 0 && commands.stepsFinished == commands.stepsStarted && !isFinishing_;
    if (step.turn == Step::Turn::AfterEarlierWork && !isIdle) return false;
    isStarting_ = true;
    unlocked(lock, commands, [&] { start(commands, step); });
    isStarting_ = false;
  }
  ++commands.stepsStarted;
  progress_.notify_all();
  return true;
}

void Scheduler::start(CommandBuffer& commands, Step& step) {
  step.outcome = MTL::CommandEncoderErrorStateFaulted;
  commands.build(step);
  device_.earlyWork.requireApart(*this, step.privateUses);
  if (!step.batch.commands.empty())
    step.work = stream_->start(step.batch, commands.takesTimestamps || device_.shouldTime());
  step.outcome = MTL::CommandEncoderErrorStatePending;
}

void Scheduler::await(Lock& lock, Step& step) {
  const auto isReached = step.isReached = std::make_shared<bool>(false);
  const Ref<MTL::Event> event = step.event;
  const uint64_t value = step.value;
  lock.unlock();
  stateOf(event).whenReached(value, [self = shared_from_this(), isReached] {
    const Lock signallers(self->mutex_);
    *isReached = true;
    self->progress_.notify_all();
    self->wakeWorker(true);
  });
  lock.lock();
}

bool Scheduler::finishNext(Lock& lock) {
  if (isFinishing_ || scheduled_.empty()) return false;
  CommandBuffer& commands = stateOf(scheduled_.front());
  const bool hasStep = commands.stepsFinished < commands.stepsStarted;
  if (!hasStep && fullyStarted_ == 0) return false;
  isFinishing_ = true;
  if (hasStep) {
    finish(lock, commands, commands.steps[commands.stepsFinished++]);
  } else {
    Ref<MTL::CommandBuffer> handle = std::move(scheduled_.front());
    scheduled_.pop_front();
    --fullyStarted_;
    complete(lock, std::move(handle));
  }
  isFinishing_ = false;
  progress_.notify_all();
  runStrandedHandlers(lock);
  return true;
}

void Scheduler::finish(Lock& lock, CommandBuffer& commands, Step& step) {
  const bool hasFailed = bool(commands.error);
  if (hasFailed) lastFailure_ = commands.serial;
  if (step.kind == Step::Kind::Signal) return signal(lock, commands, step);
  unlocked(lock, commands, [&] {
    const std::unique_ptr<engine::Work> work = std::move(step.work);
    const std::list<Step> earlyParts = std::move(step.earlyParts);
    if (hasFailed) return;
    step.outcome = MTL::CommandEncoderErrorStateFaulted;
    const auto finishWork = [&](engine::Work& each) {
      const engine::Interval interval = each.finish();
      commands.deviceTime = {commands.deviceTime.start == 0 ? interval.start : commands.deviceTime.start, interval.end};
    };
    for (const Step& part : earlyParts) finishWork(*part.work);
    if (work) finishWork(*work);
    step.outcome = MTL::CommandEncoderErrorStateCompleted;
  });
}

void Scheduler::complete(Lock& lock, Ref<MTL::CommandBuffer> handle) {
  CommandBuffer& commands = stateOf(handle);
  if (commands.deviceTime.start == 0) commands.deviceTime.start = commands.deviceTime.end = engine::secondsNow();
  commands.validateReferences();
  if (commands.error) {
    lastFailure_ = commands.serial;
    unlocked(lock, commands, [&] {
      commands.printError();
      describeFailure(commands);
    });
  }
  commands.status = commands.error ? MTL::CommandBufferStatusError : MTL::CommandBufferStatusCompleted;
  // A wait also covers the handlers of earlier command buffers.
  if (!commands.completedHandlers.empty() || handlerTasks_ > 0)
    return postHandlers([this, handle = std::move(handle), &commands] { conclude(commands); });
  lock.unlock();
  conclude(commands);
  // This may be the last reference to the queue, whose end takes the lock.
  handle = nullptr;
  lock.lock();
}

void Scheduler::conclude(CommandBuffer& commands) {
  if (!commands.wasCutShortByExit) callAll(commands.completedHandlers, commands);
  commands.dropResources();
  Lock lock(mutex_);
  if (commands.error) releaseSignals(lock, commands.serial);
  commands.completedHandlersHaveRun = true;
  --incomplete_;
}

void Scheduler::postHandlers(std::function<void()> task) {
  ++handlerTasks_;
  // The task holds a command buffer, and so this scheduler.
  areHandlersStranded_ |= !handlers_.tryPost([this, task = std::move(task)] {
    task();
    const Lock lock(mutex_);
    --handlerTasks_;
    if (!withheld_.empty()) patienceEnds_ = now() + patience;
    progress_.notify_all();
  });
}

void Scheduler::runStrandedHandlers(Lock& lock) {
  if (!std::exchange(areHandlersStranded_, false)) return;
  // This thread may be the worker, which then cannot end the wait for a handler.
  releaseSignals(lock, lastFailure_);
  lock.unlock();
  handlers_.runHere();
  lock.lock();
}

void Scheduler::signal(Lock& lock, CommandBuffer& commands, const Step& step) {
  if (lastFailure_ <= lastReleased_ && withheld_.empty())
    return unlocked(lock, commands, [&] { stateOf(step.event).signal(step.value, false); });
  if (withheld_.empty()) patienceEnds_ = now() + patience;
  withheld_.push_back({step.event, step.value, lastFailure_});
  stateOf(step.event).preview(step.value, handlers_);
  wakeWorker(true);
}

void Scheduler::releaseSignals(Lock& lock, uint64_t serial) {
  progress_.wait(lock, [this] { return !isReleasing_; });
  lastReleased_ = std::max(lastReleased_, serial);
  isReleasing_ = true;
  // Each stays in the list until it is sent, so that no later one overtakes it.
  for (; !withheld_.empty() && withheld_.front().failure <= lastReleased_; withheld_.pop_front()) {
    Signal due = std::move(withheld_.front());
    lock.unlock();
    shielded([&] { stateOf(due.event).signal(due.value, false); }, "encodeSignalEvent");
    // The end of an event may call the program.
    due.event = nullptr;
    lock.lock();
  }
  isReleasing_ = false;
  progress_.notify_all();
}

} // namespace metalloid::runtime
