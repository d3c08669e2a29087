// Loops whose loads an engine moves, widens or reorders, and whose products it rescales. Nothing may show it.
#include "rig.hpp"

#include <cmath>
#include <numeric>
#include <span>

namespace metalloid::test {
namespace {

// A SIMD-group multiplies four rows of 4-bit weights by a vector. Two lanes share a block of 32 weights.
constexpr const char* quantisedSource = R"(
  struct Block { short scale; ushort weights[8]; };
  kernel void convert(const device float* in, device T* out, uint i [[thread_position_in_grid]]) { out[i] = T(in[i]); }
  kernel void k(const device Block* blocks, const device T* vector, device float* out, constant int& count,
                uint i [[thread_position_in_grid]], uint lane [[thread_index_in_simdgroup]]) {
    const int first = i / 32 * 4;
    const device T* x = vector + lane / 2 * 32 + lane % 2 * 8;
    float sums[4] = {};
    for (int at = lane / 2; at < count; at += 16, x += 512)
      for (int row = 0; row < 4; ++row) {
        const device Block& block = (blocks + (first + row) * count)[at];
        float sum = 0;
        for (int j = 0; j < 4; ++j) {
          const ushort four = block.weights[lane % 2 * 4 + j];
          sum += float(x[2 * j]) * (four & 0xF) + float(x[2 * j + 1]) / 16 * (four & 0xF0) +
                 float(x[2 * j + 16]) / 256 * (four & 0xF00) + float(x[2 * j + 17]) / 4096 * (four & 0xF000);
        }
        sums[row] += block.scale * sum;
      }
    for (int row = 0; row < 4; ++row) out[(first + row) * 32 + lane] = sums[row];
  })";

class QuantisedRows : public Rig, public testing::WithParamInterface<std::tuple<std::string, bool>> {
public:
  static constexpr int rows = 128, mostBlocks = 53;

  struct Block {
    int16_t scale;
    uint16_t weights[8];
  };

  void SetUp() override {
    const auto& [type, isFast] = GetParam();
    MTL::CompileOptions* options = safeMath();
    options->setFastMathEnabled(isFast);
    MTL::Library* kernels = library(prelude + "using T = " + type + ";" + quantisedSource, options);
    convert = pipeline(kernels, "convert");
    multiply = pipeline(kernels);
    const auto bits = randomValues<uint16_t>(blocks.size() * 8, 0, UINT16_MAX);
    for (size_t i = 0; i < blocks.size(); ++i) {
      blocks[i].scale = int16_t(i % 5 - 2);
      std::copy_n(&bits[8 * i], 8, blocks[i].weights);
    }
  }

  // The vector holds small whole multiples of a power of two, so every sum is exact.
  testing::AssertionResult multiplies(int count, int exponent) {
    std::vector<float> vector;
    for (const int value : randomValues<int>(size_t(32) * mostBlocks, -9, 9))
      vector.push_back(std::ldexp(float(value), exponent));
    MTL::Buffer *converted = output<float>(vector.size()), *out = output<float>(size_t(rows) * 32);
    run(convert, {buffer(vector), converted}, size(vector.size()), size(32));
    run(multiply, {buffer(blocks), converted, out}, size(size_t(rows) * 8), size(64),
        [&](MTL::ComputeCommandEncoder* encoder) { encoder->setBytes(&count, sizeof count, 3); });
    std::vector<float> want(size_t(rows) * 32);
    for (int block = 0; block < rows * count; ++block)
      for (int index = 0; index < 32; ++index) {
        const int word = index % 16 / 2, nibble = index % 2 + index / 16 * 2, at = block % count;
        const int weight = blocks[block].scale * (blocks[block].weights[word] >> 4 * nibble & 15);
        want[block / count * 32 + at % 16 * 2 + word / 4] += float(weight) * vector[at * 32 + index];
      }
    return same(read<float>(out), want);
  }

  std::vector<Block> blocks{size_t(rows) * mostBlocks};
  MTL::ComputePipelineState *convert = nullptr, *multiply = nullptr;
};

TEST_P(QuantisedRows, GiveTheProductForAnyLength) {
  for (const int count : {0, 1, 16, mostBlocks}) EXPECT_TRUE(multiplies(count, 0)) << count;
}

TEST_P(QuantisedRows, GiveTheProductOverTheWholeRangeOfTheVector) {
  const bool isHalf = std::get<0>(GetParam()) == "half";
  for (const int exponent : isHalf ? std::vector{-24, -14, 12} : std::vector{-110, -46, -43, 17, 18, 22, 105})
    EXPECT_TRUE(multiplies(mostBlocks, exponent)) << exponent;
}

INSTANTIATE_TEST_SUITE_P(All, QuantisedRows, testing::Combine(testing::Values("half", "float"), testing::Bool()));

class LoopsWithBarriers : public Rig {
public:
  static constexpr int groupSize = 64, threadCount = 16 * groupSize, mostRounds = 5;

