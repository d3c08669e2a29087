// Waits that fail a test where they would otherwise hang it.
#pragma once

#include <dispatch/dispatch.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

inline dispatch_time_t inMilliseconds(int64_t count) { return dispatch_time(DISPATCH_TIME_NOW, count * 1'000'000); }
inline dispatch_time_t patience() { return inMilliseconds(20'000); }

inline bool arrives(dispatch_semaphore_t signal) { return dispatch_semaphore_wait(signal, patience()) == 0; }
inline bool staysAway(dispatch_semaphore_t signal) { return dispatch_semaphore_wait(signal, inMilliseconds(20)) != 0; }
inline bool empties(dispatch_group_t group) { return dispatch_group_wait(group, patience()) == 0; }

template <class Condition> bool becomes(Condition condition) {
  for (const dispatch_time_t end = patience(); !condition();
       std::this_thread::sleep_for(std::chrono::microseconds(200)))
    if (inMilliseconds(0) > end) return false;
  return true;
}

inline dispatch_queue_t anyWorker() { return dispatch_get_global_queue(QOS_CLASS_DEFAULT, 0); }
inline dispatch_queue_t serialQueue(const char* label = "serial") {
  return dispatch_queue_create(label, DISPATCH_QUEUE_SERIAL);
}
inline dispatch_queue_t concurrentQueue() { return dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT); }

inline dispatch_block_t signalling(dispatch_semaphore_t signal) {
  return ^{
    dispatch_semaphore_signal(signal);
  };
}

inline std::string complaintsOf(dispatch_block_t block) {
  testing::internal::CaptureStderr();
  block();
  return testing::internal::GetCapturedStderr();
}
