#include <mach/mach_time.h>

#include <cerrno>
#include <ctime>

namespace {

constexpr uint64_t ticksPerSecond = 1'000'000'000;

} // namespace

// The SDK's <time.h> declares it.
extern "C" [[gnu::visibility("default")]] uint64_t clock_gettime_nsec_np(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * ticksPerSecond + now.tv_nsec;
}

uint64_t mach_absolute_time() { return clock_gettime_nsec_np(CLOCK_MONOTONIC); }
uint64_t mach_approximate_time() { return clock_gettime_nsec_np(CLOCK_MONOTONIC_COARSE); }
uint64_t mach_continuous_time() { return clock_gettime_nsec_np(CLOCK_BOOTTIME); }

kern_return_t mach_timebase_info(mach_timebase_info_t info) {
  if (!info) return KERN_INVALID_ARGUMENT;
  *info = {.numer = 1, .denom = 1};
  return KERN_SUCCESS;
}

kern_return_t mach_wait_until(uint64_t deadline) {
  const timespec end{time_t(deadline / ticksPerSecond), long(deadline % ticksPerSecond)};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, nullptr) == EINTR) continue;
  return KERN_SUCCESS;
}
