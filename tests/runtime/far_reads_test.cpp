// A read whose value is dropped may lie up to 64 MiB past its buffer.
#include "helpers.hpp"
#include "process_limits.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

constexpr uint64_t farthest = 64 * mebibyte;
const uint64_t page = getpagesize();
constexpr uint32_t threads = 64;

// Each thread reads one element. Staging it keeps the read from moving under the test that drops it.
std::string reader(const std::string& type, const std::string& index) {
  return prelude + "using T = " + type + R"(;
    kernel void k(const device T* in, device T* out, constant uint2& given, uint t [[thread_position_in_grid]]) {
      threadgroup T staged[64];
      const uint count = given.x, far = given.y, at = )" +
         index + R"(;
      staged[t] = in[at];
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[t] = at < count ? staged[t] : T(0);
    })";
}

struct FarReads : Rig {
  // `bind` binds bytes that count from 1.
  void expectRead(MTL::ComputePipelineState* state, uint64_t length, uint32_t elementSize,
                  const std::function<uint32_t(uint32_t t, uint32_t count, uint32_t far)>& indexOf,
                  const Encode& bind) {
    const auto count = uint32_t(length / elementSize);
    for (const uint64_t distance : {page, 300 * kibibyte, 5 * mebibyte, farthest}) {
      const uint32_t given[] = {count, uint32_t((length + distance) / elementSize - 1)};
      MTL::Buffer* out = output<uint8_t>(threads * elementSize);
      run(state, {nullptr, out}, size(threads), size(threads), [&](Encoder* encoder) {
        bind(encoder);
        encoder->setBytes(given, sizeof given, 2);
      });
      Bytes want(out->length());
      for (uint32_t t = 0; t < threads; ++t)
        if (const uint32_t at = indexOf(t, count, given[1]); at < count)
          std::iota(&want[t * elementSize], &want[t * elementSize] + elementSize, uint8_t(at * elementSize + 1));
      EXPECT_TRUE(same(read<uint8_t>(out), want)) << length << " bytes, " << distance << " past";
    }
  }

  void expectScatteredRead(uint64_t length, const Encode& bind) {
    expectRead(
        pipeline(reader("uint", "t % 3 ? count - 1 - t : far - t")), length, 4,
        [](uint32_t t, uint32_t count, uint32_t far) { return t % 3 ? count - 1 - t : far - t; }, bind);
  }

  void expectScatteredRead(MTL::Buffer* in) { expectScatteredRead(in->length(), binding(in)); }

  static Encode binding(MTL::Buffer* in) {
    std::iota(bytesOf(in), bytesOf(in) + in->length(), uint8_t(1));
    return [in](Encoder* encoder) { encoder->setBuffer(in, 0, 0); };
  }

