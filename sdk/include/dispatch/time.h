#pragma once

#include <dispatch/object.h>

#include <time.h>

// Nanoseconds on the monotonic clock, or their negation on the wall clock.
typedef uint64_t dispatch_time_t;

#define DISPATCH_TIME_NOW 0ULL
#define DISPATCH_WALLTIME_NOW (~1ULL)
#define DISPATCH_TIME_FOREVER (~0ULL)

#ifndef NSEC_PER_SEC
#define NSEC_PER_SEC 1000000000ULL
#endif
#ifndef NSEC_PER_MSEC
#define NSEC_PER_MSEC 1000000ULL
#endif
#ifndef NSEC_PER_USEC
#define NSEC_PER_USEC 1000ULL
#endif
#ifndef USEC_PER_SEC
#define USEC_PER_SEC 1000000ULL
#endif
#ifndef MSEC_PER_SEC
#define MSEC_PER_SEC 1000ULL
#endif

struct timespec;

// `delay` is in nanoseconds. A null `when` is now.
DISPATCH_EXPORT dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delay);
DISPATCH_EXPORT dispatch_time_t dispatch_walltime(const struct timespec* when, int64_t delay);
