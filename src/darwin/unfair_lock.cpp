#include "support/shielded.hpp"
#include "support/thread_sanitizer.hpp"

#include <linux/futex.h>
#include <os/lock.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>

using namespace metalloid;

namespace {

// The other bits of a lock's word are its owner's number.
constexpr uint32_t hasWaiters = 1;

// Unlike the system's number for a thread, this stays the same in the child of a fork.
uint32_t thisThread() {
  static std::atomic<uint32_t> last = 0;
  static thread_local const uint32_t number = last += 2;
  return number;
}

std::atomic_ref<uint32_t> wordOf(const os_unfair_lock* lock) {
  return std::atomic_ref(const_cast<uint32_t&>(lock->_os_unfair_lock_opaque));
}

bool isOwner(const os_unfair_lock* lock) {
  return (wordOf(lock).load(std::memory_order_relaxed) & ~hasWaiters) == thisThread();
}

bool take(os_unfair_lock_t lock, uint32_t word) {
  uint32_t free = 0;
  if (!wordOf(lock).compare_exchange_strong(free, word, std::memory_order_acquire)) return false;
  if (__tsan_acquire) __tsan_acquire(lock);
  return true;
}

constexpr const char *held = "this thread holds the lock", *notHeld = "this thread does not hold the lock";

} // namespace

bool os_unfair_lock_trylock(os_unfair_lock_t lock) { return take(lock, thisThread()); }

void os_unfair_lock_lock(os_unfair_lock_t lock) {
  if (take(lock, thisThread())) return;
  if (isOwner(lock)) return explain(__func__, held);
  // A thread that has waited cannot know that it was the only one.
  while (!take(lock, thisThread() | hasWaiters)) {
    uint32_t seen = wordOf(lock).load();
    if (seen != 0 && wordOf(lock).compare_exchange_strong(seen, seen | hasWaiters))
      syscall(SYS_futex, lock, FUTEX_WAIT_PRIVATE, seen | hasWaiters, nullptr);
  }
}

void os_unfair_lock_unlock(os_unfair_lock_t lock) {
  if (!isOwner(lock)) explain(__func__, notHeld);
  if (__tsan_release) __tsan_release(lock);
  if (wordOf(lock).exchange(0, std::memory_order_release) & hasWaiters) syscall(SYS_futex, lock, FUTEX_WAKE_PRIVATE, 1);
}

void os_unfair_lock_assert_owner(const os_unfair_lock* lock) {
  if (!isOwner(lock)) explain(__func__, notHeld);
}

void os_unfair_lock_assert_not_owner(const os_unfair_lock* lock) {
  if (isOwner(lock)) explain(__func__, held);
}
