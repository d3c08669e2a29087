// Fences and events.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

class METALLOID_API Fence : public NS::Referencing<Fence> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

class METALLOID_API Event : public NS::Referencing<Event> { // @protocol
public:
  Device* device() const; // @nullable, for a shared event
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

class METALLOID_API SharedEventListener : public NS::Referencing<SharedEventListener> {
public:
  static SharedEventListener* sharedListener();
  static SharedEventListener* alloc();
  SharedEventListener* init();
  SharedEventListener* init(dispatch_queue_t queue); // @selector(initWithDispatchQueue:)

  dispatch_queue_t dispatchQueue() const; // a serial one of its own, unless it was given one
};

// It serves within the process that made it.
class METALLOID_API SharedEventHandle : public NS::Referencing<SharedEventHandle> { // @interface
public:
  NS::String* label() const;
};

// @name(MTLSharedEventNotificationBlock)
using SharedEventNotificationFunction = std::function<void(SharedEvent* event, std::uint64_t value)>;

class METALLOID_API SharedEvent : public NS::Referencing<SharedEvent, Event> { // @protocol
public:
  std::uint64_t signaledValue() const;
  void setSignaledValue(std::uint64_t value);
  SharedEventHandle* newSharedEventHandle();

  // False if the time ran out first.
  // @selector(waitUntilSignaledValue:timeoutMS:)
  bool waitUntilSignaledValue(std::uint64_t value, std::uint64_t milliseconds);
  // @selector(notifyListener:atValue:block:)
  void notifyListener(const SharedEventListener* listener, std::uint64_t value,
                      const SharedEventNotificationFunction& function);
};

} // namespace MTL
