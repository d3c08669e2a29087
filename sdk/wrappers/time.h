// Each header of this folder adds what macOS has to the next header of its name.
#include_next <time.h>

#if defined(CLOCK_MONOTONIC) && !defined(CLOCK_UPTIME_RAW)
// The clock of mach_absolute_time.
#define CLOCK_UPTIME_RAW CLOCK_MONOTONIC
#define CLOCK_UPTIME_RAW_APPROX CLOCK_MONOTONIC_COARSE
#define CLOCK_MONOTONIC_RAW_APPROX CLOCK_MONOTONIC_COARSE

__BEGIN_DECLS
extern __uint64_t clock_gettime_nsec_np(clockid_t clock) __attribute__((visibility("default")));
__END_DECLS
#endif
