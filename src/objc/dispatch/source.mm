#include "objc/dispatch/workers.hpp"
#include "objc/program.hpp"

#include <array>

@implementation dispatch_source_s
@end

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

// An alarm holds its source through one of these, so that a timer stops when the program releases it.
struct WeakReference {
  explicit WeakReference(id object) { objc_initWeak(&slot, object); }
  WeakReference(const WeakReference&) = delete;
  ~WeakReference() { objc_destroyWeak(&slot); }

  id slot = nil;
};

// At most one of its handlers is queued or running, and events that come meanwhile are merged.
class Source : public dispatch::Object {
public:
  enum Handler { registration, event, cancellation };

  Source(dispatch_source_type_t type, uintptr_t given, uintptr_t mask)
      : Object([dispatch_source_s class]), type(type), givenHandle(given), mask(mask) {}

  Suspension* suspension() override { return &suspension_; }
  void resumed() override { deliver(); }

  void setHandler(Handler which, Work work) {
    auto other = std::make_shared<const Work>(std::move(work));
    const std::lock_guard lock(stateMutex);
    handlers_[which].swap(other);
  }

  void setTimer(Clock::time_point start, uint64_t interval) {
    if (type != DISPATCH_SOURCE_TYPE_TIMER) fail("the source is no timer");
    {
      const std::lock_guard lock(stateMutex);
      due_ = start;
      interval_ = std::max<uint64_t>(interval, 1);
    }
    deliverAt(start);
  }

  void merge(uintptr_t value) {
    if (type == DISPATCH_SOURCE_TYPE_TIMER) fail("the source is a timer");
    {
      const std::lock_guard lock(stateMutex);
      if (type == DISPATCH_SOURCE_TYPE_DATA_ADD) value += merged_;
      if (type == DISPATCH_SOURCE_TYPE_DATA_OR) value |= merged_;
      merged_ = value;
    }
    deliver();
  }

  void cancel() {
    const Ref kept(*this);
    isCancelled = true;
    deliver();
  }

  const dispatch_source_type_t type;
  const uintptr_t givenHandle, mask;
  std::atomic<uintptr_t> data = 0;
  std::atomic<bool> isCancelled = false;

private:
  bool hasNews() const {
    if (suspension_.isHolding() || hasEnded_) return false;
    return isCancelled || !isRegistered_ || merged_ != 0 || due_ <= Clock::now();
  }

  void deliver() {
    std::unique_lock lock(stateMutex);
    if (isDelivering_ || !hasNews()) return;
    isDelivering_ = true;
    const Ref<Queue> queue = target;
    lock.unlock();
    queue->async([self = Ref(*this)] {
      self->callHandler();
      {
        const std::lock_guard finishing(stateMutex);
        self->isDelivering_ = false;
      }
      self->deliver();
    });
  }

  void deliverAt(Clock::time_point time) {
    callAt(time, [weak = std::make_shared<WeakReference>(handle())] {
      if (const id source = objc_autorelease(objc_loadWeakRetained(&weak->slot)))
        required<Source>(source, "source").deliver();
    });
  }

  // How often the timer has fired since the last call.
  uintptr_t takeFirings() {
    const uint64_t count = 1 + std::chrono::nanoseconds(Clock::now() - due_).count() / interval_;
    const __int128 next = due_.time_since_epoch().count() + __int128(count) * interval_;
    due_ = Clock::time_point(std::chrono::nanoseconds(std::min<__int128>(next, INT64_MAX)));
    return count;
  }

  void callHandler() {
    decltype(handlers_) ended; // They often hold the source.
    std::shared_ptr<const Work> handler;
    Clock::time_point next = Clock::time_point::max();
    if (const std::lock_guard lock(stateMutex); !hasNews()) {
      return;
    } else if (isCancelled) {
      hasEnded_ = true;
      ended.swap(handlers_);
      handler = ended[cancellation];
    } else if (!std::exchange(isRegistered_, true)) {
      handler = std::move(handlers_[registration]);
    } else {
      data = type == DISPATCH_SOURCE_TYPE_TIMER ? takeFirings() : std::exchange(merged_, 0);
      handler = handlers_[event];
      next = due_;
    }
    deliverAt(next);
    if (handler && *handler) callProgram(*handler);
  }

  Suspension suspension_{.isInactive = true};
  std::array<std::shared_ptr<const Work>, 3> handlers_;
  bool isRegistered_ = false, isDelivering_ = false, hasEnded_ = false;
  uintptr_t merged_ = 0;
  Clock::time_point due_ = Clock::time_point::max();
  uint64_t interval_ = 1;
};

Source& sourceAt(dispatch_source_t source) { return required<Source>(source, "source"); }

Work handlerOf(const Source& source, dispatch_function_t function) {
  return function ? [&source, function] { function(source.context); } : Work();
}

} // namespace

dispatch_source_t dispatch_source_create(dispatch_source_type_t type, uintptr_t handle, uintptr_t mask,
                                         dispatch_queue_t queue) {
  return shielded([&] {
    if (type < DISPATCH_SOURCE_TYPE_TIMER || type > DISPATCH_SOURCE_TYPE_DATA_REPLACE)
      fail("the type is neither a timer's nor one that merges data");
    Queue& target = queueOrDefault(queue);
    auto* source = new Source(type, handle, mask);
    source->target = target;
    return source->handle();
  });
}

uintptr_t dispatch_source_get_handle(dispatch_source_t source) {
  return shielded([&] { return sourceAt(source).givenHandle; });
}

uintptr_t dispatch_source_get_mask(dispatch_source_t source) {
  return shielded([&] { return sourceAt(source).mask; });
}

uintptr_t dispatch_source_get_data(dispatch_source_t source) {
  return shielded([&] { return sourceAt(source).data.load(); });
}

void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start, uint64_t interval,
                               uint64_t /*leeway*/) {
  shielded([&] { sourceAt(source).setTimer(deadlineOf(start), interval); });
}

void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value) {
  shielded([&] { sourceAt(source).merge(value); });
}

void dispatch_source_cancel(dispatch_source_t source) {
  shielded([&] { sourceAt(source).cancel(); });
}

intptr_t dispatch_source_testcancel(dispatch_source_t source) {
  return shielded([&] { return sourceAt(source).isCancelled.load(); });
}

#define METALLOID_SET_HANDLER(name, which)                                                                             \
  void name(dispatch_source_t source, dispatch_block_t handler) {                                                      \
    shielded([&] { sourceAt(source).setHandler(which, handler ? workOf(handler) : Work()); });                         \
  }                                                                                                                    \
  void name##_f(dispatch_source_t source, dispatch_function_t handler) {                                               \
    shielded([&] { sourceAt(source).setHandler(which, handlerOf(sourceAt(source), handler)); });                       \
  }

METALLOID_SET_HANDLER(dispatch_source_set_registration_handler, Source::registration)
METALLOID_SET_HANDLER(dispatch_source_set_event_handler, Source::event)
METALLOID_SET_HANDLER(dispatch_source_set_cancel_handler, Source::cancellation)
