#include "waiting.hpp"

#include <sched.h>
#include <sys/wait.h>

#include <numeric>

namespace {

std::string currentLabel() { return dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL); }

TEST(Queues, SerialOnesKeepTheOrder) {
  dispatch_queue_t queue = serialQueue();
  __block std::vector<int> seen;
  std::vector<int> wanted(5000);
  std::iota(wanted.begin(), wanted.end(), 0);
  for (const int i : wanted)
    (i % 100 == 99 ? dispatch_sync : dispatch_async)(queue, ^{
      seen.push_back(i);
    });
  EXPECT_EQ(seen, wanted);
}

TEST(Queues, SyncRunsOnTheCallerAndExcludesOthers) {
  dispatch_queue_t queue = serialQueue();
  __block int count = 0;
  dispatch_apply(2000, DISPATCH_APPLY_AUTO, ^(size_t) {
    const std::thread::id caller = std::this_thread::get_id();
    dispatch_sync(queue, ^{
      count += caller == std::this_thread::get_id() && currentLabel() == "serial";
    });
  });
  EXPECT_EQ(count, 2000);
}

TEST(Queues, BarriersRunAlone) {
  dispatch_queue_t queue = concurrentQueue();
  static std::atomic<int> reads;
  __block int writes = 0;
  reads = 0;
  for (int round = 0; round < 100; ++round) {
    for (int i = 0; i < 8; ++i)
      dispatch_async(queue, ^{
        reads += writes == round;
      });
    dispatch_block_t write = ^{
      writes += reads == 8 * (round + 1);
    };
    round % 2 ? dispatch_barrier_sync(queue, write) : dispatch_barrier_async(queue, write);
  }
  EXPECT_EQ(writes, 100);
}

TEST(Queues, BlockedWorkersDoNotStarveTheRest) {
  for (dispatch_queue_t queue : {anyWorker(), concurrentQueue()}) {
    const unsigned count = std::min(400U, std::thread::hardware_concurrency() + 150);
    dispatch_group_t gate = dispatch_group_create(), all = dispatch_group_create();
    dispatch_group_enter(gate);
    for (unsigned i = 0; i < count; ++i)
      dispatch_group_async(all, queue, ^{
        EXPECT_TRUE(empties(gate));
      });
    dispatch_async(queue, ^{
      dispatch_group_leave(gate);
    });
    EXPECT_TRUE(empties(all));
  }
}

TEST(Queues, WorkersThatSleepDoNotStarveTheRest) {
  static std::atomic<int> arrived;
  arrived = 0;
  dispatch_group_t all = dispatch_group_create();
  for (int i = 0; i < 60; ++i)
    dispatch_group_async(all, anyWorker(), ^{
      ++arrived;
      EXPECT_TRUE(becomes([] { return arrived == 60; }));
    });
  EXPECT_TRUE(empties(all));
}

TEST(Queues, ASerialTargetSerialisesThemAndLendsItsSpecifics) {
  static int key, value;
  dispatch_queue_t target = serialQueue(), first = concurrentQueue();
  dispatch_queue_t second = dispatch_queue_create_with_target("second", DISPATCH_QUEUE_SERIAL, target);
  dispatch_set_target_queue(first, target);
  dispatch_queue_set_specific(target, &key, &value, nullptr);
  dispatch_group_t all = dispatch_group_create();
  __block int count = 0;
  for (int i = 0; i < 1000; ++i)
    dispatch_group_async(all, i % 2 ? first : second, ^{
      const int before = count;
      sched_yield();
      count = before + (dispatch_get_specific(&key) == &value);
    });
  ASSERT_TRUE(empties(all));
  EXPECT_EQ(count, 1000);
  EXPECT_EQ(dispatch_get_specific(&key), nullptr);
  EXPECT_EQ(dispatch_queue_get_specific(first, &key), nullptr);
  EXPECT_NE(complaintsOf(^{
              dispatch_set_target_queue(target, second);
            }).find("its own target"),
            std::string::npos);
}

