#include "metal/commands/event.hpp"

#include <dispatch/dispatch.h>

namespace metalloid::runtime {

uint64_t State<MTL::Event>::value() {
  const std::lock_guard lock(mutex_);
  return visibleValue();
}

uint64_t State<MTL::Event>::visibleValue() const {
  for (auto preview = previews_.rbegin(); preview != previews_.rend(); ++preview)
    if (preview->second.isCurrentThread()) return std::max(value_, preview->first);
  return value_;
}

void State<MTL::Event>::preview(uint64_t value, const TaskQueue& handlers) {
  const std::lock_guard lock(mutex_);
  previews_.emplace(value, handlers);
  changed_.notify_all();
}

void State<MTL::Event>::signal(uint64_t value, bool mayLower) {
  // A thread that sees the new value may release the event at once.
  const auto keepAlive = retained(handleOf(*this));
  decltype(actions_) due;
  {
    const std::lock_guard lock(mutex_);
    value_ = mayLower ? value : std::max(value_, value);
    previews_.erase(previews_.begin(), previews_.upper_bound(value_));
    while (!actions_.empty() && actions_.begin()->first <= value_) due.insert(actions_.extract(actions_.begin()));
  }
  changed_.notify_all();
  for (const auto& [target, action] : due) action();
}

void State<MTL::Event>::whenReached(uint64_t target, std::function<void()> action) {
  if (const std::lock_guard lock(mutex_); value_ < target) {
    actions_.emplace(target, std::move(action));
    return;
  }
  action();
}

bool State<MTL::Event>::waitUntil(uint64_t target, std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, patience, [&] { return visibleValue() >= target; });
}

template <> struct State<MTL::SharedEvent> : State<MTL::Event> {
  State() : State<MTL::Event>(nullptr) {}
};

template <> struct State<MTL::SharedEventHandle> : Object {
  explicit State(MTL::SharedEvent* target) : event(retained(target)) {}

  const Ref<MTL::SharedEvent> event;
};

template <> struct State<MTL::SharedEventListener> : Object {
  // A dispatch queue is an object like any other.
  Ref<NS::Object> queue =
      NS::TransferPtr(reinterpret_cast<NS::Object*>(dispatch_queue_create("shared event listener", nullptr)));
};

namespace {

void post(dispatch_queue_t queue, std::function<void()> task) {
  using Task = std::function<void()>;
  dispatch_async_f(queue, new Task(std::move(task)),
                   [](void* posted) { (*std::unique_ptr<Task>(static_cast<Task*>(posted)))(); });
}

} // namespace

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_METHOD(MTL::Device, MTL::Fence*, newFence(), owned(make<Fence>(handleOf(self))))
METALLOID_METHOD(MTL::Device, MTL::Event*, newEvent(), owned(make<Event>(handleOf(self))))
METALLOID_METHOD(MTL::Device, MTL::SharedEvent*, newSharedEvent(), owned(make<SharedEvent>()))

MTL::SharedEvent* MTL::Device::newSharedEvent(const SharedEventHandle* handle) {
  return with(this, [&](auto&) { return owned(required(handle, "handle").event); });
}

METALLOID_METHOD(MTL::SharedEvent, MTL::SharedEventHandle*, newSharedEventHandle(),
                 owned(make<SharedEventHandle>(handleOf(self))))
METALLOID_GETTER(MTL::SharedEventHandle, NS::String*, label, self.event->label())

METALLOID_DEVICE_CHILD(MTL::Fence)
METALLOID_DEVICE_CHILD(MTL::Event)
METALLOID_GETTER(MTL::SharedEvent, uint64_t, signaledValue, self.value())

void MTL::SharedEvent::setSignaledValue(uint64_t value) {
  with(this, [&](auto& self) { self.signal(value, true); });
}

bool MTL::SharedEvent::waitUntilSignaledValue(uint64_t value, uint64_t milliseconds) {
  // Programs pass the largest value for "no limit", which would overflow the clock.
  constexpr uint64_t century = uint64_t(100) * 365 * 24 * 3600 * 1000;
  return with(this, [&](auto& self) {
    return self.waitUntil(value, std::chrono::milliseconds(std::min(milliseconds, century)));
  });
}

void MTL::SharedEvent::notifyListener(const SharedEventListener* listener, uint64_t value,
                                      const SharedEventNotificationFunction& function) {
  with(this, [&](auto& self) {
    if (!listener || !function) metalloid::fail("the listener or the function is null");
    self.whenReached(value, [this, value, function, listener = retained(listener)] {
      post(listener->dispatchQueue(), [event = retained(this), value, function] { function(event.get(), value); });
    });
  });
}

METALLOID_ALLOC_AND_INIT(MTL::SharedEventListener)
METALLOID_GETTER(MTL::SharedEventListener, dispatch_queue_t, dispatchQueue,
                 reinterpret_cast<dispatch_queue_t>(self.queue.get()))

MTL::SharedEventListener* MTL::SharedEventListener::init(dispatch_queue_t queue) {
  return initialised(this, [&](auto& self) {
    if (queue) self.queue = retained(reinterpret_cast<NS::Object*>(queue));
  });
}

MTL::SharedEventListener* MTL::SharedEventListener::sharedListener() {
  static SharedEventListener* const shared = shielded([] { return immortal(make<SharedEventListener>()); });
  return shared;
}
