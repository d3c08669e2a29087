// Products in a process that has no room for the threads and buffers of OpenBLAS.
#include "../runtime/helpers.hpp"
#include "../runtime/process_limits.hpp"
#include "products.hpp"
#include "support/openblas.hpp"

namespace metalloid::test {
namespace {

struct LoneProduct : ProductRig {
  LoneProduct() { alarm(patientSeconds(120)); }
  void TestBody() override { EXPECT_TRUE(isExact({.rows = 40, .columns = 1024, .inner = 1024})); }
};

void checkAfter(const std::function<void(LoneProduct&)>& limit) {
  LoneProduct rig;
  limit(rig);
  rig.TestBody();
}

struct Limits : testing::Test {
  void SetUp() override {
    if (!defaultIsCpu()) GTEST_SKIP();
  }

#ifdef __x86_64__
  // It would be passed over on a processor that it does not know.
  Setting kernels{"OPENBLAS_CORETYPE", __builtin_cpu_supports("avx512bw") ? "SkylakeX"
                                       : __builtin_cpu_supports("avx2")   ? "Haswell"
                                                                          : "Nehalem"};
#endif
};

TEST_F(Limits, OnThreadsLeaveProductsRight) {
  SKIP_IF_EMULATED(threadsAreUnlimited);
  EXPECT_IN_NEW_PROCESS(checkAfter([](LoneProduct&) { forbidThreads(); }));
  EXPECT_IN_NEW_PROCESS(checkAfter([](LoneProduct& rig) {
    rig.TestBody();
    expectInForkedChild([] { _exit(0); });
    forbidThreads();
  }));
}

TEST_F(Limits, OnAddressSpaceLeaveProductsRight) {
  SKIP_IF_EMULATED(addressSpaceIsUnlimited);
  for (const size_t left : {60 * mebibyte, 120 * mebibyte, 250 * mebibyte})
    EXPECT_IN_NEW_PROCESS(checkAfter([&](LoneProduct&) { leaveAddressSpace(left); }));
}

TEST_F(Limits, LeaveRoomForAsFewThreadsAsAreAskedFor) {
  SKIP_IF_EMULATED(addressSpaceIsUnlimited);
  if (isSanitized) GTEST_SKIP();
  const Setting threads("OPENBLAS_NUM_THREADS", "1");
  EXPECT_IN_NEW_PROCESS({
    leaveAddressSpace(230 * mebibyte);
    std::optional<OpenBlas> library;
    try {
      library = OpenBlas::open(OpenBlas::usualName);
    } catch (const std::runtime_error&) {
      return; // There was room to try, but it is not installed.
    }
    EXPECT_TRUE(library && library->isReady());
  });
}

TEST_F(Limits, OnTheStackLeaveProductsRight) {
  EXPECT_IN_NEW_PROCESS(runOnStackOf(32 * kibibyte, [] { LoneProduct().TestBody(); }));
}

} // namespace
} // namespace metalloid::test