TEST(Queues, WaitWhileSuspendedOrInactive) {
  dispatch_queue_t queue = dispatch_queue_create(nullptr, dispatch_queue_attr_make_initially_inactive(nullptr));
  dispatch_semaphore_t ran = dispatch_semaphore_create(0);
  dispatch_async(queue, signalling(ran));
  dispatch_suspend(queue);
  dispatch_suspend(queue);
  dispatch_activate(queue);
  dispatch_resume(queue);
  EXPECT_TRUE(staysAway(ran));
  dispatch_resume(queue);
  EXPECT_TRUE(arrives(ran));
  EXPECT_EQ(complaintsOf(^{
              dispatch_resume(queue);
            }),
            "Metalloid: dispatch_resume: the object is not suspended\n");
}

TEST(Queues, HaveLabelsAndQualities) {
  dispatch_queue_attr_t attributes =
      dispatch_queue_attr_make_with_qos_class(DISPATCH_QUEUE_CONCURRENT, QOS_CLASS_UTILITY, -3);
  dispatch_queue_t queue = dispatch_queue_create(std::string("made from a temporary").c_str(), attributes);
  int priority = 0;
  EXPECT_EQ(dispatch_queue_get_qos_class(queue, &priority), QOS_CLASS_UTILITY);
  EXPECT_EQ(priority, -3);
  EXPECT_STREQ(dispatch_queue_get_label(queue), "made from a temporary");
  EXPECT_EQ(currentLabel(), "com.apple.main-thread");
  EXPECT_TRUE(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_HIGH, 0) ==
              dispatch_get_global_queue(QOS_CLASS_USER_INITIATED, 0));
  EXPECT_TRUE([queue conformsToProtocol:@protocol(OS_dispatch_queue)]);
}

TEST(Queues, LastUntilTheirWorkIsDoneAndThenFinalise) {
  static std::atomic<int> ended;
  static int key;
  const dispatch_function_t end = [](void* count) { ++*static_cast<std::atomic<int>*>(count); };
  ended = 0;
  dispatch_semaphore_t gate = dispatch_semaphore_create(0);
  __weak dispatch_queue_t weak;
  @autoreleasepool {
    dispatch_queue_t queue = serialQueue();
    weak = queue;
    dispatch_set_context(queue, &ended);
    dispatch_set_finalizer_f(queue, end);
    dispatch_queue_set_specific(queue, &key, &ended, end);
    dispatch_async(queue, ^{
      EXPECT_TRUE(arrives(gate));
    });
  }
  @autoreleasepool {
    EXPECT_TRUE(weak != nil);
  }
  dispatch_semaphore_signal(gate);
  EXPECT_TRUE(becomes([] { return ended == 2; }));
  EXPECT_TRUE(weak == nil);
}

TEST(Queues, DrainAPoolAfterEachItemButNotAfterSync) {
  dispatch_queue_t queue = serialQueue();
  __block __weak id weak;
  dispatch_block_t autorelease = ^{
    __autoreleasing id object = [NSObject new];
    weak = object;
  };
  dispatch_async(queue, autorelease);
  dispatch_sync(queue, ^{
    EXPECT_TRUE(weak == nil);
  });
  @autoreleasepool {
    dispatch_sync(queue, autorelease);
    EXPECT_TRUE(weak != nil);
  }
}

TEST(Queues, GoOnAfterAnException) {
  dispatch_queue_t queue = serialQueue();
  __block bool ran = false;
  const std::string said = complaintsOf(^{
    dispatch_async(queue, ^{
      throw std::runtime_error("lost");
    });
    @try {
      dispatch_sync(queue, ^{
        @throw queue;
      });
    } @catch (dispatch_queue_t thrown) {
      dispatch_sync(thrown, ^{
        ran = true;
      });
    }
  });
  EXPECT_TRUE(ran);
  EXPECT_EQ(said, "Metalloid: a handler threw an exception: lost\n");
}

