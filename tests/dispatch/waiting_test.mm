#include "waiting.hpp"

#include <dlfcn.h>

namespace {

TEST(Times, CountNanosecondsOnEitherClock) {
  EXPECT_EQ(dispatch_time(1000, 24), 1024);
  EXPECT_EQ(dispatch_time(1000, -5000), 1);
  EXPECT_EQ(dispatch_time(DISPATCH_TIME_NOW, INT64_MAX), DISPATCH_TIME_FOREVER);
  EXPECT_EQ(dispatch_time(DISPATCH_TIME_FOREVER, -1), DISPATCH_TIME_FOREVER);
  const timespec second{1, 0};
  EXPECT_EQ(dispatch_time(dispatch_walltime(&second, 5), 5), dispatch_walltime(&second, 10));

  dispatch_semaphore_t never = dispatch_semaphore_create(0);
  const dispatch_time_t notBefore = inMilliseconds(9);
  EXPECT_NE(dispatch_semaphore_wait(never, dispatch_walltime(&second, 0)), 0);
  EXPECT_NE(dispatch_semaphore_wait(never, dispatch_walltime(nullptr, 10 * NSEC_PER_MSEC)), 0);
  EXPECT_GE(inMilliseconds(0), notBefore);
}

TEST(Symbols, HaveApplesNamesForCallersWithNoHeader) {
  const auto after = reinterpret_cast<decltype(&dispatch_time)>(dlsym(RTLD_DEFAULT, "dispatch_time"));
  ASSERT_NE(after, nullptr);
  EXPECT_EQ(after(1000, 24), 1024);
}

TEST(After, KeepsTheOrderOfTheTimes) {
  dispatch_queue_t queue = serialQueue();
  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  const dispatch_time_t start = inMilliseconds(100);
  __block std::string seen;
  dispatch_after(inMilliseconds(100'000), queue, ^{
    seen += '!';
  });
  for (const char digit : {'3', '1', '2'})
    dispatch_after(start + digit, queue, ^{
      seen += inMilliseconds(0) >= start ? digit : '?';
    });
  dispatch_after(start + NSEC_PER_MSEC, queue, signalling(done));
  ASSERT_TRUE(arrives(done));
  EXPECT_EQ(seen, "123");
}

TEST(Groups, NotifyEachTimeTheyEmpty) {
  dispatch_group_t group = dispatch_group_create();
  dispatch_semaphore_t notified = dispatch_semaphore_create(0);
  for (int round = 0; round < 2; ++round) {
    dispatch_group_enter(group);
    dispatch_group_async(group, anyWorker(),
                         ^{
                         });
    dispatch_group_notify(group, anyWorker(), signalling(notified));
    EXPECT_NE(dispatch_group_wait(group, inMilliseconds(1)), 0);
    EXPECT_TRUE(staysAway(notified));
    dispatch_group_leave(group);
    EXPECT_TRUE(arrives(notified));
  }
  dispatch_group_notify(group, anyWorker(), signalling(notified));
  EXPECT_TRUE(arrives(notified));
  EXPECT_NE(complaintsOf(^{
              dispatch_group_leave(group);
            }).find("left as often as it was entered"),
            std::string::npos);
}

TEST(Groups, EmptyOnlyAfterTheirBlocksAreReleased) {
  std::atomic<bool> isReleased = false;
  dispatch_group_t group = dispatch_group_create();
  dispatch_queue_t queue = dispatch_queue_create("held", DISPATCH_QUEUE_SERIAL_INACTIVE);
  @autoreleasepool {
    const std::shared_ptr<std::atomic<bool>> captured(&isReleased, [](auto* flag) { usleep(20'000), *flag = true; });
    dispatch_group_async(group, queue, ^{
      EXPECT_FALSE(*captured);
    });
  }
  dispatch_activate(queue);
  ASSERT_TRUE(empties(group));
  EXPECT_TRUE(isReleased);
}

TEST(Once, RunsOnceAndHoldsTheOthersBack) {
  __block dispatch_once_t outer = 0, inner = 0;
  __block int runs = 0;
  dispatch_group_t all = dispatch_group_create();
  for (int i = 0; i < 16; ++i)
    dispatch_group_async(all, anyWorker(), ^{
      dispatch_once(&outer, ^{
        usleep(2000);
        dispatch_once(&inner, ^{
          runs += 10;
        });
        ++runs;
      });
      EXPECT_EQ(runs, 11);
    });
  ASSERT_TRUE(empties(all));
  outer = 0;
  dispatch_once(&outer, ^{
    ++runs;
  });
  EXPECT_EQ(runs, 12);
}

TEST(BlockObjects, CanBeWaitedForAndCancelled) {
  dispatch_queue_t queue = concurrentQueue();
  dispatch_semaphore_t gate = dispatch_semaphore_create(0), notified = dispatch_semaphore_create(0);
  __block int runs = 0;
  dispatch_block_t barrier = dispatch_block_create(DISPATCH_BLOCK_BARRIER, ^{
    runs += arrives(gate);
  });
  dispatch_block_t cancelled = dispatch_block_create(0, ^{
    runs += 10;
  });
  dispatch_async(queue, barrier);
  dispatch_async(queue, cancelled);
  dispatch_block_notify(cancelled, queue, signalling(notified));
  EXPECT_NE(dispatch_block_wait(cancelled, inMilliseconds(20)), 0);
  dispatch_block_cancel(cancelled);
  dispatch_semaphore_signal(gate);
  EXPECT_EQ(dispatch_block_wait(cancelled, patience()), 0);
  EXPECT_TRUE(arrives(notified));
  EXPECT_EQ(runs, 1);
  EXPECT_TRUE(dispatch_block_testcancel(cancelled) && !dispatch_block_testcancel(barrier));
  EXPECT_NE(complaintsOf(^{
              dispatch_block_cancel(^{
              });
            }).find("did not make the block"),
            std::string::npos);
}

TEST(Timers, RepeatUntilCancelledAndThenLetGoOfTheirHandlers) {
  dispatch_semaphore_t ended = dispatch_semaphore_create(0);
  __block uintptr_t firings = 0;
  __weak dispatch_source_t weak;
  const dispatch_time_t notBefore = inMilliseconds(8);
  @autoreleasepool {
    dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, anyWorker());
    weak = timer;
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, 2 * NSEC_PER_MSEC, 0);
    dispatch_source_set_event_handler(timer, ^{
      firings += dispatch_source_get_data(timer);
      if (firings >= 5) dispatch_source_cancel(timer);
    });
    dispatch_source_set_cancel_handler(timer, signalling(ended));
    dispatch_resume(timer);
  }
  ASSERT_TRUE(arrives(ended));
  EXPECT_GE(firings, 5);
  EXPECT_GE(inMilliseconds(0), notBefore);
  EXPECT_TRUE(becomes([&] { return weak == nil; }));
}

TEST(Timers, FireOnceOrAreMovedOrStopWhenReleased) {
  dispatch_semaphore_t fired = dispatch_semaphore_create(0);
  __weak dispatch_source_t weak;
  @autoreleasepool {
    dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, nil);
    weak = timer;
    dispatch_source_set_event_handler(timer, signalling(fired));
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, DISPATCH_TIME_FOREVER, 0);
    EXPECT_TRUE(staysAway(fired));
    dispatch_source_set_timer(timer, inMilliseconds(100'000), DISPATCH_TIME_FOREVER, 0);
    dispatch_activate(timer);
    EXPECT_TRUE(staysAway(fired));
    dispatch_source_set_timer(timer, dispatch_walltime(nullptr, 0), DISPATCH_TIME_FOREVER, 0);
    EXPECT_TRUE(arrives(fired));
    EXPECT_TRUE(staysAway(fired));
    dispatch_source_set_timer(timer, DISPATCH_TIME_NOW, 100 * NSEC_PER_SEC, 0);
    EXPECT_TRUE(arrives(fired));
  }
  EXPECT_TRUE(becomes([&] { return weak == nil; }));
}

TEST(Sources, MergeWhatComesWhileTheyWait) {
  const std::pair<dispatch_source_type_t, uintptr_t> kinds[] = {
      {DISPATCH_SOURCE_TYPE_DATA_ADD, 9}, {DISPATCH_SOURCE_TYPE_DATA_OR, 7}, {DISPATCH_SOURCE_TYPE_DATA_REPLACE, 3}};
  for (const auto& [type, merged] : kinds) {
    dispatch_source_t source = dispatch_source_create(type, 0, 0, serialQueue());
    dispatch_semaphore_t called = dispatch_semaphore_create(0);
    dispatch_source_set_registration_handler(source, signalling(called));
    dispatch_source_set_event_handler(source, signalling(called));
    dispatch_source_merge_data(source, 6);
    dispatch_source_merge_data(source, 3);
    dispatch_activate(source);
    EXPECT_TRUE(arrives(called) && arrives(called) && staysAway(called));
    EXPECT_EQ(dispatch_source_get_data(source), merged);
  }
}

} // namespace
