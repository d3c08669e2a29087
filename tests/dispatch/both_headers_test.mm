// In Objective-C++, the C++ classes take the handles that ARC manages.
#include "rig.hpp"
#include "waiting.hpp"

#include <fstream>

namespace metalloid::test {
namespace {

using DispatchWithMetal = Rig;

TEST_F(DispatchWithMetal, ALibraryLoadsFromSeveralRegions) {
  std::ifstream file(LIBRARY_FILE, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  dispatch_data_t data = dispatch_data_create_concat(dispatch_data_create(bytes.data(), 100, nil, [] {}),
                                                     dispatch_data_create(&bytes[100], bytes.size() - 100, nil, nil));
  NS::Error* error = nullptr;
  const auto loaded = NS::TransferPtr(device->newLibrary(data, &error));
  ASSERT_TRUE(loaded) << message(error);
  EXPECT_EQ(loaded->functionNames()->count(), 1);
}

TEST_F(DispatchWithMetal, EveryCallOfALoopMayWaitForAKernel) {
  MTL::ComputePipelineState* count = pipeline(prelude + R"(
    kernel void k(device atomic_uint* total) { atomic_fetch_add_explicit(total, 1, memory_order_relaxed); })");
  std::vector<MTL::Buffer*> totals(16);
  for (MTL::Buffer*& total : totals) total = buffer(std::vector<uint32_t>{0});
  dispatch_apply(4, DISPATCH_APPLY_AUTO, ^(size_t row) {
    dispatch_apply(4, DISPATCH_APPLY_AUTO, ^(size_t column) {
      run(count, {totals[row * 4 + column]}, size(1 << 16), size(64));
    });
  });
  for (MTL::Buffer* total : totals) EXPECT_EQ(read<uint32_t>(total).front(), 1 << 16);
}

} // namespace
} // namespace metalloid::test
