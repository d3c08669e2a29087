#include "objc/dispatch/object.hpp"

#include "objc/block.hpp"
#include "objc/dispatch/queue.hpp"

#include <pthread.h>

@implementation dispatch_object_s
@end

namespace metalloid::dispatch {

constinit std::mutex stateMutex;

namespace {

[[gnu::constructor]] void guardForks() {
  const auto unlock = [] { stateMutex.unlock(); };
  pthread_atfork([] { stateMutex.lock(); }, unlock, unlock);
}

Object& objectAt(dispatch_object_t object) { return required<Object>(object, "object"); }

// Queues and sources have a suspension to change. Other objects ignore the call.
template <class Change> void changeSuspension(dispatch_object_t handle, Change change) {
  Object& object = objectAt(handle);
  if (Suspension* suspension = object.suspension()) {
    const Ref kept(object); // The work that starts may release it.
    {
      const std::lock_guard lock(stateMutex);
      change(*suspension);
    }
    object.resumed();
  }
}

} // namespace

Object::~Object() {
  if (finalizer && context)
    shielded([this] { (target.get() ? *target.get() : defaultQueue()).async(workOf(context, finalizer)); }, "release");
}

void Object::setTarget(Queue& queue) {
  Ref other(queue);
  const std::lock_guard lock(stateMutex);
  for (const Object* above = &queue; above; above = above->target.get())
    if (above == this) fail("the queue would be its own target");
  std::swap(target, other);
}

Work workOf(dispatch_block_t block) {
  if (!block) fail("the block is null");
  return objc::functionOf(block);
}

Work workOf(void* context, dispatch_function_t function) {
  if (!function) fail("the function is null");
  return [=] { function(context); };
}

Work borrowedWorkOf(dispatch_block_t block) {
  if (!block) fail("the block is null");
  return [block] { block(); };
}

} // namespace metalloid::dispatch

using namespace metalloid;
using namespace metalloid::dispatch;

void dispatch_retain(dispatch_object_t object) { objc_retain(object); }
void dispatch_release(dispatch_object_t object) { objc_release(object); }

void* dispatch_get_context(dispatch_object_t object) {
  return shielded([&] { return objectAt(object).context.load(); });
}

void dispatch_set_context(dispatch_object_t object, void* context) {
  shielded([&] { objectAt(object).context = context; });
}

void dispatch_set_finalizer_f(dispatch_object_t object, dispatch_function_t finalizer) {
  shielded([&] { objectAt(object).finalizer = finalizer; });
}

void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t queue) {
  shielded([&] { objectAt(object).setTarget(queueOrDefault(queue)); });
}

void dispatch_activate(dispatch_object_t object) {
  shielded([&] { changeSuspension(object, [](Suspension& suspension) { suspension.isInactive = false; }); });
}

void dispatch_suspend(dispatch_object_t object) {
  shielded([&] { changeSuspension(object, [](Suspension& suspension) { ++suspension.count; }); });
}

void dispatch_resume(dispatch_object_t object) {
  const auto resume = [](Suspension& suspension) {
    if (!suspension.isHolding()) fail("the object is not suspended");
    suspension.count > 0 ? void(--suspension.count) : void(suspension.isInactive = false);
  };
  shielded([&] { changeSuspension(object, resume); });
}
