#pragma once

#include "NSCollections.hpp"

namespace NS {

using NotificationName = String*;

class METALLOID_API Notification : public Referencing<Notification> {
public:
  NotificationName name() const;
  Object* object() const;
  Dictionary* userInfo() const;
};

using ObserverFunction = std::function<void(Notification*)>;

class METALLOID_API NotificationCenter : public Referencing<NotificationCenter> {
public:
  static NotificationCenter* defaultCenter();

  // The handler runs on the thread that posts, whatever the queue.
  Object* addObserver(NotificationName name, Object* sender, void* queue, const ObserverFunction& handler);
  void removeObserver(Object* observer);
};

} // namespace NS
