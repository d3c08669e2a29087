#pragma once

#include "objc/dispatch/queue.hpp"

namespace metalloid::dispatch {

class Group : public Object {
public:
  Group() : Object([dispatch_group_s class]) {}

  void enter();
  void leave();

  // Both are for the next time that the group is empty. The first is false if the time ran out.
  bool wait(Clock::time_point deadline);
  void notify(Queue& queue, Work work);

private:
  struct Notification {
    Ref<Queue> queue;
    Work work;
  };

  size_t members_ = 0, timesEmptied_ = 0;
  Ref<Group> whileEntered_;
  std::vector<Notification> notifications_;
  std::condition_variable emptied_;
};

} // namespace metalloid::dispatch
