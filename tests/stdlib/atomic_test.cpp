// Atomic functions under contention, in both address spaces.
#include "rig.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

constexpr unsigned threads = 1000;

class Atomics : public Rig {
public:
  // Every thread i runs `body` on `cell`, which starts as `start`. Returns the cell, and then each thread's `result`.
  template <class T>
  std::vector<T> contend(const std::string& space, const std::string& type, T start, const std::string& body) {
    auto* state = pipeline(prelude + "using T = " + type + R"(;
      constant constexpr auto relaxed = memory_order_relaxed;
      kernel void k(device atomic<T>* device_cell, device T* out, uint i [[thread_position_in_grid]]) {
        threadgroup atomic<T> threadgroup_cell[1];
        volatile )" + space +
                           " atomic<T>* cell = " + space + R"(_cell;
        if (i == 0) atomic_store_explicit(cell, atomic_load_explicit(device_cell, relaxed), relaxed);
        threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
        T result = 0;
        )" + body + R"(;
        out[i + 1] = result;
        threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
        if (i == 0) out[0] = atomic_load_explicit(cell, relaxed);
      })");
    MTL::Buffer* out = output<T>(threads + 1);
    run(state, {buffer(std::vector<T>{start}), out}, size(threads), size(threads));
    return read<T>(out);
  }
};

class AtomicsIn : public Atomics, public testing::WithParamInterface<std::string> {
public:
  // In whatever order the threads ran, each of 0 to `threads` was handed out once, or is left in the cell.
  template <class T> void requireTickets(const std::string& type, const std::string& body, T start = 0) {
    std::vector<T> got = contend<T>(GetParam(), type, start, body), want(got.size());
    std::sort(got.begin(), got.end());
    std::iota(want.begin(), want.end(), T(0));
    EXPECT_TRUE(same(got, want)) << type << ": " << body;
  }

  template <class T> T after(const std::string& key, T start, const std::string& operand) {
    return contend<T>(GetParam(), std::is_signed_v<T> ? "int" : "uint", start,
                      "atomic_fetch_" + key + "_explicit(cell, " + operand + ", relaxed)")[0];
  }
};

TEST_P(AtomicsIn, ReturnThePreviousValue) {
  for (const std::string body :
       {"result = atomic_fetch_add_explicit(cell, 1, relaxed)",
        "result = atomic_exchange_explicit(cell, i + 1, relaxed)",
        "while (!atomic_compare_exchange_weak_explicit(cell, &result, result + 1, relaxed, relaxed)) {}"}) {
    requireTickets<int>("int", body);
    requireTickets<float>("float", body);
  }
  requireTickets<unsigned>("uint", "result = atomic_fetch_sub_explicit(cell, 1, relaxed)", threads);
  requireTickets<float>("float", "result = atomic_fetch_sub_explicit(cell, 1, relaxed)", threads);
}

TEST_P(AtomicsIn, CompareWithTheSignOfTheirType) {
  EXPECT_EQ(after<int>("min", 0, "int(i) - 7"), -7);
  EXPECT_EQ(after<int>("max", 0, "int(i) - 7"), 992);
  EXPECT_EQ(after<unsigned>("min", 5, "i - 7"), 0U);
  EXPECT_EQ(after<unsigned>("max", 0, "i - 7"), ~0U);
}

TEST_P(AtomicsIn, CombineBits) {
  EXPECT_EQ(after<unsigned>("or", 1U << 20, "i"), 0x1003FFU);
  EXPECT_EQ(after<unsigned>("and", ~0U, "~i"), ~0x3FFU);
  EXPECT_EQ(after<unsigned>("xor", 1, "i + 1"), 1001U);
}

TEST_P(AtomicsIn, OneThreadWinsABool) {
  const std::vector<uint8_t> seen =
      contend<uint8_t>(GetParam(), "bool", 0, "result = atomic_exchange_explicit(cell, true, relaxed)");
  EXPECT_EQ(std::count(seen.begin(), seen.end(), 1), threads);
}

INSTANTIATE_TEST_SUITE_P(Spaces, AtomicsIn, testing::Values("device", "threadgroup"),
                         [](const auto& test) { return test.param; });

TEST_F(Atomics, MinAndMaxOf64Bits) {
  EXPECT_EQ(contend<uint64_t>("device", "ulong", 0, "atomic_max_explicit(cell, ulong(i) << 54, relaxed)")[0],
            999ULL << 54);
  EXPECT_EQ(contend<uint64_t>("device", "ulong", ~0ULL, "atomic_min_explicit(cell, ulong(i + 3) << 54, relaxed)")[0],
            3ULL << 54);
}

TEST_F(Atomics, TheLastThreadgroupSeesWhatOthersWroteBeforeTheirFence) {
  auto* state = pipeline(prelude + R"(
    kernel void k(device atomic_uint* finished, coherent(device) device uint* parts, device uint* total,
                  uint i [[thread_position_in_grid]], uint count [[threads_per_grid]]) {
      parts[i] = i;
      atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst);
      if (atomic_fetch_add_explicit(finished, 1, memory_order_relaxed) != count - 1) return;
      atomic_thread_fence(mem_flags::mem_device, memory_order_seq_cst, thread_scope_device);
      uint sum = 0;
      for (uint j = 0; j < count; ++j) sum += parts[j];
      *total = sum;
    })");
  MTL::Buffer* total = output<unsigned>(1);
  run(state, {buffer(std::vector<unsigned>{0}), output<unsigned>(threads), total}, size(threads), size(1));
  EXPECT_EQ(read<unsigned>(total)[0], threads * (threads - 1) / 2);
}

TEST_F(Atomics, RefuseAStrongerOrder) {
  EXPECT_TRUE(contains(
      compileError(prelude +
                   "kernel void k(device atomic_int* a) { atomic_store_explicit(a, 1, memory_order_seq_cst); }"),
      {":3:", "takes memory_order_relaxed"}));
}

} // namespace
} // namespace metalloid::test
