// SIMD-group matrices of each element type. The values are small whole numbers, so every result is exact.
#include "rig.hpp"

namespace metalloid::test {
namespace {

// Rows of an odd length leave every other pair of elements unaligned.
constexpr int stride = 19, cells = 16 * stride;

class SimdgroupMatrix : public Rig, public testing::WithParamInterface<std::string> {
public:
  // `body` reads `in` and `tile`, which hold `input` as T, and leaves its result in `m`.
  void require(const std::string& body, const std::function<int(int row, int column)>& want) {
    auto* state = pipeline(prelude + "using T = " + GetParam() + R"(;
      kernel void k(const device int* input, device T* in, device float* out, uint lane [[thread_index_in_simdgroup]]) {
        threadgroup T tile[16 * 19];
        for (uint i = lane; i < 16 * 19; i += 32) tile[i] = in[i] = T(input[i]);
        simdgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
        simdgroup_matrix<T, 8, 8> a, b, m;
        simdgroup_load(a, in, 19);
        simdgroup_load(b, tile + 8, 19);
        )" + body + R"(;
        const uint row = (lane / 4 & 4) + lane / 2 % 4, column = (lane / 4 & 2) * 2 + lane % 2 * 2;
        const vec<T, 2> own = reinterpret_cast<thread vec<T, 2>&>(m.thread_elements());
        out[8 * row + column] = own.x, out[8 * row + column + 1] = own.y;
      })");
    MTL::Buffer* out = output<float>(64);
    run(state, {buffer(input), output<float>(cells), out}, size(32), size(32));
    std::vector<float> wanted(64);
    for (int i = 0; i < 64; ++i) wanted[i] = float(want(i / 8, i % 8));
    EXPECT_TRUE(same(read<float>(out), wanted)) << body;
  }

  int at(int row, int column) const { return input[row * stride + column]; }

  int product(int row, int column) const {
    int sum = 0;
    for (int i = 0; i < 8; ++i) sum += at(row, i) * at(i, 8 + column);
    return sum;
  }

  const std::vector<int> input = randomValues<int>(cells, -5, 5);
};

TEST_P(SimdgroupMatrix, IsMadeDiagonalOrFilled) {
  require("m = simdgroup_matrix<T, 8>(T(3))", [](int row, int column) { return row == column ? 3 : 0; });
  require("m = make_filled_simdgroup_matrix<T, 8>(2.0f)", [](int, int) { return 2; });
}

TEST_P(SimdgroupMatrix, LoadsFromAnOrigin) {
  require("simdgroup_load(m, tile)", [&](int row, int column) { return input[8 * row + column]; });
  require("simdgroup_load(m, in, 19, ulong2(3, 5))", [&](int row, int column) { return at(5 + row, 3 + column); });
  require("simdgroup_load(m, tile, 19, ulong2(3, 5), true)",
          [&](int row, int column) { return at(5 + column, 3 + row); });
}

TEST_P(SimdgroupMatrix, StoresAtAnOrigin) {
  require("simdgroup_store(a, in, 19, ulong2(1, 8)); simdgroup_load(m, in + 8 * 19, 19)",
          [&](int row, int column) { return column == 0 ? at(8 + row, 0) : at(row, column - 1); });
  require("simdgroup_store(a, tile, 19, ulong2(1, 8), true); simdgroup_load(m, tile + 8 * 19 + 1, 19)",
          [&](int row, int column) { return at(column, row); });
}

TEST_P(SimdgroupMatrix, Multiplies) {
  require("m = a * b", [&](int row, int column) { return product(row, column); });
  require("simdgroup_multiply_accumulate(a, a, b, a); m = a",
          [&](int row, int column) { return product(row, column) + at(row, column); });
}

TEST_P(SimdgroupMatrix, AccumulatesInFloat) {
  require(R"(auto sum = make_filled_simdgroup_matrix<float, 8>(1e6f);
             simdgroup_multiply_accumulate(sum, a, b, sum);
             m.thread_elements() = vec<T, 2>(sum.thread_elements() - 1e6f))",
          [&](int row, int column) { return product(row, column); });
}

INSTANTIATE_TEST_SUITE_P(Types, SimdgroupMatrix, testing::Values("float", "half", "bfloat"),
                         [](const auto& test) { return test.param; });

} // namespace
} // namespace metalloid::test