TEST(Queues, ReportMisuse) {
  dispatch_queue_t queue = serialQueue("mine");
  __block int ran = 0;
  const std::string deadlock = complaintsOf(^{
    dispatch_sync(queue, ^{
      dispatch_sync(queue, ^{
        ++ran;
      });
    });
  });
  EXPECT_NE(deadlock.find("the queue 'mine', which it holds"), std::string::npos);
  EXPECT_EQ(ran, 1);
  EXPECT_EQ(complaintsOf(^{
              dispatch_async(nil, ^{
                             });
            }),
            "Metalloid: dispatch_async: the queue is null\n");
  EXPECT_EQ(complaintsOf(^{
              dispatch_async(queue, nil);
            }),
            "Metalloid: dispatch_async: the block is null\n");
  EXPECT_EQ(complaintsOf(^{
              dispatch_group_enter((id)queue);
            }),
            "Metalloid: dispatch_group_enter: the group is of the class OS_dispatch_queue\n");
  EXPECT_EQ(complaintsOf(^{
              dispatch_assert_queue(queue);
            }),
            "Metalloid: dispatch_assert_queue: the caller is not on the queue 'mine'\n");
  EXPECT_EQ(complaintsOf(^{
              dispatch_sync(queue, ^{
                dispatch_assert_queue_barrier(queue);
              });
            }),
            "");
}

TEST(Queues, WorkInTheChildOfAFork) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "ThreadSanitizer lets no child start a thread";
#endif
  dispatch_queue_t busy = serialQueue();
  dispatch_semaphore_t gate = dispatch_semaphore_create(0), ran = dispatch_semaphore_create(0);
  __block int parents = 0;
  dispatch_after(inMilliseconds(1), busy, ^{
    dispatch_async(busy, ^{
      ++parents;
    });
    dispatch_semaphore_signal(ran);
    EXPECT_TRUE(arrives(gate));
  });
  ASSERT_TRUE(arrives(ran));
  const pid_t child = fork();
  if (child == 0) {
    __block int sum = 0;
    dispatch_apply(100, anyWorker(), ^(size_t i) {
      dispatch_sync(busy, ^{
        sum += i;
      });
    });
    dispatch_after(inMilliseconds(1), busy, signalling(ran));
    _exit(arrives(ran) && sum == 4950 && parents == 0 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  dispatch_semaphore_signal(gate);
  dispatch_sync(busy, ^{
    EXPECT_EQ(parents, 1);
  });
}

TEST(MainQueue, RunsOnTheMainThreadOnceThatServesIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto program = [] {
    const auto say = [](const char* word) { std::fprintf(stderr, "%s ", gettid() == getpid() ? word : "elsewhere"); };
    dispatch_queue_t main = dispatch_get_main_queue();
    dispatch_async(main, ^{
      say("async");
    });
    dispatch_async(serialQueue(), ^{
      dispatch_sync(main, ^{
        say("sync");
      });
      dispatch_async(dispatch_queue_create_with_target(nullptr, nullptr, main), ^{
        say("target");
      });
      dispatch_after(inMilliseconds(2), main, ^{
        std::exit(7);
      });
    });
    say("start");
    dispatch_main();
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(7), "start async sync target $");
}

TEST(Apply, CallsEachIndexOnceEvenWhenNested) {
  for (dispatch_queue_t queue : {anyWorker(), concurrentQueue()}) {
    std::vector<int> calls(37 * 1001);
    int* first = calls.data();
    dispatch_apply(37, queue, ^(size_t row) {
      dispatch_apply(1001, queue, ^(size_t column) {
        ++first[row * 1001 + column];
      });
    });
    EXPECT_EQ(calls, std::vector<int>(calls.size(), 1));
  }
}

TEST(Apply, IsParallel) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  if (CPU_COUNT(&cores) < 2) GTEST_SKIP() << "there is one core";
  static std::atomic<int> arrived;
  arrived = 0;
  dispatch_apply(2, DISPATCH_APPLY_AUTO, ^(size_t) {
    ++arrived;
    EXPECT_TRUE(becomes([] { return arrived == 2; }));
  });
}

TEST(Apply, GoesInOrderOnASerialQueue) {
  __block std::string seen;
  dispatch_apply(5, serialQueue("q"), ^(size_t i) {
    seen += currentLabel() + std::to_string(i);
  });
  EXPECT_EQ(seen, "q0q1q2q3q4");
}

} // namespace
