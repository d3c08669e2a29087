#include "objc/dispatch/group.hpp"

#include "objc/dispatch/block_object.hpp"
#include "objc/dispatch/task_queue.hpp"
#include "objc/program.hpp"

@implementation dispatch_group_s
@end

namespace metalloid::dispatch {

void Group::enter() {
  const std::lock_guard lock(stateMutex);
  if (members_++ == 0) whileEntered_ = *this;
}

void Group::leave() {
  Ref<Group> last;
  std::vector<Notification> due;
  {
    const std::lock_guard lock(stateMutex);
    if (members_ == 0) fail("the group has been left as often as it was entered");
    if (--members_ > 0) return;
    ++timesEmptied_;
    emptied_.notify_all();
    due.swap(notifications_);
    std::swap(last, whileEntered_);
  }
  for (Notification& notification : due) notification.queue->async(std::move(notification.work));
}

bool Group::wait(Clock::time_point deadline) {
  const TaskQueue::Waiting waiting;
  std::unique_lock lock(stateMutex);
  return members_ == 0 ||
         emptied_.wait_until(lock, deadline, [this, before = timesEmptied_] { return timesEmptied_ != before; });
}

void Group::notify(Queue& queue, Work work) {
  if (const std::lock_guard lock(stateMutex); members_ > 0) return notifications_.push_back({queue, std::move(work)});
  queue.async(std::move(work));
}

} // namespace metalloid::dispatch

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

Group& groupAt(dispatch_group_t group) { return required<Group>(group, "group"); }

void asyncIn(Group& group, Queue& queue, Work work, bool isBarrier) {
  group.enter();
  // What the work captured ends before a waiter goes on.
  auto member = [&group, work = std::move(work)]() mutable {
    callProgram([&] { std::exchange(work, nullptr)(); });
    group.leave();
  };
  queue.async(std::move(member), isBarrier);
}

} // namespace

dispatch_group_t dispatch_group_create() {
  return shielded([] { return (new Group)->handle(); });
}

void dispatch_group_enter(dispatch_group_t group) {
  shielded([&] { groupAt(group).enter(); });
}

void dispatch_group_leave(dispatch_group_t group) {
  shielded([&] { groupAt(group).leave(); });
}

intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout) {
  return shielded([&] { return !groupAt(group).wait(deadlineOf(timeout)); });
}

void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
  shielded([&] { asyncIn(groupAt(group), queueAt(queue), workOf(block), asksForBarrier(block)); });
}

void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void* context, dispatch_function_t work) {
  shielded([&] { asyncIn(groupAt(group), queueAt(queue), workOf(context, work), false); });
}

void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block) {
  shielded([&] { groupAt(group).notify(queueAt(queue), workOf(block)); });
}

void dispatch_group_notify_f(dispatch_group_t group, dispatch_queue_t queue, void* context, dispatch_function_t work) {
  shielded([&] { groupAt(group).notify(queueAt(queue), workOf(context, work)); });
}
