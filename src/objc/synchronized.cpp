// @synchronized. An object has a monitor only while some thread holds it or waits for it.
#include "objc/locks.hpp"

#include <objc/objc-sync.h>

#include <pthread.h>

#include <unordered_map>

using namespace metalloid::objc;

namespace {

// All but the mutex is guarded by the table's lock.
struct Monitor {
  std::mutex mutex;
  pthread_t owner{};
  size_t depth = 0;
  size_t threads = 0;

  bool isMine() const { return depth > 0 && pthread_equal(owner, pthread_self()); }
};

auto& tableFor(id object) { return stripeFor<std::unordered_map<id, Monitor>>(object); }

} // namespace

int objc_sync_enter(id object) {
  if (!object) return OBJC_SYNC_SUCCESS;
  std::unique_lock lock(locks.monitors[object]);
  Monitor& monitor = tableFor(object)[object];
  if (!monitor.isMine()) {
    ++monitor.threads;
    lock.unlock();
    monitor.mutex.lock();
    lock.lock();
    monitor.owner = pthread_self();
  }
  ++monitor.depth;
  return OBJC_SYNC_SUCCESS;
}

int objc_sync_exit(id object) {
  if (!object) return OBJC_SYNC_SUCCESS;
  const std::lock_guard lock(locks.monitors[object]);
  auto& table = tableFor(object);
  const auto found = table.find(object);
  if (found == table.end() || !found->second.isMine()) return OBJC_SYNC_NOT_OWNING_THREAD_ERROR;
  Monitor& monitor = found->second;
  if (--monitor.depth > 0) return OBJC_SYNC_SUCCESS;
  monitor.mutex.unlock();
  if (--monitor.threads == 0) table.erase(found);
  return OBJC_SYNC_SUCCESS;
}
