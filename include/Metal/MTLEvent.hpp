// Fences and events.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

class METALLOID_API Fence : public NS::Referencing<Fence> {
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

class METALLOID_API Event : public NS::Referencing<Event> {
public:
  Device* device() const; // null for a shared event
  NS::String* label() const;
  void setLabel(const NS::String* label);
};

class METALLOID_API SharedEventListener : public NS::Referencing<SharedEventListener> {
public:
  static SharedEventListener* sharedListener();
  static SharedEventListener* alloc();
  SharedEventListener* init();
};

using SharedEventNotificationFunction = std::function<void(SharedEvent* event, std::uint64_t value)>;

class METALLOID_API SharedEvent : public NS::Referencing<SharedEvent, Event> {
public:
  std::uint64_t signaledValue() const;
  void setSignaledValue(std::uint64_t value);

  // False if the time ran out first.
  bool waitUntilSignaledValue(std::uint64_t value, std::uint64_t milliseconds);
  void notifyListener(const SharedEventListener* listener, std::uint64_t value,
                      const SharedEventNotificationFunction& function);
};

} // namespace MTL
