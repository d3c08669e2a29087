// The CPU may give the lanes the iterations of one thread's loop, or run a SIMD-group in slices. Each kernel here is
// compared with itself in lockstep.
#include "rig.hpp"

#include <fmt/format.h>

namespace metalloid::test {
namespace {

class RowLoops : public Rig {
public:
  static constexpr uint32_t threads = 80, room = 256 * threads;
  using Words = std::vector<uint32_t>;

  // The body sees `in`, `out`, `i`, its `row` of `in`, and `n` as a value that the compiler does not know. Each `STEP`
  // is nothing, and then a barrier, which keeps the lanes in step.
  void expectAsInLockstep(const std::string& body, std::initializer_list<uint32_t> lengths, bool overlaps = false) {
    const auto compile = [&](const char* step) {
      return pipeline(library(fmt::format(R"({}#define STEP {}
        kernel void k(const device uint* in, device uint* out, constant uint& n, uint i [[thread_position_in_grid]]) {{
          const device uint* row = in + 250 * i;
          {}
        }})",
                                          prelude, step, body),
                              MTL::CompileOptions::alloc()->init()->autorelease()));
    };
    MTL::ComputePipelineState *plain = compile(""), *stepped = compile("simdgroup_barrier(mem_flags::mem_device);");
    for (const uint32_t n : lengths) {
      const auto results = [&](MTL::ComputePipelineState* state) {
        MTL::Buffer* out = buffer(input);
        // Threads of different SIMD-groups would race.
        run(state, {overlaps ? out : buffer(input), out, buffer(Words{n})}, size(overlaps ? 32 : threads), size(64));
        return read<uint32_t>(out);
      };
      const Words got = results(plain);
      EXPECT_TRUE(same(got, results(stepped))) << body << " with n = " << n;
      EXPECT_NE(got, input) << body;
    }
  }

  const Words input = randomValues<uint32_t>(room, 0, UINT32_MAX);
};

TEST_F(RowLoops, TakeTotalsOfEveryKind) {
  for (const char* end : {"n", "n * i / 80"})
    expectAsInLockstep(fmt::format(R"(
      ulong sum = i; ushort product = 3; uchar flags = 255; int least = 5, count = 0; float most = NAN, whole = 0;
      for (uint j = 0; j < {}; ++j) {{
        const uint x = row[j];
        sum -= x; product *= x | 1; flags &= x | x >> 3 | x >> 6; least = min(least, int(x));
        most = fmax(most, float(x >> 8));
        if (x & 1) ++count, whole += float(x & 255);
        STEP
      }}
      out[i] = sum ^ sum >> 32 ^ product ^ flags ^ least ^ count << 20 ^ uint(most) ^ uint(whole);)",
                                   end),
                       {0, 1, 63, 64, 250});
}

TEST_F(RowLoops, ChooseTheFirstOrTheLastOfEqualKeys) {
  for (const char* test : {"key > best", "key <= best", "!(key < best)", "key == 3"})
    for (const auto& [type, rare] : {std::pair("int", "-1"), {"float", "NAN"}})
      expectAsInLockstep(fmt::format(R"(
        {0} best = i % 9 ? 2 : {1};
        uint at = 999;
        for (uint j = 0; j < n; ++j) {{
          const {0} key = row[j] % 5 ? row[j] % 7 : {1};
          if ({2}) best = key, at = j;
          STEP
        }}
        out[i] = at * 8 + uint(best);)",
                                     type, rare, test),
                         {0, 100, 249});
}

TEST_F(RowLoops, MultiplyBytes) {
  expectAsInLockstep(R"(
    int sum = 0;
    for (uint j = 0; j < n; ++j) { sum += ((const device char*)row)[j] * ((const device uchar*)in)[j]; STEP }
    out[i] = sum;)",
                     {31, 32, 999});
}

