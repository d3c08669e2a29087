// Where each lane has a row or a record of its own, the CPU moves several values at a time, or runs the lanes one by
// one.
#include "rig.hpp"

namespace metalloid::test {
namespace {

class Rows : public Rig {
public:
  static constexpr uint32_t lanes = 32, room = 256 * lanes;

  // Runs one SIMD-group, which sees `in`, `out`, `lane`, and `n` as a value that the compiler does not know.
  std::vector<uint32_t> results(const std::string& body, uint32_t n) {
    MTL::Buffer* out = buffer(std::vector<uint32_t>(room));
    run(pipeline(prelude + R"(kernel void k(const device uint* in, device uint* out, constant uint& n,
                                            uint lane [[thread_position_in_grid]]) {)" +
                 body + "}"),
        {buffer(input), out, buffer(std::vector{n})}, size(lanes), size(lanes));
    return read<uint32_t>(out);
  }

  // What `count` steps leave, if every lane takes each before any takes the next.
  static std::vector<uint32_t>
  inLockstep(uint32_t count, const std::function<void(uint32_t* out, uint32_t lane, uint32_t step)>& take) {
    std::vector<uint32_t> out(room);
    for (uint32_t step = 0; step < count; ++step)
      for (uint32_t lane = 0; lane < lanes; ++lane) take(out.data(), lane, step);
    return out;
  }

  const std::vector<uint32_t> input = randomValues<uint32_t>(room, 0, UINT32_MAX);
};

TEST_F(Rows, AreSummedAtEveryLength) {
  for (const uint32_t n : {0, 1, 3, 4, 5, 17, 33, 200})
    EXPECT_TRUE(
        same(results("uint sum = 0; for (uint j = 0; j < n; ++j) sum += in[lane * n + j]; out[lane] = sum;", n),
             inLockstep(n, [&](uint32_t* out, uint32_t lane, uint32_t j) { out[lane] += input[lane * n + j]; })))
        << n;
}

TEST_F(Rows, GoOnWhereAnEarlierLoopStopped) {
  for (const std::string goesOn : {"j < 200 * lane + n + lane", "j < end && in[j] % 97 != 0"}) {
    std::vector<uint32_t> want(room);
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      uint32_t j = 200 * lane;
      const uint32_t end = j + 200;
      for (; goesOn.ends_with("lane") ? j < 201 * lane + 70 : j < end && input[j] % 97 != 0; ++j)
        want[lane] += input[j];
      for (; j < end; ++j) want[lane] += 3 * input[j];
    }
    EXPECT_TRUE(same(results("uint j = 200 * lane, end = j + 200, sum = 0; for (; " + goesOn +
                                 "; ++j) sum += in[j]; for (; j < end; ++j) sum += 3 * in[j]; out[lane] = sum;",
                             70),
                     want))
        << goesOn;
  }
}

TEST_F(Rows, ThatOverlapAreWrittenInLockstep) {
  for (const uint32_t n : {200, 199, 100})
    EXPECT_TRUE(same(
        results("for (uint j = 0; j < 200; ++j) out[lane * n + j] = 3 * out[lane * n + j] + in[lane * 200 + j];", n),
        inLockstep(200, [&](uint32_t* out, uint32_t lane,
                            uint32_t j) { out[lane * n + j] = 3 * out[lane * n + j] + input[lane * 200 + j]; })))
        << n;
}

TEST_F(Rows, AreWalkedAgainByOtherLanes) {
  const std::string body = R"(
    uint hash = 0;
    for (uint round = 0; round < n / 50; ++round)
      for (uint j = 0; j < n; ++j)
        if ((lane + round + j / 7) % 3 != 0) hash = hash * 31 + ((const device uchar*)in)[lane * n + j];
    out[lane] = hash;)";
  const auto* bytes = reinterpret_cast<const uint8_t*>(input.data());
  for (const uint32_t n : {151, 701})
    EXPECT_TRUE(same(results(body, n), inLockstep(n / 50 * n,
                                                  [&](uint32_t* out, uint32_t lane, uint32_t step) {
                                                    const uint32_t round = step / n, j = step % n;
                                                    if ((lane + round + j / 7) % 3 != 0)
                                                      out[lane] = out[lane] * 31 + bytes[lane * n + j];
                                                  })))
        << n;
}

TEST_F(Rows, OfLanesThatSkipTheLoopAreNotRead) {
  const std::string body = R"(
    const uint first = lane % 3 == 0 ? lane * 64 : 0x1F000000;
    uint hash = 0;
    for (uint j = 0; j < (lane % 3 == 0 ? n : 0); ++j) hash = hash * in[first + 63] + in[first + j];
    out[lane] = hash;)";
  EXPECT_TRUE(same(results(body, 9), inLockstep(9, [&](uint32_t* out, uint32_t lane, uint32_t j) {
                     if (lane % 3 == 0) out[lane] = out[lane] * input[lane * 64 + 63] + input[lane * 64 + j];
                   })));
}

TEST_F(Rows, FieldsThatOverlapTheNextRecordKeepTheirOrder) {
  EXPECT_TRUE(
      same(results("for (uint j = 0; j < 4; ++j) out[lane * 3 + j] = in[lane * 4 + j];", 0),
           inLockstep(4, [&](uint32_t* out, uint32_t lane, uint32_t j) { out[lane * 3 + j] = input[lane * 4 + j]; })));
}

TEST_F(Rows, AVectorIsStoredAnIterationAfterItWasLoaded) {
  const std::string body = R"(
    const device uint4* from = (const device uint4*)in + lane;
    uint4 held = from[0];
    for (uint j = 0; j < n; ++j) {
      ((device uint4*)out)[j * 32 + lane] = held;
      if (j % 3 != 1) held = from[(j + 1) * 32];
    })";
  EXPECT_TRUE(same(results(body, 7), inLockstep(7, [&](uint32_t* out, uint32_t lane, uint32_t j) {
                     std::copy_n(&input[((j - (j % 3 == 2)) * 32 + lane) * 4], 4, &out[(j * 32 + lane) * 4]);
                   })));
}

TEST_F(Rows, AFieldIsReadBackAmongOthers) {
  const std::string body = R"(
    device uint* own = out + lane * 4;
    own[1] = in[lane];
    own[2] = own[0] + 1;
    own[3] = own[1];)";
  EXPECT_TRUE(same(results(body, 0), inLockstep(1, [&](uint32_t* out, uint32_t lane, uint32_t) {
                     std::ranges::copy(std::array{input[lane], 1U, input[lane]}, &out[lane * 4 + 1]);
                   })));
}

TEST_F(Rows, AFieldIsReadAfterAnotherLaneWroteIt) {
  const std::string body = R"(
    device uint* own = out + lane * 4;
    const uint before = own[1] + own[2] + own[3];
    own[0] = in[lane];
    out[200 + lane] = before + own[4];)";
  EXPECT_TRUE(same(results(body, 0), inLockstep(2, [&](uint32_t* out, uint32_t lane, uint32_t step) {
                     if (step == 0)
                       out[lane * 4] = input[lane];
                     else
                       out[200 + lane] = out[lane * 4 + 4];
                   })));
}

} // namespace
} // namespace metalloid::test
