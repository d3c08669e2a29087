// Making and finding queues, and what a program may ask about one.
#include "objc/dispatch/queue.hpp"

#include <algorithm>
#include <array>
#include <bit>

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

// The constants of <dispatch/queue.h> set the first two.
struct Attributes {
  uintptr_t isConcurrent : 1, isInactive : 1, quality : 8, lowering : 54;
};

Attributes decoded(dispatch_queue_attr_t attributes) { return std::bit_cast<Attributes>(attributes); }
dispatch_queue_attr_t encoded(Attributes attributes) { return std::bit_cast<dispatch_queue_attr_t>(attributes); }

struct Global {
  qos_class_t quality;
  intptr_t priority;
  const char* label;
};

constexpr std::array<Global, 5> globals = {{
    {QOS_CLASS_DEFAULT, DISPATCH_QUEUE_PRIORITY_DEFAULT, "com.apple.root.default-qos"},
    {QOS_CLASS_USER_INTERACTIVE, QOS_CLASS_USER_INTERACTIVE, "com.apple.root.user-interactive-qos"},
    {QOS_CLASS_USER_INITIATED, DISPATCH_QUEUE_PRIORITY_HIGH, "com.apple.root.user-initiated-qos"},
    {QOS_CLASS_UTILITY, DISPATCH_QUEUE_PRIORITY_LOW, "com.apple.root.utility-qos"},
    {QOS_CLASS_BACKGROUND, DISPATCH_QUEUE_PRIORITY_BACKGROUND, "com.apple.root.background-qos"},
}};

size_t placeOfGlobal(intptr_t identifier) {
  const auto found = std::ranges::find_if(
      globals, [&](const Global& global) { return identifier == global.quality || identifier == global.priority; });
  if (found == globals.end()) fail("{} is neither a priority nor a quality of service", identifier);
  return found - globals.begin();
}

Queue& globalQueue(intptr_t identifier) {
  static const auto queues = [] {
    std::array<Queue*, globals.size()> made{};
    for (size_t i = 0; i < made.size(); ++i)
      made[i] = immortal(new Queue(Queue::Kind::global, globals[i].label, {globals[i].quality}));
    return made;
  }();
  return *queues[placeOfGlobal(identifier)];
}

void* specificOf(const Queue& queue, const void* key) {
  const auto found = queue.specifics.find(key);
  return found == queue.specifics.end() ? nullptr : found->second.value;
}

template <class Test> void assertHold(dispatch_queue_t handle, Test test, const char* otherwise) {
  const Queue& queue = queueAt(handle);
  const std::lock_guard lock(stateMutex);
  if (!test(OnQueue::holdOn(queue))) fail("the caller is {} the queue '{}'", otherwise, queue.label);
}

} // namespace

Queue& metalloid::dispatch::defaultQueue() { return globalQueue(QOS_CLASS_DEFAULT); }

Queue& metalloid::dispatch::mainQueue() {
  static Queue* const queue =
      immortal(new Queue(Queue::Kind::main, "com.apple.main-thread", {QOS_CLASS_USER_INTERACTIVE}));
  return *queue;
}

dispatch_queue_t dispatch_get_main_queue() {
  return shielded([] { return mainQueue().handle(); });
}

dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t /*flags*/) {
  return shielded([&] { return globalQueue(identifier).handle(); });
}

dispatch_queue_t dispatch_get_current_queue() {
  return shielded([] { return OnQueue::current().handle(); });
}

dispatch_queue_attr_t dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes) {
  Attributes changed = decoded(attributes);
  changed.isInactive = true;
  return encoded(changed);
}

dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(dispatch_queue_attr_t attributes,
                                                                          dispatch_autorelease_frequency_t /*unused*/) {
  return attributes;
}

dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes,
                                                              dispatch_qos_class_t quality, int relative_priority) {
  if (relative_priority > 0 || relative_priority < QOS_MIN_RELATIVE_PRIORITY) return attributes;
  Attributes changed = decoded(attributes);
  changed.quality = quality;
  changed.lowering = -relative_priority;
  return encoded(changed);
}

dispatch_queue_t dispatch_queue_create_with_target(const char* label, dispatch_queue_attr_t attributes,
                                                   dispatch_queue_t target) {
  return shielded([&] {
    const Attributes wanted = decoded(attributes);
    Queue& above = queueOrDefault(target);
    auto* queue = new Queue(wanted.isConcurrent ? Queue::Kind::concurrent : Queue::Kind::serial, label ? label : "",
                            {qos_class_t(wanted.quality), -int(wanted.lowering)});
    queue->target = above;
    queue->suspension()->isInactive = wanted.isInactive;
    return queue->handle();
  });
}

dispatch_queue_t dispatch_queue_create(const char* label, dispatch_queue_attr_t attributes) {
  return dispatch_queue_create_with_target(label, attributes, DISPATCH_TARGET_QUEUE_DEFAULT);
}

const char* dispatch_queue_get_label(dispatch_queue_t queue) {
  return shielded([&] { return (queue ? queueAt(queue) : OnQueue::current()).label.c_str(); });
}

dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue, int* relative_priority) {
  return shielded([&] {
    const Queue::Quality& quality = queueAt(queue).quality;
    if (relative_priority) *relative_priority = quality.relativePriority;
    return quality.name;
  });
}

void dispatch_queue_set_specific(dispatch_queue_t queue, const void* key, void* value, dispatch_function_t destructor) {
  shielded([&] {
    Queue::Specific specific{value, value ? destructor : nullptr};
    {
      const std::lock_guard lock(stateMutex);
      std::swap(queueAt(queue).specifics[key], specific);
    }
    specific.destroy();
  });
}

void* dispatch_queue_get_specific(dispatch_queue_t queue, const void* key) {
  return shielded([&] {
    const std::lock_guard lock(stateMutex);
    return specificOf(queueAt(queue), key);
  });
}

void* dispatch_get_specific(const void* key) {
  return shielded([&]() -> void* {
    const Queue* queue = &OnQueue::current();
    for (const std::lock_guard lock(stateMutex); queue; queue = queue->target.get())
      if (void* value = specificOf(*queue, key)) return value;
    return nullptr;
  });
}

void dispatch_assert_queue(dispatch_queue_t queue) {
  shielded([&] { assertHold(queue, [](OnQueue::Hold hold) { return hold != OnQueue::Hold::none; }, "not on"); });
}

void dispatch_assert_queue_barrier(dispatch_queue_t queue) {
  const auto isExclusive = [](OnQueue::Hold hold) { return hold == OnQueue::Hold::exclusive; };
  shielded([&] { assertHold(queue, isExclusive, "not alone on"); });
}

void dispatch_assert_queue_not(dispatch_queue_t queue) {
  shielded([&] { assertHold(queue, [](OnQueue::Hold hold) { return hold == OnQueue::Hold::none; }, "on"); });
}
