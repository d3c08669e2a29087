// os_log, as it appears on standard error.
#include "rig.hpp"

namespace metalloid::test {
namespace {

class Logging : public Rig {
public:
  std::string logged(const std::string& body, size_t threads = 1, bool enabled = true) {
    MTL::CompileOptions* options = safeMath();
    options->setEnableLogging(enabled);
    auto* state = pipeline(library(prelude + R"(
      constant os_log own("org.example", "physics");
      kernel void k(uint i [[thread_position_in_grid]]) {)" +
                                       body + "}",
                                   options));
    testing::internal::CaptureStderr();
    run(state, {}, size(threads), size(64));
    return testing::internal::GetCapturedStderr();
  }
};

TEST_F(Logging, NamesTheLogAndTheLevel) {
  EXPECT_EQ(logged(R"(os_log_default.log("plain\n"); own.log_debug("a"); own.log_info("b"); own.log("c");
                      own.log_error("d"); os_log_default.log_fault("e");)"),
            "plain\n[org.example:physics] debug: a\n[org.example:physics] info: b\n[org.example:physics] c\n"
            "[org.example:physics] error: d\nfault: e\n");
}

TEST_F(Logging, FormatsScalarsAndVectors) {
  EXPECT_EQ(
      logged(
          R"(os_log_default.log("%d %u %#x %ld %hhd %c %5.2f|%-*d|%g 100%%", -3, -1, 255u, -5000000000l, 200, 'z', 1.5h, 3, 7, 1e20f);
                      os_log_default.log("%.1v3hlf %v2hhu", float3(1, 2, -3), uchar2(4, 250));)"),
      "-3 4294967295 0xff -5000000000 -56 z  1.50|7  |1e+20 100%\n1.0,2.0,-3.0 4,250\n");
}

TEST_F(Logging, LeavesABadSpecifierAsWritten) {
  EXPECT_EQ(logged(R"(os_log_default.log("%s %n %d %d %", 1, 2, 3);)"), "%s %n 3 %d %\n");
}

TEST_F(Logging, IsSilentUnlessEnabled) { EXPECT_EQ(logged(R"(own.log("unseen");)", 1, false), ""); }

TEST_F(Logging, CountsWhatDoesNotFitAndThenStartsAfresh) {
  constexpr long threads = 100000;
  const std::string text = logged(R"(os_log_default.log("thread %u", i);)", threads);
  const long kept = std::count(text.begin(), text.end(), '\n') - 1;
  EXPECT_GT(kept, 10000);
  EXPECT_TRUE(text.ends_with("; " + std::to_string(threads - kept) + " more messages were dropped\n"));
  EXPECT_EQ(logged(R"(if (i == 70) os_log_default.log("thread %u", i);)", 100), "thread 70\n");
}

} // namespace
} // namespace metalloid::test