TEST_F(RowLoops, SearchUpToTheFirstWayOut) {
  for (const char* type : {"uchar", "uint"})
    expectAsInLockstep(fmt::format(R"(
      const device {0}* at = (const device {0}*)row;
      int found = -1;
      for (uint j = i % 3; j < n; ++j, ++at) {{
        if (at[0] % 61 == 0) {{ found = j; break; }}
        if (at[1] % 127 == 0) {{ found = 1000 + j; break; }}
        STEP
      }}
      out[i] = found;)",
                                   type),
                       {0, 2, 33, 240});
}

TEST_F(RowLoops, SearchNoRowThatIsEmpty) {
  expectAsInLockstep(R"(
    const uint first = i % 2 ? 250 * i : 0x1F000000, length = i % 2 ? n : 0;
    uint j = 0;
    while (j != length && in[first + j] % 50) { ++j; STEP }
    out[i] = j;)",
                     {100});
}

TEST_F(RowLoops, SeeWhatEarlierIterationsStored) {
  for (const char* statement : {"own[j + 1] += own[j]", "own[j] = 3 * own[j] + row[j]", "own[0] += row[j]",
                                "own[j] += own[0]", "if (row[j] & 1) own[j] = j"})
    expectAsInLockstep(
        fmt::format("device uint* own = out + 256 * i; for (uint j = 0; j < n; ++j) {{ {}; STEP }}", statement),
        {77, 250});
}

TEST_F(RowLoops, KeepTheirOrderWhereArgumentsOverlap) {
  for (const char* body :
       {"for (uint j = 0; j < n; ++j) { out[250 * i + j + 1] = row[j] + 1; STEP }",
        "for (uint j = 0; j < n; ++j) { out[250 * (i + 1) + j + 3] = row[j] * 3; STEP }",
        "uint hash = 0; for (uint j = 0; j < n; ++j) { hash = hash * 3 + row[j]; out[250 * i + j + 2] = hash; STEP }",
        "for (uint j = 0; j < 7; ++j) { out[7 * i + j + 1] = in[7 * i + j] + 1; STEP }",
        R"(uint4 a = ((const device uint4*)in)[2 * i], b = ((const device uint4*)in)[2 * i + 1]; STEP
           ((device uint4*)out)[2 * i + 40] = a * b.wzyx + a.yxwz * b;)"})
    expectAsInLockstep(body, {200}, /*overlaps=*/true);
}

// So many values are live that the CPU would rather run fewer lanes at a time.
TEST_F(RowLoops, RecordsThatCollideAreStoredInOrder) {
  for (const char* stores :
       {"out[2 * i] = x; STEP out[2 * i + 1] = y;", "out[i / 32 * 64 + i] = x; STEP out[i / 32 * 64 + i + 1] = y;",
        "out[i / 32 * 16 + i % 16] += x ^ y; STEP"})
    expectAsInLockstep(fmt::format(R"(
      uint values[32], x = 0, y = 0;
      for (uint j = 0; j < 32; ++j) values[j] = row[j] * n;
      for (uint j = 0; j < 32; ++j) x = x * 3 + values[j], y = y * 5 + values[31 - j];
      {})",
                                   stores),
                       {3});
}

TEST_F(RowLoops, ALongLoopHandsItsResultsToAllLanes) {
  expectAsInLockstep(R"(
    uint hash = row[0]; ushort other = i;
    for (uint j = i % 5; j < n; j += 2) {
      #define MIX(k) hash = (hash ^ in[18 * (i / 2) + j + k]) * (2 * k + 3) + (hash >> 7); other += hash >> k;
      #define FOUR(k) MIX(k) MIX((k + 1)) MIX((k + 2)) MIX((k + 3))
      FOUR(0) FOUR(4) FOUR(8) FOUR(12) FOUR(16) FOUR(20) FOUR(24) FOUR(28) FOUR(1) FOUR(5) FOUR(9) FOUR(13)
      STEP
    }
    out[i] = simd_sum(hash) + simd_shuffle_xor(other, 9) + hash;)",
                     {0, 3, 20});
}

} // namespace
} // namespace metalloid::test
