// Every integer function on every integer type, against 128-bit arithmetic.
#include "rig.hpp"

#include <bit>

namespace metalloid::test {
namespace {

using Wide = __int128;

struct Type {
  const char* name;
  int width;
  bool isSigned;

  Wide lowest() const { return isSigned ? -(Wide(1) << (width - 1)) : 0; }
  Wide highest() const { return lowest() + (Wide(1) << width) - 1; }
  uint64_t bits(Wide value) const { return uint64_t(value) << (64 - width) >> (64 - width); }
  Wide wrap(Wide value) const { return bits(value - lowest()) + lowest(); }
  Wide saturate(Wide value) const { return std::clamp(value, lowest(), highest()); }

  friend std::ostream& operator<<(std::ostream& out, const Type& type) { return out << type.name; }
};

struct Operands {
  Type type;
  Wide x, y, z;
  int offset, count;

  // Unsigned, as the product of two ulongs needs all 128 bits.
  __uint128_t product() const { return __uint128_t(x) * __uint128_t(y); }
  Wide field() const { return (Wide(1) << count) - 1; }
  Wide highHalf() const { return Wide(product() >> type.width); }
  Wide saturatedSum() const {
    return !type.isSigned && product() >> 64 ? type.highest() : type.saturate(Wide(product()) + z);
  }
  Wide extracted() const {
    const Wide value = x >> offset & field();
    return type.isSigned && value > field() / 2 ? value - field() - 1 : value;
  }
  Wide reversed() const {
    Wide result = 0;
    for (int i = 0; i < type.width; ++i) result = 2 * result + (x >> i & 1);
    return result;
  }
  Wide rotated() const {
    const auto by = int(y & (type.width - 1));
    return Wide(type.bits(x)) << by | Wide(type.bits(x)) >> (type.width - by);
  }
};

#define IS(...) [](const Operands& o) -> Wide { return __VA_ARGS__; }

const struct {
  const char* expression;
  Wide (*reference)(const Operands&);
} functions[] = {
    {"abs(x)", IS(o.x < 0 ? -o.x : o.x)},
    {"absdiff(x, y)", IS(std::max(o.x, o.y) - std::min(o.x, o.y))},
    {"addsat(x, y)", IS(o.type.saturate(o.x + o.y))},
    {"subsat(x, y)", IS(o.type.saturate(o.x - o.y))},
    {"hadd(x, y)", IS((o.x + o.y) >> 1)},
    {"rhadd(x, y)", IS((o.x + o.y + 1) >> 1)},
    {"mulhi(x, y)", IS(o.highHalf())},
    {"madhi(x, y, z)", IS(o.highHalf() + o.z)},
    {"madsat(x, y, z)", IS(o.saturatedSum())},
    {"min(x, y)", IS(std::min(o.x, o.y))},
    {"max(x, y)", IS(std::max(o.x, o.y))},
    {"min3(x, y, z)", IS(std::min({o.x, o.y, o.z}))},
    {"max3(x, y, z)", IS(std::max({o.x, o.y, o.z}))},
    {"median3(x, y, z)", IS(o.x + o.y + o.z - std::min({o.x, o.y, o.z}) - std::max({o.x, o.y, o.z}))},
    {"clamp(x, min(y, z), max(y, z))", IS(std::clamp(o.x, std::min(o.y, o.z), std::max(o.y, o.z)))},
    {"select(x, y, z < y)", IS(o.z < o.y ? o.y : o.x)},
    {"clz(x)", IS(std::countl_zero(o.type.bits(o.x)) - 64 + o.type.width)},
    {"ctz(x)", IS(std::min(std::countr_zero(o.type.bits(o.x)), o.type.width))},
    {"popcount(x)", IS(std::popcount(o.type.bits(o.x)))},
    {"reverse_bits(x)", IS(o.reversed())},
    {"rotate(x, y)", IS(o.rotated())},
    {"extract_bits(x, offset, count)", IS(o.extracted())},
    {"insert_bits(x, y, offset, count)", IS((o.x & ~(o.field() << o.offset)) | (o.y & o.field()) << o.offset)},
};

// Every triple of extremes, then random values of every length.
std::vector<Operands> operandsOf(const Type& type) {
  std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
  std::vector<Operands> all;
  const auto add = [&](Wide x, Wide y, Wide z) {
    const auto offset = int(random() % (type.width + 1)), count = int(random() % (type.width - offset + 1));
    all.push_back({type, type.wrap(x), type.wrap(y), type.wrap(z), offset, count});
  };
  const Wide extremes[] = {0, 1, -1, type.lowest(), type.highest()};
  for (const Wide x : extremes)
    for (const Wide y : extremes)
      for (const Wide z : extremes) add(x, y, z);
  const auto any = [&] { return type.wrap(random()) >> random() % 2 * (random() % type.width); };
  while (all.size() < 2048) add(any(), any(), any());
  return all;
}

class Integers : public Rig, public testing::WithParamInterface<Type> {
public:
  // `holder` is the type of x, y and z, and `element` takes the scalar from one.
  void check(const std::string& holder, const std::string& element) {
    const Type& type = GetParam();
    std::string source = prelude + "using S = " + type.name + "; using T = " + holder + R"(;
      kernel void k(const device long* in, device ulong* out, uint i [[thread_position_in_grid]],
                    uint threads [[threads_per_grid]]) {
        in += 5 * i;
        const T x = S(in[0]), y = S(in[1]), z = S(in[2]);
        const uint offset = in[3], count = in[4];
    )";
    for (const auto& function : functions)
      source.append("out[i] = ").append(function.expression).append(element).append("; out += threads;\n");
    const std::vector<Operands> operands = operandsOf(type);
    std::vector<int64_t> in;
    for (const Operands& o : operands)
      in.insert(in.end(), {int64_t(o.x), int64_t(o.y), int64_t(o.z), o.offset, o.count});
    MTL::Buffer* out = output<uint64_t>(std::size(functions) * operands.size());
    run(pipeline(source + "}"), {buffer(in), out}, size(operands.size()), size(64));

    const auto* got = static_cast<const uint64_t*>(out->contents());
    for (const auto& function : functions)
      for (const Operands& o : operands)
        ASSERT_EQ(type.bits(*got++), type.bits(function.reference(o)))
            << function.expression << " of " << int64_t(o.x) << ", " << int64_t(o.y) << ", " << int64_t(o.z);
  }
};

TEST_P(Integers, Scalars) { check("S", ""); }
TEST_P(Integers, Vectors) { check("vec<S, 3>", ".z"); }

const Type types[] = {{"char", 8, true}, {"uchar", 8, false}, {"short", 16, true}, {"ushort", 16, false},
                      {"int", 32, true}, {"uint", 32, false}, {"long", 64, true},  {"ulong", 64, false}};
INSTANTIATE_TEST_SUITE_P(All, Integers, testing::ValuesIn(types), testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test