  // All that follows it is reserved, and cannot be read.
  MTL::Buffer* beforeAGuard() {
    const uint64_t whole = page + 2 * farthest;
    void* memory = mmap(nullptr, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(memory, page, PROT_READ | PROT_WRITE);
    const auto unmap = [whole](void* first, size_t) { munmap(first, whole); };
    return device->newBuffer(memory, page, MTL::ResourceStorageModeShared, unmap)->autorelease();
  }

  MTL::CommandBuffer* attempt(const std::string& statement, MTL::Buffer* data) {
    return submit([&](Encoder* encoder) {
      encoder->setComputePipelineState(pipeline("#define PAGE " + std::to_string(page) +
                                                "\nkernel void k(volatile device uchar* data) {" + statement + "}"));
      encoder->setBuffer(data, 0, 0);
      encoder->dispatchThreads(size(1), size(1));
    });
  }
};

TEST_F(FarReads, PastBuffersOfEverySize) {
  for (const uint64_t length : {uint64_t(256), 256 * kibibyte, mebibyte + 4, 4 * mebibyte})
    expectScatteredRead(output<uint8_t>(length));
}

TEST_F(FarReads, PastABufferInAHeap) {
  auto* descriptor = fresh<MTL::HeapDescriptor>();
  descriptor->setSize(2 * mebibyte);
  descriptor->setStorageMode(MTL::StorageModeShared);
  MTL::Heap* heap = device->newHeap(descriptor)->autorelease();
  for (int half = 0; half < 2; ++half)
    expectScatteredRead(heap->newBuffer(mebibyte, MTL::ResourceStorageModeShared)->autorelease());
}

TEST_F(FarReads, PastBytesThatAreSet) {
  Bytes bytes(1024);
  std::iota(bytes.begin(), bytes.end(), uint8_t(1));
  expectScatteredRead(bytes.size(), [&](Encoder* encoder) { encoder->setBytes(bytes.data(), bytes.size(), 0); });
}

TEST_F(FarReads, PastTheEndOfAMappedFile) {
  const int file = memfd_create("far reads", 0);
  ASSERT_EQ(ftruncate(file, page), 0);
  void* memory = mmap(nullptr, page + farthest, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  ::close(file);
  const auto unmap = [](void* first, size_t) { munmap(first, page + farthest); };
  expectScatteredRead(device->newBuffer(memory, page, MTL::ResourceStorageModeShared, unmap)->autorelease());
}

TEST_F(FarReads, PastTheProgramsOwnMemoryInEveryShapeOfLoad) {
  const Encode bind = binding(beforeAGuard());
  using Index = uint32_t;
  for (const auto& [type, bytes] : {std::pair("uchar", 1), {"ushort", 2}, {"uint", 4}, {"ulong", 8}, {"uint4", 16}}) {
    SCOPED_TRACE(type);
    const auto check = [&](const char* index, Index (*indexOf)(Index, Index, Index)) {
      SCOPED_TRACE(index);
      expectRead(pipeline(reader(type, index)), page, bytes, indexOf, bind);
    };
    check("far", [](Index, Index, Index far) { return far; });
    check("far - 63 + t", [](Index t, Index, Index far) { return far - 63 + t; });
    check("count - 37 + t", [](Index t, Index count, Index) { return count - 37 + t; });
    check("count - 21 + 2 * t", [](Index t, Index count, Index) { return count - 21 + 2 * t; });
    check("t % 3 ? t : far - t", [](Index t, Index, Index far) { return t % 3 ? t : far - t; });
  }
}

// The CPU reads rows, records and tables in wide pieces.
TEST_F(FarReads, RowsEndWithTheProgramsOwnMemory) {
  MTL::Buffer *guarded = beforeAGuard(), *plain = output<uint8_t>(page);
  for (const char* body : {"for (uint j = 0; j < n; ++j) x = x * 3 + row[j];",
                           "for (uint j = 0; j < n - t % 2; ++j) x += row[j];", "while (x < n && row[x] != 0) ++x;",
                           "x = row[n - 1] + row[n - 3] * row[n - 5];", "x = in[PAGE - 9 + (row[0] & 8) * (t % 2)];"}) {
    MTL::ComputePipelineState* state = pipeline(prelude + "#define PAGE " + std::to_string(page) + R"(
      kernel void k(const device uchar* in, device uint* out, constant uint& n, uint t [[thread_position_in_grid]]) {
        const device uchar* row = in + PAGE - (64 - t) * n;
        uint x = 0;)" + body + "out[t] = x; }");
    const auto results = [&](MTL::Buffer* in) {
      MTL::Buffer* out = output<uint32_t>(threads);
      run(state, {nullptr, out, buffer(std::vector{61U})}, size(threads), size(threads), binding(in));
      return read<uint32_t>(out);
    };
    EXPECT_TRUE(same(results(guarded), results(plain))) << body;
  }
}

TEST_F(FarReads, KeepTheBytesOfAScatteredLoadThatLieBeforeTheEnd) {
  const Encode bind = binding(beforeAGuard());
  for (const auto& [type, bytes] : {std::pair("ushort", 2U), {"uint", 4U}, {"ulong", 8U}})
    for (const char* indexType : {"int", "uint", "ulong"}) {
      SCOPED_TRACE(std::string(type) + " by " + indexType);
      Words places(threads);
      for (uint32_t t = 0; t < threads; ++t) places[t] = page - 12 + t * 7 % 17;
      MTL::Buffer* out = output<uint8_t>(threads * bytes);
      run(pipeline(std::string("using T = ") + type + "; using Index = " + indexType + R"(;
            kernel void k(const device uchar* in, const device uint* places, device T* out,
                          uint t [[thread_position_in_grid]]) {
              out[t] = *(const device T*)(in + Index(places[t]) + 4);
            })"),
          {nullptr, buffer(places), out}, size(threads), size(threads), bind);
      const Bytes got = read<uint8_t>(out);
      for (uint32_t t = 0; t < threads; ++t)
        for (uint32_t byte = 0, at = places[t] + 4; byte < bytes && at < page; ++byte, ++at)
          ASSERT_EQ(got[t * bytes + byte], uint8_t(at + 1)) << "thread " << t << ", byte " << byte;
    }
}

TEST_F(FarReads, PastABufferThatIsReachedByItsAddress) {
  MTL::Buffer *data = beforeAGuard(), *out = buffer(Words{0});
  bytesOf(data)[0] = 9;
  run(pipeline(R"(struct Table { const volatile device uchar* data; };
        kernel void k(constant Table& table, device uint* out) {
          uint near = table.data[0], far = table.data[60000000];
          out[0] = near ? near : far;
        })"),
      {buffer(std::vector{data->gpuAddress()}), out}, size(1), size(1),
      [&](Encoder* encoder) { encoder->useResource(data, MTL::ResourceUsageRead); });
  EXPECT_EQ(read<uint32_t>(out), Words{9});
}

TEST_F(FarReads, PastABufferOfNearlyTwoGibibytes) {
  constexpr uint64_t length = 2020 * mebibyte;
  if (device->recommendedMaxWorkingSetSize() < 2 * length) GTEST_SKIP() << "the device has too little memory";
  MTL::Buffer* in = device->newBuffer(length, MTL::ResourceStorageModePrivate)->autorelease();
  const uint32_t given[] = {length / 4, (length + farthest) / 4 - 1};
  MTL::Buffer* out = output<uint32_t>(threads);
  run(pipeline(reader("uint", "t % 3 ? t : far - t")), {in, out}, size(threads), size(threads),
      [&](Encoder* encoder) { encoder->setBytes(given, sizeof given, 2); });
  EXPECT_EQ(read<uint32_t>(out), Words(threads));
}

TEST_F(FarReads, AreAllThatTheCpuForgives) {
  if (!defaultIsCpu()) GTEST_SKIP();
  MTL::Buffer* data = beforeAGuard();
  EXPECT_EQ(message(attempt("data[0] = data[PAGE + (64 << 20) - 1];", data)->error()), "");
  for (const char* statement : {"data[0] = data[PAGE + (64 << 20)];", "data[PAGE] = 1;"})
    EXPECT_TRUE(contains(message(attempt(statement, data)->error()), {"kernel 'k' touched memory"})) << statement;
  mprotect(data->contents(), page, PROT_NONE);
  EXPECT_TRUE(contains(message(attempt("(void)data[5];", data)->error()), {"kernel 'k' touched memory"}));
#ifdef __x86_64__
  // The handler copies what lies before a load too, and so has a fault of its own.
  EXPECT_TRUE(contains(message(attempt("(void)data[PAGE];", data)->error()), {"kernel 'k' touched memory"}));
#endif
}

struct LoneFarReads : FarReads {
  void TestBody() override {
    leaveAddressSpace(400 * mebibyte);
    for (int index = 0; index < 100; ++index) ASSERT_NE(output<uint8_t>(mebibyte), nullptr);
    expectScatteredRead(output<uint8_t>(mebibyte));
  }
};

TEST(FarReadsUnderALimit, TakeNoAddressSpace) {
  SKIP_IF_EMULATED(addressSpaceIsUnlimited);
  if (!defaultIsCpu() || isSanitized) GTEST_SKIP();
  EXPECT_IN_NEW_PROCESS(LoneFarReads().TestBody());
}

} // namespace
} // namespace metalloid::test
