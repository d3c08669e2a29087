// Callers whose threads have little stack, and processes that can have no more threads or memory.
#include "helpers.hpp"
#include "process_limits.hpp"
#include "support/stack.hpp"

namespace metalloid::test {
namespace {

constexpr size_t smallStack = 32 * kibibyte;

// Each step depends on the last, so analyses that recurse go as deep as it is long.
struct Chain {
  static constexpr uint64_t steps = 250;

  static std::string source() {
    std::string text = "kernel void k(device ulong* data, uint i [[thread_position_in_grid]]) { ulong a = data[i];\n";
    for (uint64_t step = 0; step < steps; ++step)
      text += "a = (a ^ " + std::to_string(step) + ") * " + std::to_string(2 * step + 5) + " + i;\n";
    return text + "data[i] = a; data[32 + (a & 31)] = 1; }";
  }

  static void check(Rig& rig, MTL::Library* library) {
    MTL::Buffer* data = rig.buffer(std::vector<uint64_t>(64, 3));
    rig.run(rig.pipeline(library), {data}, size(1), size(1));
    uint64_t want = 3;
    for (uint64_t step = 0; step < steps; ++step) want = (want ^ step) * (2 * step + 5);
    EXPECT_EQ(read<uint64_t>(data)[0], want);
  }
};

void checkChainOnASmallStack() {
  setenv("METALLOID_CACHE_MB", "0", 1);
  runOnStackOf(smallStack, [] {
    LoneRig rig;
    Chain::check(rig, rig.library(Chain::source()));
  });
}

TEST(SmallStack, CompilesAndRunsALongKernel) { EXPECT_IN_NEW_PROCESS(checkChainOnASmallStack()); }

TEST(SmallStack, IsLeftForALargerOneOnTheSameThreadThatIsKept) {
  if (isSanitized) GTEST_SKIP();
  runOnStackOf(smallStack, [] {
    const auto frameOfWork = [caller = pthread_self()] {
      uintptr_t frame = 0;
      runWithStack(mebibyte, [&] {
        EXPECT_TRUE(pthread_equal(pthread_self(), caller));
        frame = uintptr_t(__builtin_frame_address(0));
        runWithStack(8 * mebibyte, [&] { EXPECT_TRUE(pthread_equal(pthread_self(), caller)); });
      });
      return frame;
    };
    const uintptr_t first = frameOfWork();
    EXPECT_EQ(msync(reinterpret_cast<void*>(roundDown(first, 4 * kibibyte)), 1, MS_ASYNC), 0);
    EXPECT_EQ(frameOfWork(), first);
  });
}

TEST(SmallStack, ChecksALongKernel) {
  if (!defaultIsCpu()) GTEST_SKIP();
  EXPECT_IN_NEW_PROCESS(Metalloid::setCheckMode(Metalloid::CheckMode::On); checkChainOnASmallStack());
}

// On the CPU each value that is kept until the end takes 32 lanes of the stack.
void checkManyLiveValues() {
  constexpr uint64_t count = 400;
  std::string loads, stores;
  for (uint64_t index = 0; index < count; ++index) {
    const std::string name = "v" + std::to_string(index);
    loads += "ulong " + name + " = data[" + std::to_string(32 * index) + " + i];\n";
    stores += "data[" + std::to_string(32 * (count - 1 - index)) + " + i] = " + name + ";\n";
  }
  runOnStackOf(smallStack, [&] {
    LoneRig rig;
    std::vector<uint64_t> values(32 * count), want(values.size());
    for (size_t at = 0; at < values.size(); ++at) want[(count - 1 - at / 32) * 32 + at % 32] = values[at] = at;
    MTL::Buffer* data = rig.buffer(values);
    rig.run(rig.pipeline("kernel void k(volatile device ulong* data, uint i [[thread_position_in_grid]]) {" + loads +
                         stores + "}"),
            {data}, size(32), size(32));
    EXPECT_TRUE(same(read<uint64_t>(data), want));
  });
}

TEST(SmallStack, RunsAKernelWhoseFrameIsLarger) { EXPECT_IN_NEW_PROCESS(checkManyLiveValues()); }

void checkChainAfter(const std::function<void()>& limit) {
  setenv("METALLOID_CACHE_MB", "0", 1);
  LoneRig rig;
  MTL::Buffer* data = rig.buffer(Words(1 << 16));
  limit();
  Chain::check(rig, rig.library(Chain::source()));
  rig.run(rig.pipeline(addOne), {data}, size(1 << 16), size(64));
  EXPECT_TRUE(same(read<uint32_t>(data), Words(1 << 16, 1)));
}

TEST(ProcessLimits, KernelsCompileAndRunThoughNoThreadCanBeStarted) {
  SKIP_IF_EMULATED(threadsAreUnlimited);
  if (!defaultIsCpu()) GTEST_SKIP();
  EXPECT_IN_NEW_PROCESS(checkChainAfter(forbidThreads));
}

TEST(ProcessLimits, KernelsCompileAndRunInLittleAddressSpace) {
  SKIP_IF_EMULATED(addressSpaceIsUnlimited);
  if (!defaultIsCpu() || isSanitized) GTEST_SKIP();
  EXPECT_IN_NEW_PROCESS(checkChainAfter([] { leaveAddressSpace(150 * mebibyte); }));
}

size_t mappingsInUse() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator(maps), {}, '\n');
}

using Mappings = Rig;

TEST_F(Mappings, AreSharedByPipelines) {
  MTL::Library* code = library(addOne);
  MTL::Buffer* data = buffer(Words{0});
  run(pipeline(code), {data}, size(1), size(1));
  const size_t before = mappingsInUse();
  for (int index = 0; index < 300; ++index) run(pipeline(code), {data}, size(1), size(1));
  EXPECT_LT(mappingsInUse(), before + 30);
  EXPECT_EQ(read<uint32_t>(data), Words{301});
}

void checkMappingsRunOut() {
  LoneRig rig;
  MTL::Library* code = rig.library(addOne);
  MTL::ComputePipelineState* state = rig.pipeline(code);
  std::vector<void*> pages;
  pages.reserve(1 << 17);
  // Neighbours that differ cannot merge.
  for (void* page = nullptr; page != MAP_FAILED && pages.size() < pages.capacity(); pages.push_back(page))
    page = mmap(nullptr, 1, pages.size() % 2 ? PROT_READ : PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  NS::Error* error = nullptr;
  EXPECT_FALSE(Metalloid::precompile(state, size(32), &error));
  for (void* page : pages) munmap(page, 1);
  EXPECT_TRUE(contains(message(error), {"memory mappings", "vm.max_map_count"}));
  EXPECT_TRUE(Metalloid::precompile(state, size(32), &error));
}

TEST(ProcessLimits, RunningOutOfMappingsIsNamedAsTheCause) {
  SKIP_IF_EMULATED("the emulator would run out of mappings first");
  size_t most = 0;
  std::ifstream("/proc/sys/vm/max_map_count") >> most;
  if (most >= 1 << 17 || isSanitized) GTEST_SKIP() << "the limit is too high to reach quickly";
  EXPECT_IN_NEW_PROCESS(checkMappingsRunOut());
}

} // namespace
} // namespace metalloid::test
