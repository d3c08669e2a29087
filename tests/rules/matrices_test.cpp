// A matrix is a value, though an engine may keep it in memory and multiply it in place.
#include "body_rig.hpp"

namespace metalloid::test {
namespace {

using Matrices = BodyRig;

// With a left factor of ones, a product adds the column sums of its right factor.
TEST_F(Matrices, SumsKeepTheirValuesWhileOthersGrow) {
  const std::string start = R"(
    const auto ones = make_filled_simdgroup_matrix<float, 8>(1.0f);
    auto a = make_filled_simdgroup_matrix<float, 8>(float(x)), b = ones;
    const int count = in[0] > 0 ? 3 : 4;)";
  const std::string end = "out[i] = int(a.thread_elements()[0]) * 1000 + int(b.thread_elements()[1]) % 1000;";
  const auto expect = [&](const std::string& loop, int addedToA, const std::function<int(int x)>& b) {
    EXPECT_TRUE(gives(start + "for (int j = 0; j < count; ++j) {" + loop + "}" + end, [&](const Thread& thread) {
      return (thread.x + addedToA) * 1000 + b(thread.x) % 1000;
    })) << loop;
  };
  const std::string grow = "simdgroup_multiply_accumulate(a, ones, ones, a);";
  expect(grow + "sync(); simdgroup_multiply_accumulate(b, ones, ones, b);", 24, [](int) { return 25; });
  expect("b = a;" + grow, 24, [](int x) { return x + 16; });
  expect(grow + "simdgroup_multiply_accumulate(b, ones, ones, a);", 24, [](int x) { return x + 32; });
  expect(grow + "simdgroup_multiply_accumulate(b, ones, b, b);", 24, [](int) { return 729; });
  expect("if (j != 1) {" + grow + "} else { b = a; }", 16, [](int x) { return x + 8; });
  expect(grow + "a.thread_elements() += 1; if (j == 1) break;", 18, [](int) { return 1; });
  expect(grow + "auto c = a; a = b; b = c; if (j == 1) break;", 8, [](int) { return 9; });
}

TEST_F(Matrices, MayBeFilledWithValuesThatSteerABranch) {
  EXPECT_TRUE(gives(R"(
    const auto ones = make_filled_simdgroup_matrix<float, 8>(1.0f);
    float first = 0, second = 1;
    for (int j = 0; j < in[0] % 2 + 3; ++j) first += 2, second *= 2;
    if (first > 7) sync();
    simdgroup_float8x8 m;
    m.thread_elements()[0] = first;
    m.thread_elements()[1] = second;
    simdgroup_multiply_accumulate(m, ones, ones, m);
    out[i] = int(m.thread_elements()[0]) * x + int(m.thread_elements()[1]);)",
                    [&](const Thread& thread) { return input[0] % 2 ? 16 * thread.x + 24 : 14 * thread.x + 16; }));
}

TEST_F(Matrices, AreWhatTheirMemoryHeldWhenTheyWereLoaded) {
  EXPECT_TRUE(gives(R"(
    threadgroup float memory[3][64];
    simdgroup_float8x8 m;
    simdgroup_store(make_filled_simdgroup_matrix<float, 8>(float(x)), memory[simd]);
    simdgroup_load(m, memory[simd]);
    simdgroup_store(simdgroup_float8x8(0.0f), memory[simd]);
    out[i] = int((m * simdgroup_float8x8(2.0f)).thread_elements()[1]);)",
                    [](const Thread& thread) { return 2 * thread.x; }));
}

} // namespace
} // namespace metalloid::test
