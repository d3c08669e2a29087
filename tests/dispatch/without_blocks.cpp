// Built by g++, which has no blocks, with both headers. It runs with another libdispatch before and after ours.
#include "../support/expect.h"

#include <Metal/Metal.hpp>
#include <dispatch/dispatch.h>

#include <atomic>

// What code that was built for the other library calls.
extern "C" long otherSemaphoreCreate(long value) __asm__("dispatch_semaphore_create");

int main() {
  static std::atomic<size_t> sum;
  const auto add = [](void* amount) { sum += reinterpret_cast<size_t>(amount); };
  const auto amount = [](size_t value) { return reinterpret_cast<void*>(value); };

  dispatch_queue_t queue = dispatch_queue_create("functions", DISPATCH_QUEUE_CONCURRENT);
  dispatch_group_t group = dispatch_group_create();
  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  static dispatch_once_t once;
  dispatch_async_f(queue, amount(1), add);
  dispatch_barrier_async_f(queue, amount(2), add);
  dispatch_sync_f(queue, amount(4), add);
  dispatch_group_async_f(group, queue, amount(8), add);
  for (int i = 0; i < 2; ++i) dispatch_once_f(&once, amount(16), add);
  dispatch_apply_f(3, queue, nullptr, [](void*, size_t index) { sum += 32 << index; });
  dispatch_group_notify_f(group, queue, done,
                          [](void* signal) { dispatch_semaphore_signal(static_cast<dispatch_semaphore_t>(signal)); });
  EXPECT(dispatch_semaphore_wait(done, dispatch_time(DISPATCH_TIME_NOW, 20 * NSEC_PER_SEC)) == 0);
  EXPECT(sum == 255);

  bool isDestroyed = false;
  dispatch_data_t copy = dispatch_data_create("abc", 3, queue, [&] { isDestroyed = true; });
  EXPECT(isDestroyed && dispatch_data_get_size(copy) == 3);
  for (dispatch_object_t object : std::initializer_list<dispatch_object_t>{queue, group, done, copy})
    dispatch_release(object);

  EXPECT(otherSemaphoreCreate(5) == -5);
  return failures;
}
