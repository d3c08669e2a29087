#include "objc/dispatch/object.hpp"

#include <algorithm>

using std::chrono::nanoseconds;

namespace {

template <class AnyClock> int64_t nowOn() { return nanoseconds(AnyClock::now().time_since_epoch()).count(); }

bool isOnWallClock(dispatch_time_t time) { return int64_t(time) < 0; }

int64_t nanosecondsOf(dispatch_time_t time) {
  if (time == DISPATCH_TIME_NOW) return nowOn<metalloid::dispatch::Clock>();
  if (time == DISPATCH_WALLTIME_NOW) return nowOn<std::chrono::system_clock>();
  return isOnWallClock(time) ? -time : time;
}

// The first few nanoseconds of each clock stand for "now" and "for ever".
dispatch_time_t timeAt(__int128 count, bool onWallClock) {
  if (count > INT64_MAX) return DISPATCH_TIME_FOREVER;
  return onWallClock ? -std::max<__int128>(count, 3) : std::max<__int128>(count, 1);
}

} // namespace

metalloid::dispatch::Clock::time_point metalloid::dispatch::deadlineOf(dispatch_time_t time) {
  if (time == DISPATCH_TIME_FOREVER) return Clock::time_point::max();
  __int128 count = nanosecondsOf(time);
  if (isOnWallClock(time)) count += nowOn<Clock>() - nowOn<std::chrono::system_clock>();
  return Clock::time_point(nanoseconds(std::clamp<__int128>(count, 0, INT64_MAX)));
}

dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delay) {
  if (when == DISPATCH_TIME_FOREVER) return when;
  return timeAt(__int128(nanosecondsOf(when)) + delay, isOnWallClock(when));
}

dispatch_time_t dispatch_walltime(const timespec* when, int64_t delay) {
  if (!when) return dispatch_time(DISPATCH_WALLTIME_NOW, delay);
  return timeAt(__int128(when->tv_sec) * NSEC_PER_SEC + when->tv_nsec + delay, true);
}
