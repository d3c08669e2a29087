// A tick is a nanosecond of the monotonic clock, which the times of command buffers also count.
#pragma once

#include <mach/mach_types.h>

__BEGIN_DECLS

typedef struct mach_timebase_info {
  uint32_t numer, denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

METALLOID_MACH_EXPORT kern_return_t mach_timebase_info(mach_timebase_info_t info);
METALLOID_MACH_EXPORT uint64_t mach_absolute_time(void);
METALLOID_MACH_EXPORT uint64_t mach_approximate_time(void);
// This one goes on while the machine sleeps.
METALLOID_MACH_EXPORT uint64_t mach_continuous_time(void);
METALLOID_MACH_EXPORT kern_return_t mach_wait_until(uint64_t deadline);

__END_DECLS
