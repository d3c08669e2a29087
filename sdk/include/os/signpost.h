// Signposts are for Instruments. They are off, as on a Mac where it is not recording, so no message is evaluated.
#pragma once

#include <os/log.h>

typedef uint64_t os_signpost_id_t;
#define OS_SIGNPOST_ID_NULL ((os_signpost_id_t)0)
#define OS_SIGNPOST_ID_INVALID (~(os_signpost_id_t)0)
#define OS_SIGNPOST_ID_EXCLUSIVE ((os_signpost_id_t)0xEEEEB0B5B2B2EEEE)

#define OS_LOG_CATEGORY_POINTS_OF_INTEREST "PointsOfInterest"
#define OS_LOG_CATEGORY_DYNAMIC_TRACING "DynamicTracing"
#define OS_LOG_CATEGORY_DYNAMIC_STACK_TRACING "DynamicStackTracing"

#define os_signpost_enabled(log) ((void)(log), false)
#define os_signpost_id_generate(log) ((void)(log), OS_SIGNPOST_ID_NULL)
#define os_signpost_id_make_with_pointer(log, pointer) ((void)(pointer), os_signpost_id_generate(log))

#define os_signpost_event_emit(log, signpost, ...)                                                                     \
  ((void)(signpost), os_signpost_enabled(log) ? os_log(log, __VA_ARGS__) : (void)0)
#define os_signpost_interval_begin os_signpost_event_emit
#define os_signpost_interval_end os_signpost_event_emit
