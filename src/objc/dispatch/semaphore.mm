#include "objc/dispatch/workers.hpp"

@implementation dispatch_semaphore_s
@end

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

struct SemaphoreObject : dispatch::Object {
  explicit SemaphoreObject(size_t value) : Object([dispatch_semaphore_s class]), semaphore(value) {}

  Semaphore semaphore;
};

Semaphore& semaphoreAt(dispatch_semaphore_t handle) { return required<SemaphoreObject>(handle, "semaphore").semaphore; }

} // namespace

dispatch_semaphore_t dispatch_semaphore_create(intptr_t value) {
  return shielded([&] {
    if (value < 0) fail("the value is {}, and must not be negative", value);
    return (new SemaphoreObject(value))->handle();
  });
}

intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout) {
  return shielded([&] { return !waitFor(semaphoreAt(semaphore), deadlineOf(timeout)); });
}

intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore) {
  return shielded([&] { return semaphoreAt(semaphore).give(); });
}
