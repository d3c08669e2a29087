#pragma once

#include <dispatch/time.h>
#include <sys/qos.h>

typedef dispatch_queue_t dispatch_queue_main_t, dispatch_queue_global_t, dispatch_queue_serial_t,
    dispatch_queue_concurrent_t;
typedef qos_class_t dispatch_qos_class_t;

// Attributes are bits in a pointer's disguise, and need no release.
typedef const struct dispatch_queue_attr_s* dispatch_queue_attr_t;
#define DISPATCH_QUEUE_SERIAL NULL
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_QUEUE_SERIAL_INACTIVE ((dispatch_queue_attr_t)2)
#define DISPATCH_QUEUE_CONCURRENT_INACTIVE ((dispatch_queue_attr_t)3)

// Every work item has an autorelease pool of its own, whichever is asked for.
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT
typedef unsigned long dispatch_autorelease_frequency_t;
enum {
  DISPATCH_AUTORELEASE_FREQUENCY_INHERIT,
  DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM,
  DISPATCH_AUTORELEASE_FREQUENCY_NEVER,
};

DISPATCH_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes);
DISPATCH_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(
    dispatch_queue_attr_t attributes, dispatch_autorelease_frequency_t frequency);
DISPATCH_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(dispatch_queue_attr_t attributes,
                                                                              dispatch_qos_class_t quality,
                                                                              int relative_priority);

DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_queue_t dispatch_queue_create(const char* label,
                                                                                 dispatch_queue_attr_t attributes);
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_queue_t
dispatch_queue_create_with_target(const char* label, dispatch_queue_attr_t attributes, dispatch_queue_t target);

typedef long dispatch_queue_priority_t;
#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

// `identifier` is a priority or a quality of service.
DISPATCH_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
DISPATCH_EXPORT dispatch_queue_t dispatch_get_current_queue(void);
// Its work waits until the main thread calls dispatch_main or runs its run loop.
DISPATCH_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
DISPATCH_EXPORT __attribute__((noreturn)) void dispatch_main(void);

#define DISPATCH_CURRENT_QUEUE_LABEL NULL
DISPATCH_EXPORT const char* dispatch_queue_get_label(dispatch_queue_t queue);
DISPATCH_EXPORT dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue, int* relative_priority);

DISPATCH_EXPORT void dispatch_queue_set_specific(dispatch_queue_t queue, const void* key, void* value,
                                                 dispatch_function_t destructor);
DISPATCH_EXPORT void* dispatch_queue_get_specific(dispatch_queue_t queue, const void* key);
// Looks in the current queue, and then in its targets.
DISPATCH_EXPORT void* dispatch_get_specific(const void* key);

DISPATCH_EXPORT void dispatch_assert_queue(dispatch_queue_t queue);
DISPATCH_EXPORT void dispatch_assert_queue_barrier(dispatch_queue_t queue);
DISPATCH_EXPORT void dispatch_assert_queue_not(dispatch_queue_t queue);

#define DISPATCH_APPLY_AUTO ((dispatch_queue_t)0)

DISPATCH_EXPORT void dispatch_async_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_sync_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_async_and_wait_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_barrier_async_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_barrier_sync_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_barrier_async_and_wait_f(dispatch_queue_t queue, void* context, dispatch_function_t work);
DISPATCH_EXPORT void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void* context,
                                      dispatch_function_t work);
DISPATCH_EXPORT void dispatch_apply_f(size_t count, dispatch_queue_t queue, void* context,
                                      void (*work)(void* context, size_t index));

#ifdef __BLOCKS__
DISPATCH_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_async_and_wait(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_barrier_async_and_wait(dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_apply(size_t count, dispatch_queue_t queue, void (^block)(size_t index));

// The mean nanoseconds of `count` calls.
DISPATCH_EXPORT uint64_t dispatch_benchmark(size_t count, dispatch_block_t block);
#endif
