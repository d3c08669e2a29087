// The ways to hand work to a queue.
#include "objc/dispatch/block_object.hpp"
#include "objc/dispatch/main_queue.hpp"
#include "objc/dispatch/workers.hpp"

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

void after(dispatch_time_t when, Queue& queue, Work work, bool isBarrier) {
  if (when == DISPATCH_TIME_NOW) return queue.async(std::move(work), isBarrier);
  callAt(deadlineOf(when), [kept = Ref(queue), work = std::move(work), isBarrier] { kept->async(work, isBarrier); });
}

} // namespace

// Defines the form that takes a block, and the one that takes a function.
#define METALLOID_SUBMIT(name, method, workOfBlock, isBarrier)                                                         \
  void name(dispatch_queue_t queue, dispatch_block_t block) {                                                          \
    shielded([&] { queueAt(queue).method(workOfBlock(block), (isBarrier) || asksForBarrier(block)); });                \
  }                                                                                                                    \
  void name##_f(dispatch_queue_t queue, void* context, dispatch_function_t work) {                                     \
    shielded([&] { queueAt(queue).method(workOf(context, work), isBarrier); });                                        \
  }

METALLOID_SUBMIT(dispatch_async, async, workOf, false)
METALLOID_SUBMIT(dispatch_barrier_async, async, workOf, true)
METALLOID_SUBMIT(dispatch_sync, sync, borrowedWorkOf, false)
METALLOID_SUBMIT(dispatch_barrier_sync, sync, borrowedWorkOf, true)
METALLOID_SUBMIT(dispatch_async_and_wait, sync, borrowedWorkOf, false)
METALLOID_SUBMIT(dispatch_barrier_async_and_wait, sync, borrowedWorkOf, true)

void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block) {
  shielded([&] { after(when, queueAt(queue), workOf(block), asksForBarrier(block)); });
}

void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void* context, dispatch_function_t work) {
  shielded([&] { after(when, queueAt(queue), workOf(context, work), false); });
}

void dispatch_main() {
  for (;;) shielded([] { runMainQueue(Clock::time_point::max()); });
}

uint64_t dispatch_benchmark(size_t count, dispatch_block_t block) {
  return shielded([&]() -> uint64_t {
    const Work work = borrowedWorkOf(block);
    const Clock::time_point start = Clock::now();
    for (size_t done = 0; done < count; ++done) work();
    return count ? std::chrono::nanoseconds(Clock::now() - start).count() / count : 0;
  });
}
