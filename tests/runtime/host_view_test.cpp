// A buffer's contents stay right when the program locks its memory, and while it exits.
#include "helpers.hpp"
#include "process_limits.hpp"

namespace metalloid::test {
namespace {

constexpr size_t length = 512 * kibibyte;

MTL::Buffer* sharedBuffer(const Rig& rig) {
  return rig.device->newBuffer(length, MTL::ResourceStorageModeShared)->autorelease();
}

// `lock` is called before each round, with a buffer's contents.
void checkRoundTrips(const Rig& rig, const std::function<void(uint8_t*)>& lock) {
  MTL::Buffer *from = sharedBuffer(rig), *to = sharedBuffer(rig);
  for (uint8_t round = 1; round <= 3; ++round) {
    lock(bytesOf(from));
    lock(bytesOf(to));
    std::memset(from->contents(), round, length);
    Rig::finish(copy(rig.queue, from, to));
    EXPECT_TRUE(same(read<uint8_t>(to), Bytes(length, round)));
    Rig::finish(fill(rig.queue, from, {0, length}, round + 10));
    EXPECT_TRUE(same(read<uint8_t>(from), Bytes(length, round + 10)));
  }
}

using LockedMemory = Rig;

TEST_F(LockedMemory, OfAWholeBufferOrAPartStaysInStep) {
  if (isSanitized) GTEST_SKIP() << "a sanitizer turns locking off";
  checkRoundTrips(*this, [](uint8_t* contents) { ASSERT_EQ(mlock(contents, length), 0); });
  checkRoundTrips(*this, [](uint8_t* contents) { ASSERT_EQ(mlock(contents + 70000, 200000), 0); });
}

void checkAllIsLocked(int flags) {
  const LoneRig rig;
  checkRoundTrips(rig, [](uint8_t*) {});
  ASSERT_EQ(mlockall(flags), 0);
  checkRoundTrips(rig, [](uint8_t*) {});
}

TEST_F(LockedMemory, OfAllThatIsMappedLaterStaysInStep) {
  SKIP_IF_EMULATED("the namespace may lock only as much memory as any user");
  for (const int flags : {MCL_FUTURE, MCL_FUTURE | MCL_ONFAULT}) EXPECT_IN_NEW_PROCESS(checkAllIsLocked(flags));
}

// It is made before any device, and so destroyed after the driver has gone.
struct LastReader {
  ~LastReader() {
    for (MTL::Buffer* buffer : buffers)
      if (read<uint8_t>(buffer) != Bytes(length, 7)) std::_Exit(3);
  }

  std::vector<MTL::Buffer*> buffers;
} lastReader;

void leaveResultsUnread() {
  const LoneRig rig;
  MTL::Buffer *neverSeen = sharedBuffer(rig), *untouched = sharedBuffer(rig), *written = sharedBuffer(rig);
  untouched->contents();
  std::memset(written->contents(), 1, length);
  for (MTL::Buffer* buffer : {neverSeen, untouched, written}) {
    Rig::finish(fill(rig.queue, buffer, {0, length}, 7));
    lastReader.buffers.push_back(buffer->retain());
  }
}

TEST(Exit, LeavesResultsForTheDestructorsOfStaticObjects) { EXPECT_IN_NEW_PROCESS(leaveResultsUnread()); }

} // namespace
} // namespace metalloid::test
