// Sources call a handler on a queue when a timer fires, or when the program merges data into them.
#pragma once

#include <dispatch/time.h>

DISPATCH_DECL(dispatch_source);

typedef const struct dispatch_source_type_s* dispatch_source_type_t;
#define DISPATCH_SOURCE_TYPE_TIMER ((dispatch_source_type_t)1)
#define DISPATCH_SOURCE_TYPE_DATA_ADD ((dispatch_source_type_t)2)
#define DISPATCH_SOURCE_TYPE_DATA_OR ((dispatch_source_type_t)3)
#define DISPATCH_SOURCE_TYPE_DATA_REPLACE ((dispatch_source_type_t)4)

#define DISPATCH_TIMER_STRICT 1

// It is inactive at first.
DISPATCH_EXPORT DISPATCH_RETURNS_RETAINED dispatch_source_t dispatch_source_create(dispatch_source_type_t type,
                                                                                   uintptr_t handle, uintptr_t mask,
                                                                                   dispatch_queue_t queue);
DISPATCH_EXPORT uintptr_t dispatch_source_get_handle(dispatch_source_t source);
DISPATCH_EXPORT uintptr_t dispatch_source_get_mask(dispatch_source_t source);

// An interval of DISPATCH_TIME_FOREVER fires once.
DISPATCH_EXPORT void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start, uint64_t interval,
                                               uint64_t leeway);
DISPATCH_EXPORT void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value);
// For the event handler: what was merged, or how often the timer fired, since its last call.
DISPATCH_EXPORT uintptr_t dispatch_source_get_data(dispatch_source_t source);

DISPATCH_EXPORT void dispatch_source_cancel(dispatch_source_t source);
DISPATCH_EXPORT intptr_t dispatch_source_testcancel(dispatch_source_t source);

// A function is called with the source's context.
DISPATCH_EXPORT void dispatch_source_set_event_handler_f(dispatch_source_t source, dispatch_function_t handler);
DISPATCH_EXPORT void dispatch_source_set_cancel_handler_f(dispatch_source_t source, dispatch_function_t handler);
DISPATCH_EXPORT void dispatch_source_set_registration_handler_f(dispatch_source_t source, dispatch_function_t handler);

#ifdef __BLOCKS__
DISPATCH_EXPORT void dispatch_source_set_event_handler(dispatch_source_t source, dispatch_block_t handler);
DISPATCH_EXPORT void dispatch_source_set_cancel_handler(dispatch_source_t source, dispatch_block_t handler);
DISPATCH_EXPORT void dispatch_source_set_registration_handler(dispatch_source_t source, dispatch_block_t handler);
#endif
