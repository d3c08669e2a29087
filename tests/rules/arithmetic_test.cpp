// Subnormal numbers, and the order of sums under fast math.
#include "rig.hpp"

#include <bit>

namespace metalloid::test {
namespace {

using Words = std::vector<uint32_t>;

constexpr uint32_t subnormal = 0x00400001, smallestNormal = 0x00800000, sign = 0x80000000;

constexpr uint32_t bitsOf(float value) { return std::bit_cast<uint32_t>(value); }

struct Arithmetic : Rig {
  // The body has the input as floats `x`, halves `h` and bytes `q`, and the results as floats `y` and words `w`.
  Words resultsOf(const std::string& body, const Words& input, size_t count, bool isFast) {
    MTL::CompileOptions* options = safeMath();
    options->setFastMathEnabled(isFast);
    MTL::Buffer* results = output<uint32_t>(count);
    run(pipeline(library(prelude + R"(kernel void k(const device float* x, device float* y) {
          auto h = (const device half*)x; auto q = (const device uchar*)x; auto w = (device uint*)y;)" +
                             body + "}",
                         options)),
        {buffer(input), results}, size(1), size(1));
    return read<uint32_t>(results);
  }

  void expectInBothModes(const std::string& body, const Words& input, const Words& wanted) {
    for (const bool isFast : {false, true}) EXPECT_EQ(resultsOf(body, input, wanted.size(), isFast), wanted) << isFast;
  }
};

constexpr const char* onSubnormals =
    "y[0] = x[0] * x[2]; y[1] = x[1] * x[3]; y[2] = x[0] + x[1]; w[3] = x[0] > 0; y[4] = fma(x[0], x[2], x[1]);";
const Words subnormalOperands{subnormal, smallestNormal, bitsOf(2), bitsOf(0.5F)};

TEST_F(Arithmetic, SubnormalFloatsAreZero) {
  expectInBothModes(onSubnormals, subnormalOperands, {0, 0, smallestNormal, 0, smallestNormal});
  EXPECT_EQ(resultsOf("y[0] = x[0] * x[1]; y[1] = log(-x[0]);", {subnormal | sign, bitsOf(2)}, 2, false),
            (Words{sign, bitsOf(-INFINITY)}));
  EXPECT_EQ(resultsOf("y[0] = sign(x[0]);", {subnormal | sign}, 1, false), Words{sign});
}

TEST_F(Arithmetic, TheOptionKeepsThem) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  setenv("METALLOID_SUBNORMALS", "keep", 1);
  const Words wanted{2 * subnormal, smallestNormal / 2, smallestNormal + subnormal, 1, 0x01000001};
  EXPECT_EXIT(std::_Exit(resultsOf(onSubnormals, subnormalOperands, 5, false) != wanted), testing::ExitedWithCode(0),
              "");
  unsetenv("METALLOID_SUBNORMALS");
}

TEST_F(Arithmetic, MovesKeepTheirBits) {
  expectInBothModes(R"(threadgroup float shared; shared = x[0]; threadgroup_barrier(mem_flags::mem_threadgroup);
      y[0] = shared; y[1] = x[1] > 0 ? x[0] : x[1]; y[2] = simd_broadcast_first(x[0]); y[3] = -x[0]; w[4] = as_type<uint>(x[0]) + 1;)",
                    {subnormal, bitsOf(1)}, {subnormal, subnormal, subnormal, subnormal | sign, subnormal + 1});
}

TEST_F(Arithmetic, HalvesKeepTheirSubnormals) {
  expectInBothModes(R"(const half2 pair = *(const device half2*)h;
      w[0] = as_type<ushort>(half(h[0] + h[1])); w[1] = as_type<uint>(pair * h[2]); y[2] = h[0];
      w[3] = as_type<ushort>(half(x[2])); w[4] = h[0] > h[1]; w[5] = as_type<ushort>(max(fma(h[0], h[2], h[1]), h[1]));)",
                    {0x0002'0003, 0x4000, bitsOf(0x1p-22F)}, {5, 0x0004'0006, bitsOf(0x3p-24F), 4, 1, 8});
}

// On NVIDIA such integers are multiplied as subnormal floats.
TEST_F(Arithmetic, ProductsWithSmallIntegersAreNotFlushed) {
  Words input(32, 0x3C00'3C00);
  input.resize(48, 0x0302'0100);
  expectInBothModes(R"(float sums[4] = {};
      _Pragma("unroll") for (int row = 0; row < 4; ++row)
        _Pragma("unroll") for (int i = 0; i < 16; ++i) sums[row] = fma(float(h[i]), float(q[128 + 16 * row + i] & 15), sums[row]);
      for (int row = 0; row < 4; ++row) y[row] = sums[row];)",
                    input, Words(4, bitsOf(24)));
}

TEST_F(Arithmetic, AWrittenOutSumKeepsItsOrder) {
  const Words terms{bitsOf(1e8F), bitsOf(1), bitsOf(-1e8F), bitsOf(1), bitsOf(0.25F), bitsOf(1)};
  for (const char* body :
       {"*y = x[0] + x[1] + x[2] + x[3] - 4 * x[4];",
        "float s = x[0]; s += x[1]; s += x[2]; s += x[3]; *y = s - 4 * x[4];",
        "*y = x[5] * x[0] + x[5] * x[1] + x[5] * x[2];", "*y = x[0] + x[1] - x[0];",
        "float v = x[0]; *y = (v + x[1]) - v;", "*y = (x[4] + 12582912.f) - 12582912.f;",
        "for (int i = 0; i < x[5]; ++i) y[i] = x[i] + x[i + 1] + x[i + 2] + x[i + 3] - 4 * x[i + 4];",
        "float s = 0; for (int i = 0; i < x[5]; ++i) s += x[i] + x[i + 1] + x[i + 2]; *y = s;"})
    EXPECT_EQ(resultsOf(body, terms, 1, /*isFast=*/true), Words{0}) << body;
}

} // namespace
} // namespace metalloid::test
