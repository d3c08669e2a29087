// Buffers, heaps and residency sets. The suite Buffers needs no kernel, and so also runs on the fake GPU.
#include "helpers.hpp"

#include <fcntl.h>

namespace metalloid::test {
namespace {

using Buffers = Rig;
using Resources = Rig;

MTL::Heap* makeHeap(MTL::Device* device, size_t length, MTL::HeapType type = MTL::HeapTypeAutomatic) {
  auto* descriptor = fresh<MTL::HeapDescriptor>();
  descriptor->setSize(length);
  descriptor->setType(type);
  descriptor->setStorageMode(MTL::StorageModeShared);
  return device->newHeap(descriptor)->autorelease();
}

TEST_F(Buffers, AreZeroedWhenNewThoughTheirMemoryWasUsed) {
  for (const size_t length : {size_t(1), size_t(5000), 3 * mebibyte + 1})
    for (int round = 0; round < 2; ++round) {
      const auto scope = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
      MTL::Buffer* hidden = device->newBuffer(length, MTL::ResourceStorageModePrivate)->autorelease();
      MTL::Buffer* shared = device->newBuffer(length, MTL::ResourceStorageModeShared)->autorelease();
      EXPECT_EQ(hidden->contents(), nullptr);
      EXPECT_EQ(read<uint8_t>(shared), Bytes(length));
      finish(copy(queue, hidden, shared));
      EXPECT_EQ(read<uint8_t>(shared), Bytes(length));
      finish(fill(queue, hidden, {0, length}, 7));
      finish(fill(queue, shared, {0, length}, 7));
    }
}

TEST_F(Buffers, ReportTheirModesAndCountTowardsTheDevice) {
  const size_t before = device->currentAllocatedSize();
  MTL::Buffer* made = device->newBuffer(1000, MTL::ResourceStorageModeManaged | MTL::ResourceCPUCacheModeWriteCombined);
  EXPECT_EQ(made->storageMode(), MTL::StorageModeManaged);
  EXPECT_EQ(made->cpuCacheMode(), MTL::CPUCacheModeWriteCombined);
  EXPECT_EQ(made->hazardTrackingMode(), MTL::HazardTrackingModeTracked);
  EXPECT_EQ(made->setPurgeableState(MTL::PurgeableStateVolatile), MTL::PurgeableStateNonVolatile);
  EXPECT_EQ(made->setPurgeableState(MTL::PurgeableStateKeepCurrent), MTL::PurgeableStateVolatile);
  EXPECT_EQ(made->gpuAddress() % 256, 0U);
  EXPECT_EQ(device->currentAllocatedSize(), before + made->allocatedSize());
  made->release();
  EXPECT_EQ(device->currentAllocatedSize(), before);
  EXPECT_EQ(device->newBuffer(0, MTL::ResourceStorageModeShared), nullptr);
  EXPECT_EQ(device->newBuffer(16, MTL::ResourceStorageModeMemoryless), nullptr);
}

TEST_F(Buffers, AreMadeFromTheContentsOfOthers) {
  const size_t length = 3 * mebibyte;
  MTL::Buffer* first = output<uint8_t>(length);
  const void* contents = first->contents();
  finish(fill(queue, first, {0, length}, 3));
  EXPECT_EQ(read<uint8_t>(buffer(contents, length)), Bytes(length, 3));

  finish(fill(queue, first, {0, length}, 4));
  MTL::Buffer* result = output<uint8_t>(length);
  finish(
      copy(queue, device->newBuffer(contents, length, MTL::ResourceStorageModeShared, nullptr)->autorelease(), result));
  EXPECT_EQ(read<uint8_t>(result), Bytes(length, 4));
}

TEST_F(Buffers, WrapAFileHoweverItIsMapped) {
  const TemporaryFolder folder;
  const Bytes weights = randomValues<uint8_t>(300001, 0, 255);
  const auto path = folder.save("model", {weights.begin(), weights.end()});
  for (const int flags : {MAP_SHARED, MAP_PRIVATE})
    for (const int protection : {PROT_READ, PROT_READ | PROT_WRITE}) {
      const int file = open(path.c_str(), protection == PROT_READ ? O_RDONLY : O_RDWR);
      MTL::Buffer *mapped = mappedBuffer(device, weights.size(), protection, flags, file),
                  *result = output<uint8_t>(weights.size());
      finish(copy(queue, mapped, result));
      EXPECT_TRUE(same(read<uint8_t>(result), weights));
      if (protection != PROT_READ) {
        // A shared mapping also changes with its file.
        Bytes want = weights;
        want[70000] ^= 1;
        if (flags == MAP_SHARED)
          ASSERT_EQ(pwrite(file, &want[70000], 1, 70000), 1);
        else
          bytesOf(mapped)[70000] = want[70000];
        finish(copy(queue, mapped, result));
        EXPECT_TRUE(same(read<uint8_t>(result), want));
        finish(copy(queue, buffer(weights), mapped));
        EXPECT_TRUE(same(read<uint8_t>(mapped), weights));
      }
      ::close(file);
    }
}

TEST_F(Buffers, WrapOverlappingAndUnalignedMemory) {
  MTL::Buffer* whole = mappedBuffer(device, mebibyte, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);
  for (const size_t offset : {size_t(8192), size_t(100)}) {
    MTL::Buffer* part =
        device->newBuffer(bytesOf(whole) + offset, 5000, MTL::ResourceStorageModeShared, nullptr)->autorelease();
    MTL::Buffer *ofWhole = output<uint8_t>(mebibyte), *ofPart = output<uint8_t>(5000);
    for (const uint8_t value : {uint8_t(1), uint8_t(2)}) {
      bytesOf(whole)[offset + 9] = value;
      finish(copy(queue, whole, ofWhole));
      finish(copy(queue, part, ofPart));
      EXPECT_EQ(bytesOf(ofWhole)[offset + 9], value);
      EXPECT_EQ(bytesOf(ofPart)[9], value);
    }
  }
}

TEST_F(Buffers, CallTheDeallocatorAfterTheirLastUse) {
  Bytes memory(4096);
  int calls = 0;
  MTL::Buffer* wrapped = device->newBuffer(
      memory.data(), memory.size(), MTL::ResourceStorageModeShared,
      [&](void* pointer, NS::UInteger length) { calls += pointer == memory.data() && length == memory.size(); });
  MTL::CommandBuffer* commands = fill(queue, wrapped, {0, 4096}, 9);
  wrapped->release();
  EXPECT_EQ(calls, 0);
  finish(commands);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(memory, Bytes(4096, 9));
}

TEST_F(Buffers, DoNotWrapMemoryThatIsNotThere) {
  auto* memory = static_cast<char*>(mmap(nullptr, 3 * mebibyte, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  munmap(memory + 2 * mebibyte, getpagesize());
  EXPECT_EQ(device->newBuffer(memory + 1, 2 * mebibyte, MTL::ResourceStorageModeShared, nullptr), nullptr);
  EXPECT_TRUE(NS::TransferPtr(device->newBuffer(memory, 2 * mebibyte, MTL::ResourceStorageModeShared, nullptr)));
  munmap(memory, 3 * mebibyte);
  EXPECT_EQ(Metalloid::newBufferAtAddress(device, 4096, SIZE_MAX - 100), nullptr);
}

TEST_F(Buffers, HaveDeallocatorsThatMayUseTheSetThatHeldThem) {
  MTL::ResidencySet* set = device->newResidencySet(fresh<MTL::ResidencySetDescriptor>(), nullptr)->autorelease();
  Bytes memory(4096);
  std::vector<size_t> counts;
  MTL::Buffer* members[2];
  for (MTL::Buffer*& member : members) {
    member = device->newBuffer(memory.data(), memory.size(), MTL::ResourceStorageModeShared,
                               [&](void*, NS::UInteger) { counts.push_back(set->allocationCount()); });
    set->addAllocation(member);
    member->release();
  }
  set->addAllocations(nullptr, 2);
  set->removeAllocation(members[0]);
  set->removeAllAllocations();
  EXPECT_EQ(counts, (std::vector<size_t>{1, 0}));
}

TEST_F(Buffers, GiveNullWhenMemoryRunsOut) {
  MTL::Buffer* first =
      device->newBuffer(device->maxBufferLength() / 5 * 3, MTL::ResourceStorageModePrivate)->autorelease();
  if (!first) GTEST_SKIP() << "other programs have the memory";
  EXPECT_EQ(device->newBuffer(first->length(), MTL::ResourceStorageModePrivate), nullptr);
  EXPECT_EQ(read<uint32_t>(buffer(Words{1, 2})), (Words{1, 2}));
}

TEST_F(Buffers, FillAHeapExactlyAndFreeRoomJoins) {
  MTL::Heap* heap = makeHeap(device, 4096);
  std::vector<MTL::Buffer*> parts;
  while (MTL::Buffer* part = heap->newBuffer(1000, MTL::ResourceStorageModeShared))
    parts.push_back(part->autorelease());
  ASSERT_EQ(parts.size(), 4U);
  EXPECT_EQ(heap->usedSize(), 4 * device->heapBufferSizeAndAlign(1000, MTL::ResourceStorageModeShared).size);
  EXPECT_EQ(parts[0]->hazardTrackingMode(), MTL::HazardTrackingModeUntracked);
  parts[0]->makeAliasable();
  parts[2]->makeAliasable();
  EXPECT_EQ(heap->maxAvailableSize(256), 1024U);
  parts[1]->makeAliasable();
  EXPECT_EQ(heap->maxAvailableSize(256), 3072U);
  EXPECT_EQ(heap->newBuffer(100, MTL::ResourceStorageModePrivate), nullptr);
  EXPECT_EQ(heap->newBuffer(3072, MTL::ResourceStorageModeShared)->autorelease()->contents(), parts[0]->contents());
}

TEST_F(Buffers, AliasInAPlacementHeap) {
  MTL::Heap* heap = makeHeap(device, 4096, MTL::HeapTypePlacement);
  MTL::Buffer* whole = heap->newBuffer(4096, MTL::ResourceStorageModeShared, 0)->autorelease();
  MTL::Buffer* part = heap->newBuffer(256, MTL::ResourceStorageModeShared, 1024)->autorelease();
  EXPECT_EQ(part->heapOffset(), 1024U);
  finish(fill(queue, part, {0, 256}, 5));
  EXPECT_EQ(std::count(bytesOf(whole) + 1024, bytesOf(whole) + 1280, 5), 256);
  for (const size_t offset : {size_t(100), size_t(4096), SIZE_MAX - 255})
    EXPECT_EQ(heap->newBuffer(256, MTL::ResourceStorageModeShared, offset), nullptr);
  EXPECT_EQ(heap->newBuffer(256, MTL::ResourceStorageModeShared), nullptr);
}

TEST_F(Buffers, StayInAResidencySetUntilItIsCommitted) {
  MTL::ResidencySet* set = device->newResidencySet(fresh<MTL::ResidencySetDescriptor>(), nullptr)->autorelease();
  MTL::Buffer* member = output<uint8_t>(512);
  set->addAllocation(member);
  set->addAllocation(member);
  set->commit();
  EXPECT_EQ(set->allocationCount(), 1U);
  EXPECT_EQ(set->allocatedSize(), 512U);
  EXPECT_EQ(set->allAllocations()->object(0), member);
  set->removeAllAllocations();
  EXPECT_FALSE(set->containsAllocation(member));
  EXPECT_EQ(member->retainCount(), 3U);
  set->commit();
  EXPECT_EQ(member->retainCount(), 2U);
  EXPECT_EQ(set->allocatedSize(), 0U);
}

TEST_F(Resources, KernelsReachWhatIsDeclaredInAnyWay) {
  auto* state = pipeline(prelude + R"(
    struct Table { device uint* data; };
    kernel void k(constant Table& table, uint i [[thread_position_in_grid]]) { table.data[i] += 1; })");
  MTL::Heap* heap = makeHeap(device, 4096);
  MTL::Buffer* data = heap->newBuffer(256, MTL::ResourceStorageModeShared)->autorelease();
  MTL::ResidencySet* set = device->newResidencySet(fresh<MTL::ResidencySetDescriptor>(), nullptr)->autorelease();
  set->addAllocation(data);
  set->commit();
  const Encode ways[] = {
      [&](Encoder* encoder) { encoder->useResource(data, MTL::ResourceUsageRead | MTL::ResourceUsageWrite); },
      [&](Encoder* encoder) { encoder->useHeap(heap); },
      [&](Encoder* encoder) { encoder->setBuffer(data, 0, 5); },
      [&](Encoder*) { queue->addResidencySet(set); },
  };
  MTL::Buffer* table = buffer(std::vector{data->gpuAddress()});
  uint32_t value = 0;
  for (const Encode& declare : ways) {
    std::fill_n(static_cast<uint32_t*>(data->contents()), 64, value += 10);
    run(state, {table}, size(64), size(64), declare);
    EXPECT_EQ(read<uint32_t>(data), Words(64, value + 1));
  }
}

TEST_F(Resources, AnyBufferCanBeReadAWayPastItsEnd) {
  auto* state = pipeline(prelude + R"(
    kernel void k(const volatile device uchar* in, device uint* out, constant ulong& at) { out[0] = in[at] + 1; })");
  for (const uint64_t length : {size_t(4), 256 * kibibyte, 256 * kibibyte + 1, 2 * mebibyte})
    for (int i = 0; i < 9; ++i) {
      MTL::Buffer* out = buffer(Words{0});
      const uint64_t last = length + 64 * kibibyte - 1;
      run(state, {output<uint8_t>(length), out}, size(1), size(1),
          [&](Encoder* encoder) { encoder->setBytes(&last, 8, 2); });
      EXPECT_NE(read<uint32_t>(out)[0], 0U);
    }
}

} // namespace
} // namespace metalloid::test
