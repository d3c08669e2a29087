// A work item passes its queue and then each target in turn, and runs once all have admitted it.
#pragma once

#include "objc/dispatch/object.hpp"
#include "objc/dispatch/semaphore.hpp"
#include "support/process.hpp"

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace metalloid::dispatch {

struct WorkItem;

class Queue : public Object {
public:
  enum class Kind { serial, concurrent, global, main };

  struct Quality {
    qos_class_t name = QOS_CLASS_UNSPECIFIED;
    int relativePriority = 0;
  };

  struct Specific {
    void destroy() const;

    void* value = nullptr;
    dispatch_function_t destructor = nullptr;
  };

  Queue(Kind kind, std::string label, Quality quality);
  ~Queue() override;

  // A barrier runs alone: after the queue's earlier items, and before its later ones.
  void async(Work work, bool isBarrier = false);
  // Runs the work on this thread, unless it is for the main one.
  void sync(const Work& work, bool isBarrier = false);

  // Whether neither this queue nor a target is serial.
  bool isParallel() const;

  // The caller has the lock.
  size_t waitingCount() const { return waiting_.size(); }

  // Runs an item that is admitted. A worker goes on with the item that its end admits.
  static void run(std::unique_ptr<WorkItem> item, bool isWorker);

  Suspension* suspension() override { return kind == Kind::global ? nullptr : &suspension_; }
  void resumed() override;
  void setTarget(Queue& queue) override;
  std::string description() const override;

  const Kind kind;
  const std::string label;
  const Quality quality;
  std::map<const void*, Specific> specifics;

private:
  using Items = std::vector<std::unique_ptr<WorkItem>>;

  // These are called under the lock, and add to `ready` the items that a worker may now run.
  void enter(std::unique_ptr<WorkItem> item, Items& ready);
  void admit(Items& ready);
  void passOn(std::unique_ptr<WorkItem> item, Items& ready);

  void submit(std::unique_ptr<WorkItem> item);
  static Items leave(const WorkItem& item);
  static void start(Items ready);
  bool runsAlone(const WorkItem& item) const;
  void forgetParentsWork();

  Suspension suspension_;
  Process process_;
  std::deque<std::unique_ptr<WorkItem>> waiting_;
  size_t admitted_ = 0;
  bool isExclusive_ = false;
};

struct WorkItem {
  Work work;
  bool isBarrier = false;
  // For a caller that waits to run the work itself: it is told when the item is admitted, and owns it from then on.
  Semaphore* turn = nullptr;
  // Its queue, and the targets that it has reached.
  std::vector<Ref<Queue>> route;
  Process process;
};

// While this lasts, the thread runs an item of the queue.
class OnQueue {
public:
  OnQueue(Queue& queue, bool isBarrier) : queue_(queue), isBarrier_(isBarrier) { innermost_ = this; }
  OnQueue(const OnQueue&) = delete;
  ~OnQueue() { innermost_ = outer_; }

  enum class Hold { none, shared, exclusive };
  // How this thread holds a queue, through any item that it is inside of. The caller has the lock.
  static Hold holdOn(const Queue& queue);
  static Queue& current();

private:
  static inline thread_local const OnQueue* innermost_ = nullptr;
  const OnQueue* outer_ = innermost_;
  Queue& queue_;
  bool isBarrier_;
};

Queue& mainQueue();
Queue& defaultQueue();

inline Queue& queueAt(dispatch_queue_t queue) { return required<Queue>(queue, "queue"); }
inline Queue& queueOrDefault(dispatch_queue_t queue) { return queue ? queueAt(queue) : defaultQueue(); }

} // namespace metalloid::dispatch
