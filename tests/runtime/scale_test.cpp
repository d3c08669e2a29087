// Many objects, and large ones.
#include "emulation.hpp"
#include "helpers.hpp"

#include <unistd.h>

namespace metalloid::test {
namespace {

using Scale = Rig;

ptrdiff_t residentBytes() {
  ptrdiff_t mapped = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return resident * getpagesize();
}

// How much the process grows over `count` calls, after a tenth as many to warm up.
ptrdiff_t growthOver(size_t count, const std::function<void(size_t)>& step) {
  const auto repeat = [&](size_t times) {
    for (size_t i = 0; i < times; ++i) {
      const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      step(i);
    }
  };
  repeat(count / 10);
  const ptrdiff_t before = residentBytes();
  repeat(count);
  return residentBytes() - before;
}

TEST_F(Scale, AMillionCommandBuffersLeaveMemoryFlat) {
  SKIP_IF_EMULATED(footprintIsTheEmulators);
  auto* state = pipeline(addOne);
  MTL::Buffer* counter = buffer(Words{0});
  std::atomic<size_t> handled = 0;
  const ptrdiff_t growth = growthOver(1000000, [&](size_t i) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    encodeDispatch(commands, state, counter);
    if (i % 100 == 0) commands->addCompletedHandler([&](MTL::CommandBuffer*) { ++handled; });
    commands->commit();
  });
  finish(queue->commandBuffer());
  EXPECT_LT(growth, ptrdiff_t(2 * mebibyte));
  EXPECT_EQ(read<uint32_t>(counter), Words{1100000});
  EXPECT_EQ(handled, 11000U);
}

TEST_F(Scale, AHundredThousandBuffersLeaveMemoryFlat) {
  SKIP_IF_EMULATED(footprintIsTheEmulators);
  const size_t allocated = device->currentAllocatedSize();
  const ptrdiff_t growth = growthOver(100000, [&](size_t i) {
    const size_t length = i % 100 == 0 ? 300 * kibibyte : 1 + i * 37 % 9000;
    MTL::Buffer* made = device->newBuffer(length, MTL::ResourceStorageModeShared)->autorelease();
    if (i % 10 == 0) bytesOf(made)[length - 1] = 1;
  });
  EXPECT_LT(growth, ptrdiff_t(2 * mebibyte));
  EXPECT_EQ(device->currentAllocatedSize(), allocated);
}

TEST_F(Scale, FiveGibibytesAreFilledCopiedAndIndexed) {
  constexpr uint64_t length = 5120 * mebibyte, stride = 1000003, count = length / stride;
  if (device->recommendedMaxWorkingSetSize() < 2 * length) GTEST_SKIP() << "the device has too little memory";
  MTL::Buffer* first = device->newBuffer(length, MTL::ResourceStorageModePrivate)->autorelease();
  MTL::Buffer* second = device->newBuffer(length, MTL::ResourceStorageModeShared)->autorelease();
  ASSERT_TRUE(first && second);
  finish(fill(queue, first, {0, length}, 100));
  run(pipeline(prelude + "kernel void k(device uchar* data, uint i [[thread_position_in_grid]]) {"
                         " data[i * 1000003ul] += i % 99 + 1; }"),
      {first}, size(count), size(64));
  finish(copy(queue, first, second));
  const uint8_t* result = bytesOf(second);
  for (uint64_t i = 0; i < count; ++i) {
    ASSERT_EQ(result[i * stride], 101 + i % 99) << i;
    ASSERT_EQ(result[i * stride + 1], 100) << i;
  }
  EXPECT_EQ(result[length - 1], 100);
}

} // namespace
} // namespace metalloid::test
