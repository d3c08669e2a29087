#include "waiting.hpp"

#include <libkern/OSAtomic.h>
#include <os/lock.h>
#include <os/signpost.h>
#include <pthread/qos.h>

namespace {

TEST(UnfairLocks, ExcludeOtherThreadsAndKnowTheirOwner) {
  static os_unfair_lock lock = OS_UNFAIR_LOCK_INIT;
  __block int count = 0;
  dispatch_group_t all = dispatch_group_create();
  for (int thread = 0; thread < 8; ++thread)
    dispatch_group_async(all, anyWorker(), ^{
      for (int i = 0; i < 5000; ++i) {
        os_unfair_lock_lock(&lock);
        const int before = count;
        if (i % 500 == 0) usleep(1);
        count = before + 1;
        os_unfair_lock_unlock(&lock);
      }
    });
  ASSERT_TRUE(empties(all));
  EXPECT_EQ(count, 40'000);
  EXPECT_TRUE(os_unfair_lock_trylock(&lock) && !os_unfair_lock_trylock(&lock));
  EXPECT_EQ(complaintsOf(^{
              os_unfair_lock_lock(&lock);
            }),
            "Metalloid: os_unfair_lock_lock: this thread holds the lock\n");
  os_unfair_lock_unlock(&lock);
  EXPECT_NE(complaintsOf(^{
              os_unfair_lock_assert_owner(&lock);
            }),
            "");
}

TEST(Atomics, GiveTheNewValue) {
  __block int64_t count = 0;
  dispatch_apply(10'000, DISPATCH_APPLY_AUTO, ^(size_t) {
    OSAtomicIncrement64(&count);
  });
  EXPECT_EQ(OSAtomicAdd64Barrier(5, &count), 10'005);
  EXPECT_TRUE(!OSAtomicCompareAndSwap64(0, 1, &count) && OSAtomicCompareAndSwap64(10'005, 1, &count));
  uint32_t bits = 1;
  EXPECT_EQ(OSAtomicOr32(4, &bits), 5);
}

TEST(Logs, GoToStandardErrorButForDetailsAndSignposts) {
  os_log_t log = os_log_create("org.example", "gpu");
  const std::string said = complaintsOf(^{
    os_log(OS_LOG_DEFAULT, "%{public}s is 100%%{sic}, %{private}@", "plain", @"object");
    os_log_error(log, "code %03d", 7);
    os_log_debug(log, "hidden");
    os_log_fault(OS_LOG_DISABLED, "hidden");
    const os_signpost_id_t signpost = os_signpost_id_generate(log);
    os_signpost_interval_begin(log, signpost, "hidden", "%d", 1);
    os_signpost_interval_end(log, signpost, "hidden");
  });
  EXPECT_EQ(said, "plain is 100%{sic}, object\n[org.example:gpu] code 007\n");
}

TEST(Threads, RememberTheirQualityOfService) {
  std::thread([] {
    EXPECT_EQ(pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 1), EINVAL);
    EXPECT_EQ(pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0), 0);
    EXPECT_EQ(qos_class_self(), QOS_CLASS_UTILITY);
  }).join();
}

} // namespace
