// The checker's own memory stays within ten times that of the buffers, and it still finds the races there.
#include "check_rig.hpp"
#include "emulation.hpp"

#include <malloc.h>

#include <fstream>

namespace metalloid::test {
namespace {

constexpr size_t mebibyte = 1 << 20;

size_t statusBytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) continue;
  size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

class Memory : public CheckRig {
protected:
  // Otherwise glibc learns to keep what one dispatch frees, and the next would seem to need less.
  Memory() { mallopt(M_TRIM_THRESHOLD, 128 << 10); }

  void SetUp() override { SKIP_IF_EMULATED(footprintIsTheEmulators); }

  // The body sees `a` as `p`, which has `n` elements of this type. Requires the reports, and the bound on memory.
  void measure(const std::string& type, size_t bytes, size_t threads, const std::string& body, const Kinds& wanted) {
    declarations = "typedef " + type + " T; constant uint n = " + std::to_string(bytes) + " / sizeof(T);";
    MTL::ComputePipelineState* state = kernel("device T* p = (device T*)a;" + body);
    a = buffer(std::vector<uint8_t>(bytes, 1));
    // It is compiled as it is encoded.
    size_t before = 0;
    const Kinds kinds = check(state, {a}, [&](MTL::ComputeCommandEncoder* encoder) {
      grid(threads, 256)(encoder);
      malloc_trim(0);
      std::ofstream("/proc/self/clear_refs") << "5";
      before = statusBytes("VmRSS:");
    });
    EXPECT_EQ(kinds, wanted) << type << ": " << body;
    const double ratio = double(statusBytes("VmHWM:") - before) / double(bytes);
    RecordProperty(std::to_string(++count_) + "-" + type, std::to_string(ratio));
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
    EXPECT_LE(ratio, 10) << type << ": " << body;
#endif
  }

private:
  int count_ = 0;
};

const std::string rewrite = "p[i] = T(i); BARRIER(device); T x = p[i ^ 32] + p[i ^ 64]; BARRIER(device); p[i] = x;";

TEST_F(Memory, ForElementsOfEveryWidthThatManyThreadsShare) {
  for (const auto& [type, width] : {std::pair("uchar", 1), {"ushort", 2}, {"uint", 4}, {"ulong", 8}, {"uint4", 16}})
    measure(type, 3 * mebibyte, 3 * mebibyte / width, rewrite, clean);
}

TEST_F(Memory, AtTenTimesTheSize) { measure("uchar", 30 * mebibyte, 30 * mebibyte, rewrite, clean); }

TEST_F(Memory, WhenOneThreadgroupReadsAllBeforeItWrites) {
  measure("uchar", 3 * mebibyte, 256, R"(
    T x = 0;
    for (uint j = t; j < n; j += 256) x += p[j] + p[j * 7919 % n];
    BARRIER(device);
    for (uint j = t; j < n; j += 256) p[j] = x;)",
          clean);
}

TEST_F(Memory, WhenWordsAreLaterTakenAsBytes) {
  measure("uint", 3 * mebibyte, 256, R"(
    uint x = 0;
    for (uint j = t; j < n; j += 256) p[j] = j;
    BARRIER(device);
    for (uint j = t; j < n; j += 256) x += p[j ^ 32] + p[j ^ 64];
    BARRIER(device);
    for (uint j = t; j < n; j += 256) ((device uchar*)p)[4 * j + 1] = x;)",
          clean);
}

// In each, the racing write is by the thread whose read the page would keep, long after the spare layers are gone.
TEST_F(Memory, ARaceAmongManyReadersOfBytesIsFound) {
  for (const char* writer : {"n - 33", "n - 1"})
    measure("uchar", 3 * mebibyte, 3 * mebibyte,
            "T x = p[i] + p[i ^ 32]; if (i == " + std::string(writer) + ") p[n - 1] = x;", race);
  measure("uchar", 3 * mebibyte, 3 * mebibyte, "T x = p[i] + p[i ^ 256]; BARRIER(device); if (i == n - 1) p[i] = x;",
          race);
}

} // namespace
} // namespace metalloid::test
