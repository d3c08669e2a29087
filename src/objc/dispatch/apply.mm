// A loop's calls may wait for a command buffer, so they stay off oneTBB's threads, which the CPU engine needs for it.
#include "objc/dispatch/workers.hpp"
#include "objc/program.hpp"
#include "support/quota.hpp"

#include <algorithm>

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

using Body = std::function<void(size_t)>;

// The caller and its helpers take runs of indices until none is left. A helper that comes later touches nothing else.
class Loop {
public:
  Loop(size_t count, size_t threads, Queue& queue, const Body& body)
      : count_(count), run_(std::max<size_t>(1, count / (threads * runsPerThread))), queue_(queue), body_(body) {}

  void takePart() {
    for (size_t first = next_.fetch_add(run_); first < count_; first = next_.fetch_add(run_)) {
      const size_t end = std::min(count_, first + run_);
      callProgram([&] {
        const OnQueue on(queue_, false);
        for (size_t index = first; index < end; ++index) body_(index);
      });
      const std::lock_guard lock(mutex_);
      done_ += end - first;
      if (done_ == count_) finished_.give();
    }
  }

  void wait() { waitFor(finished_); }

private:
  static constexpr size_t runsPerThread = 64;

  const size_t count_, run_;
  Queue& queue_;
  const Body& body_;
  std::atomic<size_t> next_ = 0;
  std::mutex mutex_;
  size_t done_ = 0;
  Semaphore finished_{0};
};

void runLoop(size_t count, dispatch_queue_t handle, const Body& body) {
  static const size_t cores = usableCores();
  if (count == 0) return;
  Queue& queue = queueOrDefault(handle);
  const size_t threads = queue.isParallel() ? std::min(count, cores) : 1;
  queue.sync([&] {
    const auto loop = std::make_shared<Loop>(count, threads, queue, body);
    for (size_t helper = 1; helper < threads; ++helper) workersFor(Pool::loops).post([loop] { loop->takePart(); });
    loop->takePart();
    loop->wait();
  });
}

} // namespace

void dispatch_apply(size_t count, dispatch_queue_t queue, void (^block)(size_t)) {
  shielded([&] {
    if (!block) fail("the block is null");
    runLoop(count, queue, Body(block));
  });
}

void dispatch_apply_f(size_t count, dispatch_queue_t queue, void* context, void (*work)(void*, size_t)) {
  shielded([&] {
    if (!work) fail("the function is null");
    runLoop(count, queue, [=](size_t index) { work(context, index); });
  });
}
