// The memory that the split takes, as the fake NVIDIA driver sees it.
#include "../runtime/fake_driver.hpp"
#include "products.hpp"

#include <dlfcn.h>

namespace metalloid::test {
namespace {

// The steps of a split product, and the plain one that is queued behind it.
constexpr int splitLaunches = 5;

class Scratch : public ProductRig {
public:
  void SetUp() override {
    const char* driver = std::getenv("METALLOID_LIBCUDA");
    if (driver) fake = static_cast<FakeGpu*>(dlsym(dlopen(driver, RTLD_NOW), "fakeGpu"));
    if (!fake) GTEST_SKIP() << "it needs the fake driver";
    freeWhatIsKept();
    left = matrix(allocate(rows * inner * sizeof(float)), {rows, inner});
    right = matrix(allocate(inner * columns * sizeof(float)), {inner, columns});
    result = matrix(allocate(rows * columns * sizeof(float)), {rows, columns});
    inUse = fake->bytesAllocated;
  }

  MTL::Buffer* allocate(size_t bytes) {
    return device->newBuffer(bytes, MTL::ResourceStorageModePrivate)->autorelease();
  }

  // From earlier tests. Running out of room does it.
  void freeWhatIsKept() {
    const auto most = NS::TransferPtr(device->newBuffer(device->maxBufferLength(), MTL::ResourceStorageModePrivate));
    EXPECT_EQ(allocate(device->maxBufferLength()), nullptr);
  }

  int launchesOfAProduct() {
    const int before = fake->launches;
    EXPECT_EQ(message(attempt(kernel({rows, columns, inner}), left, right, result)->error()), "");
    return fake->launches - before;
  }

  // These sizes need the most padding.
  static constexpr size_t rows = 385, columns = 2049, inner = 1025;
  FakeGpu* fake = nullptr;
  MPS::Matrix *left = nullptr, *right = nullptr, *result = nullptr;
  uint64_t inUse = 0;
};

TEST_F(Scratch, IsLittleMoreThanTheInputsAndIsReused) {
  EXPECT_EQ(launchesOfAProduct(), splitLaunches);
  const uint64_t scratch = fake->bytesAllocated - inUse;
  EXPECT_GE(scratch, (rows + columns) * inner * sizeof(float));
  EXPECT_LT(scratch, 1.1 * (rows + columns) * inner * sizeof(float));
  EXPECT_EQ(launchesOfAProduct(), splitLaunches);
  EXPECT_EQ(fake->bytesAllocated - inUse, scratch);
}

TEST_F(Scratch, GivesWayToABufferAndThenThePlainKernelRuns) {
  EXPECT_EQ(launchesOfAProduct(), splitLaunches);
  for (int half = 0; half < 2; ++half) EXPECT_NE(allocate((FakeGpu::memorySize - inUse) / 2 - (1 << 20)), nullptr);
  EXPECT_EQ(launchesOfAProduct(), 1);
}

TEST_F(Scratch, TheSwitchTakesNone) {
  setenv("METALLOID_MATMUL", "fast", 1);
  EXPECT_TRUE(contains(message(attempt(kernel({rows, columns, inner}), left, right, result)->error()),
                       {"METALLOID_MATMUL is 'fast'"}));
  setenv("METALLOID_MATMUL", "plain", 1);
  EXPECT_EQ(launchesOfAProduct(), 1);
  EXPECT_EQ(fake->bytesAllocated, inUse);
  unsetenv("METALLOID_MATMUL");
}

} // namespace
} // namespace metalloid::test
