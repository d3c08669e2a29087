#include "objc/dispatch/queue.hpp"

#include "objc/dispatch/workers.hpp"
#include "objc/program.hpp"

#include <algorithm>

@implementation dispatch_queue_s
@end

namespace metalloid::dispatch {
namespace {

bool isMainThread() { return gettid() == getpid(); }

bool isSerial(const Queue& queue) { return queue.kind == Queue::Kind::serial || queue.kind == Queue::Kind::main; }

// The first of a queue and its targets that passes the test. The caller has the lock.
template <class Test> const Queue* findAlong(const Queue* queue, Test test) {
  while (queue && !test(*queue)) queue = queue->target.get();
  return queue;
}

} // namespace

Queue::Queue(Kind kind, std::string label, Quality quality)
    : Object([dispatch_queue_s class]), kind(kind), label(std::move(label)), quality(quality) {}

Queue::~Queue() {
  for (const auto& [key, specific] : specifics) specific.destroy();
}

void Queue::Specific::destroy() const {
  if (destructor) dispatch_async_f(defaultQueue().handle(), value, destructor);
}

std::string Queue::description() const {
  return fmt::format("<OS_dispatch_queue: {}[{}]>", label, fmt::ptr(const_cast<Queue*>(this)->handle()));
}

void Queue::setTarget(Queue& queue) {
  if (kind == Kind::serial || kind == Kind::concurrent) Object::setTarget(queue);
}

bool Queue::isParallel() const {
  const std::lock_guard lock(stateMutex);
  return !findAlong(this, isSerial);
}

void Queue::async(Work work, bool isBarrier) {
  submit(std::make_unique<WorkItem>(WorkItem{std::move(work), isBarrier}));
}

void Queue::sync(const Work& work, bool isBarrier) {
  const auto runHere = [&] {
    const OnQueue on(*this, isBarrier);
    work();
  };
  const auto blocksThisThread = [&](const Queue& queue) {
    const OnQueue::Hold hold = OnQueue::holdOn(queue);
    return hold == OnQueue::Hold::exclusive || (hold == OnQueue::Hold::shared && isBarrier && &queue == this);
  };
  if (kind == Kind::global) return runHere();

  std::unique_lock lock(stateMutex);
  if (const Queue* held = findAlong(this, blocksThisThread)) {
    complain(fmt::format("this thread would wait for the queue '{}', which it holds. That stops the program on a Mac; "
                         "here the work runs at once",
                         held->label));
    return lock.unlock(), runHere();
  }
  // To pass the queue again, it might have to wait for a barrier that waits for it.
  if (OnQueue::holdOn(*this) == OnQueue::Hold::shared) return lock.unlock(), runHere();
  const bool isForMainThread = findAlong(this, [](const Queue& queue) { return queue.kind == Kind::main; });
  lock.unlock();

  Semaphore turn(0);
  if (isForMainThread) {
    async([&] { callProgram(work), turn.give(); }, isBarrier);
    return void(waitFor(turn));
  }
  auto made = std::make_unique<WorkItem>(WorkItem{{}, isBarrier, &turn});
  WorkItem* waiting = made.get();
  submit(std::move(made));
  waitFor(turn);
  const auto finish = [](WorkItem* item) { start(leave(*std::unique_ptr<WorkItem>(item))); };
  const std::unique_ptr<WorkItem, decltype(finish)> admitted(waiting, finish);
  runHere();
}

void Queue::submit(std::unique_ptr<WorkItem> item) {
  Items ready;
  {
    const std::lock_guard lock(stateMutex);
    enter(std::move(item), ready);
  }
  start(std::move(ready));
}

void Queue::resumed() {
  Items ready;
  {
    const std::lock_guard lock(stateMutex);
    forgetParentsWork();
    admit(ready);
  }
  start(std::move(ready));
}

void Queue::enter(std::unique_ptr<WorkItem> item, Items& ready) {
  item->route.emplace_back(*this);
  forgetParentsWork();
  waiting_.push_back(std::move(item));
  admit(ready);
}

bool Queue::runsAlone(const WorkItem& item) const {
  return isSerial(*this) || (kind == Kind::concurrent && item.isBarrier && item.route.front().get() == this);
}

void Queue::admit(Items& ready) {
  while (!waiting_.empty() && !suspension_.isHolding()) {
    const bool isAlone = runsAlone(*waiting_.front());
    if (admitted_ > 0 && (isAlone || isExclusive_)) return;
    isExclusive_ = isAlone;
    ++admitted_;
    std::unique_ptr<WorkItem> item = std::move(waiting_.front());
    waiting_.pop_front();
    passOn(std::move(item), ready);
  }
}

void Queue::passOn(std::unique_ptr<WorkItem> item, Items& ready) {
  if (target.get()) return target->enter(std::move(item), ready);
  if (item->turn) return void(item.release()->turn->give());
  if (kind == Kind::main) return handToMainThread(std::move(item));
  ready.push_back(std::move(item));
}

Queue::Items Queue::leave(const WorkItem& item) {
  Items ready;
  if (!item.process.isCurrent()) return ready;
  const std::lock_guard lock(stateMutex);
  for (const Ref<Queue>& queue : item.route) {
    --queue->admitted_;
    queue->admit(ready);
  }
  return ready;
}

void Queue::start(Items ready) {
  for (std::unique_ptr<WorkItem>& item : ready) {
    const bool isOfSerialQueue = std::ranges::any_of(item->route, [](auto& queue) { return isSerial(*queue.get()); });
    workersFor(isOfSerialQueue ? Pool::serial : Pool::concurrent).post([owned = item.release()] {
      run(std::unique_ptr<WorkItem>(owned), true);
    });
  }
}

void Queue::run(std::unique_ptr<WorkItem> item, bool isWorker) {
  for (;;) {
    // What the work captured ends inside the pool too.
    callProgram([&] {
      const OnQueue on(*item->route.front().get(), item->isBarrier);
      std::exchange(item->work, nullptr)();
    });
    Items ready = leave(*item);
    if (!isWorker || ready.size() != 1) return start(std::move(ready));
    item = std::move(ready.front());
  }
}

// The child of a fork has none of the threads that ran it or waited for it.
void Queue::forgetParentsWork() {
  if (process_.isCurrent()) return;
  process_ = {};
  for (std::unique_ptr<WorkItem>& item : waiting_) std::ignore = item.release();
  waiting_.clear();
  admitted_ = 0;
}

OnQueue::Hold OnQueue::holdOn(const Queue& queue) {
  if (queue.kind == Queue::Kind::main && isMainThread()) return Hold::exclusive;
  Hold hold = Hold::none;
  for (const OnQueue* on = innermost_; on; on = on->outer_) {
    if (!findAlong(&on->queue_, [&](const Queue& passed) { return &passed == &queue; })) continue;
    const bool isBarrier = on->isBarrier_ && &on->queue_ == &queue && queue.kind == Queue::Kind::concurrent;
    if (isSerial(queue) || isBarrier) return Hold::exclusive;
    hold = Hold::shared;
  }
  return hold;
}

Queue& OnQueue::current() {
  if (innermost_) return innermost_->queue_;
  return isMainThread() ? mainQueue() : defaultQueue();
}

} // namespace metalloid::dispatch
