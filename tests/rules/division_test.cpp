// Vector units have no integer division, so engines build it from other operations, by the kind of divisor.
#include "rig.hpp"

namespace metalloid::test {
namespace {

class Division : public Rig {
public:
  // Around each power of two and its negative, and then at random, of every length.
  template <class T> static std::vector<T> operands() {
    std::vector<T> values;
    const auto noise = randomValues<int64_t>(8 * sizeof(T), 0, INT64_MAX);
    for (size_t bit = 0; bit < 8 * sizeof(T); ++bit)
      for (const uint64_t power = uint64_t(1) << bit;
           const uint64_t near : {power - 1, power, power + 1, power | noise[bit] % power})
        for (const uint64_t value : {near, -near})
          if (T(value) != 0) values.push_back(T(value));
    std::ranges::sort(values);
    return values;
  }

  template <class T> void expectExact(const std::string& type) {
    const std::vector<T> values = operands<T>();
    const size_t count = values.size();
    std::vector<T> want;
    for (const T divisor : values)
      for (const T dividend : values) {
        const bool negates = std::is_signed_v<T> && divisor == T(-1);
        want.push_back(negates ? T(-uint64_t(dividend)) : T(dividend / divisor));
        want.push_back(negates ? T(0) : T(dividend % divisor));
      }
    MTL::Library* kernels = library(prelude + "using T = " + type + R"(;
      #define DIVIDE(name, a, b)                                                                          \
        kernel void name(const device T* in, device T* out, uint t [[thread_index_in_threadgroup]],       \
                         uint g [[threadgroup_position_in_grid]], uint count [[threadgroups_per_grid]]) { \
          out[2 * (b * count + a)] = in[a] / in[b];                                                       \
          out[2 * (b * count + a) + 1] = in[a] % in[b];                                                   \
        }
      DIVIDE(sharedDivisor, t, g)
      DIVIDE(sharedDividend, g, t))");
    for (const char* name : {"sharedDivisor", "sharedDividend"}) {
      MTL::Buffer* out = output<T>(want.size());
      run(pipeline(kernels, name), {buffer(values), out}, size(count * count), size(count));
      EXPECT_TRUE(same(read<T>(out), want)) << type << ", " << name;
    }
  }
};

TEST_F(Division, OfLongsByConstantsIsExact) {
  const std::vector<uint64_t> divisors{3,
                                       10,
                                       65535,
                                       65537,
                                       998244353,
                                       0x7FFFFFFF,
                                       0x80000001,
                                       0xFFFFFFFB,
                                       1000000000000037,
                                       (uint64_t(1) << 62) - 57,
                                       (uint64_t(1) << 62) + 1,
                                       UINT64_MAX - 58,
                                       uint64_t(-70001)};
  std::vector<uint64_t> values = operands<uint64_t>();
  std::string body;
  for (const uint64_t divisor : divisors) {
    for (const uint64_t far : randomValues<uint64_t>(8, 0, INT64_MAX))
      for (const uint64_t offset : {-1, 0, 1}) values.push_back(2 * far / divisor * divisor + offset);
    body += "DIVIDE(" + std::to_string(divisor) + "ul)";
  }
  std::vector<uint64_t> want;
  for (const uint64_t value : values)
    for (const uint64_t divisor : divisors)
      want.insert(want.end(), {value / divisor, value % divisor, uint64_t(int64_t(value) / int64_t(divisor)),
                               uint64_t(int64_t(value) % int64_t(divisor))});
  MTL::Buffer* out = output<uint64_t>(want.size());
  // Each division has its own load, or a remainder would be computed from the quotient.
  run(pipeline(prelude + R"(
    #define DIVIDE(by) *out++ = *in / by; *out++ = *in % by; *out++ = long(*in) / long(by); *out++ = long(*in) % long(by);
    kernel void k(const volatile device ulong* in, volatile device ulong* out, uint i [[thread_position_in_grid]]) {
      in += i;
      out += i * )" +
               std::to_string(4 * divisors.size()) + ";" + body + "}"),
      {buffer(values), out}, size(values.size()), size(64));
  EXPECT_TRUE(same(read<uint64_t>(out), want));
}

TEST_F(Division, IsExactWhenUnsigned) {
  expectExact<uint16_t>("ushort");
  expectExact<uint32_t>("uint");
  expectExact<uint64_t>("ulong");
}

TEST_F(Division, IsExactWhenSigned) {
  expectExact<int16_t>("short");
  expectExact<int32_t>("int");
  expectExact<int64_t>("long");
}

} // namespace
} // namespace metalloid::test
