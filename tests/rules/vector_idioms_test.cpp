// Arithmetic and look-ups for which the CPU has shorter forms of its own.
#include "body_rig.hpp"

#include <fmt/format.h>

#include <bit>

namespace metalloid::test {
namespace {

class VectorIdioms : public BodyRig {
public:
  int byteAt(size_t index) const { return reinterpret_cast<const uint8_t*>(input.data())[index]; }
  static int indexOf(const Thread& thread) { return thread.g * groupSize + thread.t; }
};

TEST_F(VectorIdioms, ATableOfBytesGivesEachEntry) {
  for (const int mask : {7, 15, 63, 255})
    EXPECT_TRUE(gives(fmt::format("out[i] = ((const device uchar*)in)[5 + (x & {})];", mask),
                      [&](const Thread& thread) { return byteAt(5 + (thread.x & mask)); }))
        << mask;
  EXPECT_TRUE(gives(
      "out[i] = digits[x & 15];", [](const Thread& thread) { return "0123456789abcdef"[thread.x & 15]; },
      "constant char digits[] = \"0123456789abcdef\";"));
}

TEST_F(VectorIdioms, BytesAreSummedWithoutOverflow) {
  for (const int weight : {3, 128, 129, 300})
    EXPECT_TRUE(gives(fmt::format(R"(const device uchar* p = (const device uchar*)in + i;
                                     out[i] = abs(((char)p[0] - {} * p[32] + p[64]) >> 1) / 3 + min(p[96] - p[0], 9);)",
                                  weight),
                      [&](const Thread& thread) {
                        const auto p = [&](int at) { return byteAt(indexOf(thread) + at); };
                        return std::abs((int8_t(p(0)) - weight * p(32) + p(64)) >> 1) / 3 + std::min(p(96) - p(0), 9);
                      }))
        << weight;
}

TEST_F(VectorIdioms, PopcountsAddUpPastAByte) {
  std::string sum = "x";
  for (int term = 0; term < 40; ++term) sum += fmt::format(" + popcount(~(x >> 13) * {})", 2 * term + 1);
  EXPECT_TRUE(gives("out[i] = " + sum + ";", [](const Thread& thread) {
    int want = thread.x;
    for (int term = 0; term < 40; ++term) want += std::popcount(unsigned(~(thread.x >> 13) * (2 * term + 1)));
    return want;
  }));
}

TEST_F(VectorIdioms, UnsignedWordsCompareWithAUniformOne) {
  EXPECT_TRUE(gives("out[i] = (uint(x) << 19 < uint(in[0]) << 19) + 2 * (uint(in[1]) << 19 >= uint(x) << 19);",
                    [&](const Thread& thread) {
                      return ((thread.x & 8191) < (input[0] & 8191)) + 2 * ((input[1] & 8191) >= (thread.x & 8191));
                    }));
}

TEST_F(VectorIdioms, AnIndexIsFlippedOrMaskedByAnyValue) {
  for (const int bits : {0, 1, 16, 31, 32, 63, 96, 127})
    EXPECT_TRUE(
        gives(fmt::format("uint bits = in[0] > 0 ? {} : in[1]; out[i] = in[t ^ bits] + 3 * in[(i + 5) & bits];", bits),
              [&](const Thread& thread) { return input[thread.t ^ bits] + 3 * input[(indexOf(thread) + 5) & bits]; }))
        << bits;
}

} // namespace
} // namespace metalloid::test
