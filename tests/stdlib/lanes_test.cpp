// SIMD-group and quad functions, on each size of element and vector. Each lane can work out any other's value.
#include "claims.hpp"

namespace metalloid::test {
namespace {

struct Case {
  std::string group, scalar;
  int elements;

  std::string type() const { return elements == 1 ? scalar : scalar + std::to_string(elements); }
  bool isInteger() const { return scalar != "float" && scalar != "half" && scalar != "bfloat"; }

  friend std::ostream& operator<<(std::ostream& out, const Case& tried) {
    return out << tried.group << "_" << tried.type();
  }
};

class Lanes : public Claims, public testing::WithParamInterface<Case> {
public:
  // In the claims, G(name) is the function of the group under test, at(place) a value of this run, and FOLD the
  // reference for a reduction over the active places below `end`.
  void requireOfLanes(const std::vector<std::string>& claims, const std::string& activeIf = "true") {
    const Case& tried = GetParam();
    const std::string spread =
        tried.elements == 1 ? "0" : "T(int4(0, 1, 2, 3)." + std::string("xyzw", tried.elements) + ")";
    require(claims, "using T = " + tried.type() + "; const uint width = " + (tried.group == "simd" ? "32" : "4") + R"(;
      const uint place = lane % width, base = lane - place;
      #define G(name) )" +
                        tried.group + R"(_##name
      #define ACTIVE(l) ()" +
                        activeIf + R"()
      #define at(p) T(T(int(((p) + base) * 5 % 7) - 3 * int(one)) + T()" +
                        spread + R"())
      #define sign_at(p) T(((p) + base) % 3 == 0 ? -int(one) : 1)
      #define FOLD(start, end, ...) ({ T r = T(start); for (uint p = 0; p < (end); ++p) if (ACTIVE(base + p)) r = T(__VA_ARGS__); r; })
      const T x = at(place);
      if (!ACTIVE(lane)) {
        for (uint i = 0; i < )" +
                        std::to_string(claims.size()) + R"(; ++i) out[32 * i + lane] = true;
        return;
      })");
  }

  void requireReductions(const std::string& activeIf) {
    std::vector<std::string> claims{
        "equal(G(sum)(x), FOLD(0, width, r + at(p)))",
        "equal(G(prefix_inclusive_sum)(x), FOLD(0, place + 1, r + at(p)))",
        "equal(G(prefix_exclusive_sum)(x), FOLD(0, place, r + at(p)))",
        "equal(G(product)(sign_at(place)), FOLD(1, width, r * sign_at(p)))",
        "equal(G(prefix_inclusive_product)(sign_at(place)), FOLD(1, place + 1, r * sign_at(p)))",
        "equal(G(prefix_exclusive_product)(sign_at(place)), FOLD(1, place, r * sign_at(p)))",
        "equal(G(min)(x), FOLD(x, width, select(r, at(p), at(p) < r)))",
        "equal(G(max)(x), FOLD(x, width, select(r, at(p), at(p) > r)))",
        "equal(G(broadcast_first)(x), at(ctz(G(vote)::vote_t(G(active_threads_mask)()))))"};
    if (GetParam().isInteger())
      claims.insert(claims.end(),
                    {"equal(G(and)(x), FOLD(x, width, r & at(p)))", "equal(G(or)(x), FOLD(0, width, r | at(p)))",
                     "equal(G(xor)(x), FOLD(0, width, r ^ at(p)))"});
    requireOfLanes(claims, activeIf);
  }
};

TEST_P(Lanes, Shuffles) {
  requireOfLanes(
      {"equal(G(shuffle)(x, place * 3 % width), at(place * 3 % width))", "equal(G(broadcast)(x, 2), at(2))",
       "equal(G(shuffle_xor)(x, 3), at(place ^ 3))",
       "equal(G(shuffle_down)(x, 3), at(place + 3 < width ? place + 3 : place))",
       "equal(G(shuffle_up)(x, 2 * one), at(place >= 2 ? place - 2 : place))",
       "equal(G(shuffle_rotate_down)(x, 1), at((place + 1) % width))",
       "equal(G(shuffle_rotate_up)(x, 3), at((place - 3) % width))",
       "equal(G(shuffle_and_fill_down)(x, T(x + x), 3), T(at((place + 3) % width) * T(place + 3 < width ? 1 : 2)))",
       "equal(G(shuffle_and_fill_up)(x, T(x + x), 1), T(at((place - 1) % width) * T(place >= 1 ? 1 : 2)))",
       "equal(G(shuffle_and_fill_up)(x, T(x + x), 1, 2), T(at(place ^ 1) * T(2 - place % 2)))"});
}

TEST_P(Lanes, Reductions) { requireReductions("true"); }
TEST_P(Lanes, ReductionsOfActiveLanes) { requireReductions("(l) % 3 != 0"); }

const Case cases[] = {{"simd", "float", 1}, {"simd", "float", 3}, {"simd", "half", 1},  {"simd", "half", 3},
                      {"simd", "int", 1},   {"simd", "uint", 2},  {"simd", "short", 4}, {"simd", "ushort", 1},
                      {"simd", "char", 3},  {"simd", "uchar", 2}, {"quad", "float", 1}, {"quad", "bfloat", 2},
                      {"quad", "uint", 1},  {"quad", "long", 1},  {"quad", "ulong", 2}};
INSTANTIATE_TEST_SUITE_P(All, Lanes, testing::ValuesIn(cases), testing::PrintToStringParamName());

using Votes = Claims;

TEST_F(Votes, CountEveryLane) {
  require({"simd_vote::vote_t(simd_ballot(lane % 2)) == 0xAAAAAAAA", "simd_ballot(true).all()",
           "!simd_ballot(lane > 0).all()", "simd_ballot(lane == 31).any() && !simd_vote(1ul << 40).any()",
           "simd_is_first() == (lane == 0)",
           "quad_vote::vote_t(quad_ballot(lane >= 6)) == (lane < 4 ? 0 : lane < 8 ? 12 : 15)",
           "quad_all(lane >= 6) == (lane >= 8)", "quad_any(lane >= 6) == (lane >= 4)",
           "quad_active_threads_mask().all()"});
}

TEST_F(Votes, IgnoreInactiveLanes) {
  require({"lane < 5 || simd_vote::vote_t(simd_active_threads_mask()) == 0xFFFFFFE0", "lane < 5 || simd_all(lane >= 5)",
           "lane < 5 || !simd_any(lane < 5)", "lane < 5 || !simd_ballot(true).all()",
           "lane < 5 || simd_is_first() == (lane == 5)", "lane < 5 || quad_is_first() == (lane == 5 || lane % 4 == 0)",
           "lane < 5 || quad_all(lane >= 5)"});
}

} // namespace
} // namespace metalloid::test