  // Each round, every thread puts `value` in a tile, and then adds its opposite's to three times its sum.
  std::vector<uint32_t> results(const std::string& value, int rounds, const std::string& before = "",
                                bool sharesABuffer = false) {
    MTL::ComputePipelineState* state = pipeline(prelude + R"(
      struct Odd { uchar tag, bytes[16]; };
      struct Even { ushort tag, shorts[8]; };
      struct Longer { ushort shorts[8], next, last[2]; };
      template <class T, int N> uint mix(const device T (&all)[N]) {
        uint sum = 0;
        for (int j = 0; j < N; ++j) sum = sum * 31 + all[j];
        return sum;
      }
      kernel void k(device uint* in, device uint* out, constant int& rounds, const device uint* unbound,
                    uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
        threadgroup uint tile[64];
        uint sum = 0;)" + before + R"(
        for (int round = 0; round < rounds; ++round) {
          threadgroup_barrier(mem_flags::mem_device | mem_flags::mem_threadgroup);
          const int at = round * 1024 + i;
          tile[t] = )" + value + R"(;
          threadgroup_barrier(mem_flags::mem_threadgroup);
          sum = 3 * sum + tile[63 - t];
        }
        out[i] = sum;
      })");
    MTL::Buffer *in = buffer(input), *out = sharesABuffer ? in : buffer(input);
    const size_t offset = input.size() - threadCount;
    run(state, {in}, size(threadCount), size(groupSize), [&](MTL::ComputeCommandEncoder* encoder) {
      encoder->setBuffer(out, offset * sizeof(uint32_t), 1);
      encoder->setBytes(&rounds, sizeof rounds, 2);
    });
    const std::vector<uint32_t> all = read<uint32_t>(out);
    return {all.begin() + ptrdiff_t(offset), all.end()};
  }

  static std::vector<uint32_t> wanted(int rounds, const std::function<uint32_t(int at)>& value) {
    std::vector<uint32_t> sums(threadCount);
    for (int at = 0; at < rounds * threadCount; ++at)
      sums[at % threadCount] = 3 * sums[at % threadCount] + value(at ^ 63);
    return sums;
  }

  template <class T> uint32_t mixed(int at) const {
    constexpr size_t count = 16 / sizeof(T);
    uint32_t sum = 0;
    for (const T each : std::span(reinterpret_cast<const T*>(input.data()) + at * (count + 1) + 1, count))
      sum = sum * 31 + each;
    return sum;
  }

  const std::vector<uint32_t> input = randomValues<uint32_t>(size_t(threadCount) * (5 * mostRounds + 1), 0, UINT32_MAX);
};

TEST_F(LoopsWithBarriers, LoadEachRoundsOwnValues) {
  for (const int rounds : {0, 1, mostRounds})
    for (const bool sharesABuffer : {false, true})
      EXPECT_TRUE(same(results("in[at]", rounds, "", sharesABuffer), wanted(rounds, [&](int at) { return input[at]; })))
          << rounds;
}

TEST_F(LoopsWithBarriers, MakeNoLoadThatTheKernelDoesNot) {
  EXPECT_TRUE(same(results("round >= 5 ? unbound[at] : at % 3 ? in[at] : 7", mostRounds),
                   wanted(mostRounds, [&](int at) { return at % 3 ? input[at] : 7; })));
  EXPECT_TRUE(same(results("unbound[at]", 0), std::vector<uint32_t>(threadCount)));
}

TEST_F(LoopsWithBarriers, SeeWhatOtherThreadsWroteBeforeThem) {
  EXPECT_TRUE(same(results("in[at]", mostRounds, "for (int j = 0; j < 5; ++j) in[j * 1024 + (i ^ 32)] = i + j;"),
                   wanted(mostRounds, [](int at) { return (at % threadCount ^ 32) + at / threadCount; })));
  EXPECT_TRUE(same(results("in[at]; in[(at ^ 32) + 1024] = at", mostRounds),
                   wanted(mostRounds, [&](int at) { return at < threadCount ? input[at] : (at ^ 32) - threadCount; })));
}

TEST_F(LoopsWithBarriers, ReadStructuresOfAnySize) {
  EXPECT_TRUE(same(results("mix(((const device Odd*)in)[at].bytes)", mostRounds),
                   wanted(mostRounds, [&](int at) { return mixed<uint8_t>(at); })));
  EXPECT_TRUE(same(results("mix(((const device Even*)in)[at].shorts)", mostRounds),
                   wanted(mostRounds, [&](int at) { return mixed<uint16_t>(at); })));
  const auto* shorts = reinterpret_cast<const uint16_t*>(input.data());
  EXPECT_TRUE(same(results("mix(((const device Longer*)in)[at].shorts) + ((const device Longer*)in)[at].next", 4),
                   wanted(4, [&](ptrdiff_t at) {
                     return std::accumulate(shorts + 11 * at, shorts + 11 * at + 8, 0U,
                                            [](uint32_t sum, uint16_t each) { return sum * 31 + each; }) +
                            shorts[11 * at + 8];
                   })));
}

} // namespace
} // namespace metalloid::test
