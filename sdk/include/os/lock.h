// A lock in one word, which is zero while it is free.
#pragma once

#include <os/object.h>

typedef struct os_unfair_lock_s {
  uint32_t _os_unfair_lock_opaque;
} os_unfair_lock, *os_unfair_lock_t;

#ifdef __cplusplus
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock{0})
#else
#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0})
#endif

OS_EXPORT void os_unfair_lock_lock(os_unfair_lock_t lock);
OS_EXPORT bool os_unfair_lock_trylock(os_unfair_lock_t lock);
OS_EXPORT void os_unfair_lock_unlock(os_unfair_lock_t lock);
OS_EXPORT void os_unfair_lock_assert_owner(const os_unfair_lock* lock);
OS_EXPORT void os_unfair_lock_assert_not_owner(const os_unfair_lock* lock);
