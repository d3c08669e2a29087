// The atomics from before C11. Each gives the new value, and all are barriers.
#pragma once

#include <os/lock.h>

#define OS_ATOMIC_DEFINE(suffix, Value)                                                                                \
  static inline Value OSAtomicAdd##suffix(Value amount, volatile Value* place) {                                       \
    return __sync_add_and_fetch(place, amount);                                                                        \
  }                                                                                                                    \
  static inline Value OSAtomicIncrement##suffix(volatile Value* place) { return OSAtomicAdd##suffix(1, place); }       \
  static inline Value OSAtomicDecrement##suffix(volatile Value* place) { return OSAtomicAdd##suffix(-1, place); }      \
  OS_ATOMIC_DEFINE_SWAP(suffix, Value)
#define OS_ATOMIC_DEFINE_SWAP(suffix, Value)                                                                           \
  static inline bool OSAtomicCompareAndSwap##suffix(Value expected, Value wanted, Value volatile* place) {             \
    return __sync_bool_compare_and_swap(place, expected, wanted);                                                      \
  }
#define OS_ATOMIC_DEFINE_BITS(name, builtin)                                                                           \
  static inline int32_t OSAtomic##name(uint32_t mask, volatile uint32_t* place) {                                      \
    return (int32_t)builtin(place, mask);                                                                              \
  }
#define OS_ATOMIC_DEFINE_ALL(barrier)                                                                                  \
  OS_ATOMIC_DEFINE(32##barrier, int32_t)                                                                               \
  OS_ATOMIC_DEFINE(64##barrier, int64_t)                                                                               \
  OS_ATOMIC_DEFINE_SWAP(Int##barrier, int)                                                                             \
  OS_ATOMIC_DEFINE_SWAP(Long##barrier, long)                                                                           \
  OS_ATOMIC_DEFINE_SWAP(Ptr##barrier, void*)                                                                           \
  OS_ATOMIC_DEFINE_BITS(Or32##barrier, __sync_or_and_fetch)                                                            \
  OS_ATOMIC_DEFINE_BITS(And32##barrier, __sync_and_and_fetch)                                                          \
  OS_ATOMIC_DEFINE_BITS(Xor32##barrier, __sync_xor_and_fetch)
OS_ATOMIC_DEFINE_ALL()
OS_ATOMIC_DEFINE_ALL(Barrier)

static inline void OSMemoryBarrier(void) { __sync_synchronize(); }

typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0
static inline void OSSpinLockLock(volatile OSSpinLock* lock) { os_unfair_lock_lock((os_unfair_lock_t)lock); }
static inline bool OSSpinLockTry(volatile OSSpinLock* lock) { return os_unfair_lock_trylock((os_unfair_lock_t)lock); }
static inline void OSSpinLockUnlock(volatile OSSpinLock* lock) { os_unfair_lock_unlock((os_unfair_lock_t)lock); }
