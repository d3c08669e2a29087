// The coherence logic by itself, over a device that is an array, with each set of abilities that a system may grant.
#include "coherence/mirror.hpp"
#include "coherence/pagemap.hpp"
#include "helpers.hpp"

#include <thread>

namespace metalloid::test {
namespace {

using coherence::Abilities;

constexpr uint64_t length = 8 * mebibyte + 100, block = 64 * kibibyte;
const uint64_t page = getpagesize();
constexpr Range whole{0, length};

struct Card {
  std::vector<std::byte> memory = std::vector<std::byte>(length);
  std::atomic<uint64_t> sent = 0, fetched = 0;
};

class ArrayLink : public coherence::Link {
public:
  explicit ArrayLink(Card& card) : card_(card) {}

  void offerForPinning(std::byte* /*host*/) override {}

  void send(std::span<const Range> ranges, const std::byte* host) override {
    for (const Range range : ranges) {
      std::memcpy(&card_.memory[range.begin], host + range.begin, range.size());
      card_.sent += range.size();
    }
  }

  void fetch(Range range, std::byte* host) override {
    inspect(range, [&](Range, const std::byte* bytes) { std::memcpy(host + range.begin, bytes, range.size()); });
  }

  void sendRows(const RowCopy& copy) override { copy.moved(reinterpret_cast<uint64_t>(card_.memory.data()), 0).run(); }
  void fetchRows(const RowCopy& copy) override { copy.moved(0, reinterpret_cast<uint64_t>(card_.memory.data())).run(); }

  void inspect(Range range, const std::function<void(Range, const std::byte*)>& visit) override {
    card_.fetched += range.size();
    visit(range, &card_.memory[range.begin]);
  }

  void patch(Range range, const std::byte* now, const std::byte* before) override {
    for (uint64_t i = 0; i < range.size(); ++i)
      if (now[i] != before[i]) card_.memory[range.begin + i] = now[i];
    card_.sent += range.size();
  }

private:
  Card& card_;
};

struct StuckLink : ArrayLink {
  using ArrayLink::ArrayLink;

  void inspect(Range, const std::function<void(Range, const std::byte*)>&) override {
    for (;;) pause();
  }
};

void checkStuckFetch() {
  alarm(patientSeconds(60));
  Card card;
  auto* stuck = new coherence::Mirror(std::make_unique<StuckLink>(card), length, {}, true);
  stuck->acquire(whole, true);
  stuck->release(whole);
  coherence::fetchBeforeExit();
  EXPECT_FALSE(stuck->retire());
}

TEST(FetchAtExit, ThatIsStuckKeepsNobodyWaiting) { EXPECT_IN_NEW_PROCESS(checkStuckFetch()); }

struct MirrorRig : testing::Test {
  explicit MirrorRig(Abilities wanted) : abilities(wanted) {}

  void SetUp() override {
    if (coherence::permitted(abilities) != abilities) GTEST_SKIP() << "this process is not permitted that mode";
    host = reinterpret_cast<volatile uint8_t*>(mirror.view());
  }

  bool tracksWrites() const { return abilities.seesWrites || abilities.seesTouches; }
  uint8_t& device(uint64_t offset) { return reinterpret_cast<uint8_t&>(card.memory[offset]); }

  void fillHost(int value) { std::memset(mirror.view(), value, length); }

  void runKernelThatFills(int value) {
    mirror.acquire(whole, true);
    std::memset(card.memory.data(), value, length);
    mirror.release(whole);
  }

