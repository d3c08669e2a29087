// Blocks that can be cancelled and waited for.
#pragma once

#include <dispatch/queue.h>

#ifdef __BLOCKS__
// Only the first has an effect: the others are about priorities.
typedef unsigned long dispatch_block_flags_t;
enum {
  DISPATCH_BLOCK_BARRIER = 1,
  DISPATCH_BLOCK_DETACHED = 2,
  DISPATCH_BLOCK_ASSIGN_CURRENT = 4,
  DISPATCH_BLOCK_NO_QOS_CLASS = 8,
  DISPATCH_BLOCK_INHERIT_QOS_CLASS = 16,
  DISPATCH_BLOCK_ENFORCE_QOS_CLASS = 32,
};

#ifdef __OBJC__
#define DISPATCH_RETURNS_RETAINED_BLOCK __attribute__((ns_returns_retained))
#else
#define DISPATCH_RETURNS_RETAINED_BLOCK
#endif

DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED_BLOCK dispatch_block_t dispatch_block_create(dispatch_block_flags_t flags,
                                                                                       dispatch_block_t block);
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED_BLOCK dispatch_block_t dispatch_block_create_with_qos_class(
    dispatch_block_flags_t flags, dispatch_qos_class_t quality, int relative_priority, dispatch_block_t block);
DISPATCH_EXPORT void dispatch_block_perform(dispatch_block_flags_t flags, dispatch_block_t block);

// These take a block that dispatch_block_create made. A cancelled one still ends when its turn comes.
DISPATCH_EXPORT intptr_t dispatch_block_wait(dispatch_block_t block, dispatch_time_t timeout);
DISPATCH_EXPORT void dispatch_block_notify(dispatch_block_t block, dispatch_queue_t queue,
                                           dispatch_block_t notification);
DISPATCH_EXPORT void dispatch_block_cancel(dispatch_block_t block);
DISPATCH_EXPORT intptr_t dispatch_block_testcancel(dispatch_block_t block);
#endif
