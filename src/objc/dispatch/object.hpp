// What dispatch's objects share. Each is the Objective-C object that the program holds.
#pragma once

#include "objc/object.hpp"
#include "support/shielded.hpp"

#include <dispatch/dispatch.h>
#include <objc/objc-arc.h>

#include <chrono>
#include <functional>
#include <mutex>
#include <utility>

namespace metalloid::dispatch {

using Work = std::function<void()>;
using Clock = std::chrono::steady_clock;

// Guards the state of every queue, group, source and timer, and is held across a fork. No code of the program runs
// under it, so nothing is released there.
extern constinit std::mutex stateMutex;

template <class Kind> class Ref {
public:
  Ref() = default;
  Ref(Kind& object) : handle_(objc_retain(object.handle())) {}
  Ref(const Ref& other) : handle_(objc_retain(other.handle_)) {}
  Ref(Ref&& other) noexcept : handle_(std::exchange(other.handle_, nil)) {}
  ~Ref() { objc_release(handle_); }

  Ref& operator=(Ref other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  Kind* get() const { return handle_ ? &static_cast<Kind&>(objc::objectOf(handle_)) : nullptr; }
  Kind* operator->() const { return get(); }

private:
  id handle_ = nil;
};

class Queue;

struct Suspension {
  bool isHolding() const { return isInactive || count > 0; }

  bool isInactive = false;
  size_t count = 0;
};

struct Object : objc::Object {
  explicit Object(Class kind) { isa = kind; }
  ~Object() override;

  // Null unless the object has work to hold back.
  virtual Suspension* suspension() { return nullptr; }
  virtual void resumed() {}
  virtual void setTarget(Queue& queue);

  Ref<Queue> target;
  std::atomic<void*> context = nullptr;
  std::atomic<dispatch_function_t> finalizer = nullptr;
};

// For the objects that last for good: no number of releases ends them.
template <class Kind> Kind* immortal(Kind* object) {
  object->references = Object::immortalCount;
  return object;
}

// The object behind an argument. Throws an Error if it is null or of another kind.
template <class Kind> Kind& required(id handle, const char* what) {
  if (!handle) fail("the {} is null", what);
  auto* object = dynamic_cast<Kind*>(&objc::objectOf(handle));
  if (!object) fail("the {} is of the class {}", what, object_getClassName(handle));
  return *object;
}

// Work for later holds a copy of its block. These throw an Error for a null.
Work workOf(dispatch_block_t block);
Work workOf(void* context, dispatch_function_t function);
// For work that ends before the call does.
Work borrowedWorkOf(dispatch_block_t block);

Clock::time_point deadlineOf(dispatch_time_t time);

} // namespace metalloid::dispatch