  const Abilities abilities;
  Card card;
  coherence::Mirror mirror{std::make_unique<ArrayLink>(card), length, abilities, true};
  volatile uint8_t* host = nullptr;
};

struct Mirror : MirrorRig, testing::WithParamInterface<Abilities> {
  Mirror() : MirrorRig(GetParam()) {}
};

TEST_P(Mirror, SendsWhatTheHostFilledOnce) {
  fillHost(1);
  for (int round = 0; round < 20; ++round) mirror.acquire(whole, false);
  EXPECT_TRUE(card.memory == std::vector(length, std::byte(1)));
  EXPECT_EQ(card.fetched, 0U);
  EXPECT_EQ(card.sent, tracksWrites() || abilities.hidesPages ? length : 20 * length);
}

TEST_P(Mirror, SendsLittleForAFewWrites) {
  fillHost(1);
  for (uint8_t round = 2; round < 30; ++round) {
    mirror.acquire(whole, false);
    card.sent = 0;
    for (const uint64_t offset : {uint64_t(5), 3 * mebibyte, 5 * mebibyte}) host[offset] = round;
    mirror.acquire(whole, false);
    EXPECT_EQ(device(5) + device(3 * mebibyte) + device(5 * mebibyte), 3 * round);
    EXPECT_EQ(card.sent, tracksWrites() ? 3 * page : abilities.hidesPages ? 3 * block : length);
  }
}

TEST_P(Mirror, StopsSendingSoonAfterTheHostStopsRewriting) {
  for (int round = 1; round <= 4; ++round) {
    fillHost(round);
    mirror.acquire(whole, false);
  }
  host[page] = 9;
  mirror.acquire(whole, false);
  EXPECT_EQ(device(0) * 10 + device(page), 49);
  card.sent = 0;
  mirror.acquire(whole, false);
  EXPECT_EQ(card.sent, tracksWrites() || abilities.hidesPages ? 0 : length);
}

TEST_P(Mirror, FetchesOnlyWhatTheHostReads) {
  for (int round = 1; round <= 5; ++round) runKernelThatFills(round);
  EXPECT_EQ(host[length - 1] + host[mebibyte], 10);
  EXPECT_EQ(card.fetched, abilities.hidesPages ? block + 100 : 5 * length);
}

TEST_P(Mirror, StopsFetchingSoonAfterTheHostStopsReading) {
  for (int round = 1; round <= 20; ++round) {
    runKernelThatFills(round);
    EXPECT_EQ(host[7], round);
  }
  for (int round = 0; round < 8; ++round) runKernelThatFills(0);
  card.fetched = 0;
  runKernelThatFills(50);
  EXPECT_EQ(card.fetched, abilities.hidesPages ? 0 : length);
  EXPECT_EQ(host[7], 50);
}

TEST_P(Mirror, DoesNotSendBackWhatTheHostOnlyRead) {
  runKernelThatFills(7);
  EXPECT_EQ(std::memcmp(mirror.view(), card.memory.data(), length), 0);
  card.sent = 0;
  runKernelThatFills(8);
  EXPECT_EQ(card.sent, abilities.hidesPages && !abilities.seesWrites ? length : 0);
}

TEST_P(Mirror, MergesWritesToOnePageAroundTwoKernels) {
  runKernelThatFills(1);
  mirror.acquire(whole, true);
  device(0) = 2;
  host[1] = 3;
  device(2) = 4;
  mirror.acquire(whole, true);
  EXPECT_EQ(device(0) * 100 + device(1) * 10 + device(2), 234);
  host[3] = 5;
  mirror.release(whole);
  EXPECT_EQ(host[0] * 10 + host[2], 24);
  device(1) = 1; // the value that it had at first
  mirror.release(whole);
  mirror.acquire(whole, false);
  const uint8_t want[] = {2, 1, 4, 5, 1};
  for (size_t i = 0; i < std::size(want); ++i) {
    EXPECT_EQ(host[i], want[i]) << i;
    EXPECT_EQ(device(i), want[i]) << i;
  }
}

TEST_P(Mirror, KeepsAWriteToAPageThatTheSystemUnmapped) {
  if (!tracksWrites() && !abilities.hidesPages) GTEST_SKIP() << "dropping a private page is meant to zero it";
  fillHost(1);
  mirror.acquire(whole, false);
  fillHost(2);
  coherence::pagemap::noteSwapping();
  madvise(mirror.view(), length, MADV_DONTNEED);
  EXPECT_EQ(host[page], 2);
  mirror.acquire(whole, false);
  EXPECT_TRUE(card.memory == std::vector(length, std::byte(2)));
}

TEST_P(Mirror, MakesItsViewWhileAKernelRuns) {
  coherence::Mirror late(std::make_unique<ArrayLink>(card), length, abilities, true);
  late.acquire(whole, true);
  device(0) = 1;
  late.view()[1] = std::byte(2);
  device(2) = 3;
  late.release(whole);
  EXPECT_EQ(std::memcmp(late.view(), "\1\2\3", 4), 0);
}

TEST_P(Mirror, SeesWhatASystemCallWrites) {
  fillHost(1);
  for (int round = 0; round < 20; ++round) mirror.acquire(whole, false);
  std::FILE* zeros = std::fopen("/dev/zero", "r");
  EXPECT_EQ(::read(fileno(zeros), mirror.view() + 3 * mebibyte - 1, 2), 2);
  std::fclose(zeros);
  mirror.acquire(whole, false);
  EXPECT_EQ(std::memcmp(&device(3 * mebibyte - 2), "\1\0\0\1", 4), 0);
}

TEST_P(Mirror, LosesNoWriteThatRacesWithAnAcquire) {
  std::atomic<bool> isDone = false;
  const std::jthread writer([&] {
    for (uint8_t round = 1; round <= 5; ++round)
      for (uint64_t at = round; at < length; at += page) host[at] = round;
    isDone = true;
  });
  while (!isDone) mirror.acquire(whole, false);
  mirror.acquire(whole, false);
  for (uint64_t at = 0; at < length; at += page) ASSERT_EQ(std::memcmp(&device(at), "\0\1\2\3\4\5", 6), 0) << at;
}

INSTANTIATE_TEST_SUITE_P(Modes, Mirror,
                         testing::Values(Abilities{.seesWrites = true, .hidesPages = true},
                                         Abilities{.hidesPages = true}, Abilities{.seesTouches = true}, Abilities{}),
                         [](const auto& each) {
                           const bool sees = each.param.seesWrites || each.param.seesTouches;
                           return std::string(each.param.hidesPages ? "Hiding" : "NoHiding") +
                                  (sees ? "Seeing" : "Blind");
                         });

TEST(BorrowedMirror, SendsOnlyTheWrittenPages) {
  const Abilities abilities{.seesWrites = true};
  if (coherence::permitted(abilities) != abilities) GTEST_SKIP() << "this process is not permitted userfaultfd";
  Card card;
  const coherence::Mapping memory(length);
  coherence::Mirror mirror(std::make_unique<ArrayLink>(card), {memory.data(), length}, abilities);
  mirror.acquire(whole, false);
  memory.data()[mebibyte] = std::byte(4);
  mirror.acquire(whole, false);
  EXPECT_EQ(card.memory[mebibyte], std::byte(4));
  EXPECT_EQ(card.sent, length + page);
}

struct OnContents : MirrorRig {
  OnContents() : MirrorRig({.followsContents = true}) {}
};

TEST_F(OnContents, SendsOnceForEachCall) {
  for (uint8_t value = 1; value <= 2; ++value) {
    fillHost(value);
    for (int round = 0; round < 20; ++round) mirror.acquire(whole, false);
    EXPECT_TRUE(card.memory == std::vector(length, std::byte(value)));
    EXPECT_EQ(card.sent, value * length);
  }
}

TEST_F(OnContents, StopsFetchingUntilTheNextCall) {
  mirror.acquire(whole, false);
  for (int round = 1; round <= 20; ++round) runKernelThatFills(round);
  EXPECT_EQ(card.fetched, 0U);
  EXPECT_EQ(mirror.view()[length - 1], std::byte(20));
  for (int round = 1; round <= 40; ++round) runKernelThatFills(round);
  EXPECT_EQ(card.fetched, 16 * length);
}

TEST_F(OnContents, ServesAPointerTakenWhileWorkWasQueued) {
  mirror.acquire(whole, true);
  mirror.acquire(whole, false);
  device(5) = 3;
  mirror.release(whole);
  EXPECT_EQ(host[5], 3);
  host[6] = 4;
  mirror.acquire(whole, false);
  EXPECT_EQ(device(6), 4);
}

TEST_F(OnContents, LeavesTheNeighboursInAHeapWithTheHost) {
  mirror.acquire({100, 3 * block - 100}, false);
  host[0] = 8;
  host[3 * block - 1] = 8;
  mirror.acquire({0, 100}, false);
  mirror.acquire({3 * block - 100, 3 * block}, false);
  EXPECT_EQ(device(0) + device(3 * block - 1), 16);
}

void checkSlowCaseIsToldOnce() {
  struct IdleLink : ArrayLink {
    using ArrayLink::ArrayLink;
    void send(std::span<const Range>, const std::byte*) override {}
  };
  Card card;
  coherence::Mirror mirror(std::make_unique<IdleLink>(card), length, {}, true);
  mirror.view();
  const auto saidDuring = [&](int rounds) {
    testing::internal::CaptureStderr();
    for (int round = 0; round < rounds; ++round) mirror.acquire(whole, false);
    return testing::internal::GetCapturedStderr();
  };
  EXPECT_EQ(saidDuring(400), "");
  EXPECT_TRUE(contains(saidDuring(200), {"METALLOID_COHERENCE=on-contents"}));
  EXPECT_EQ(saidDuring(1000), "");
}

TEST(EagerMirror, SaysOnceThatItIsSlow) { EXPECT_IN_NEW_PROCESS(checkSlowCaseIsToldOnce()); }

} // namespace
} // namespace metalloid::test
