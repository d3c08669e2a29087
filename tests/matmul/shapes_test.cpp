// Every way through the engines: small and edge tiles, thin shapes, the libraries and the split.
#include "products.hpp"

namespace metalloid::test {
namespace {

using Shapes = ProductRig;

TEST_F(Shapes, RandomOnesInEveryType) {
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the same cases on every run
  const auto side = [&] { return 1 + random() % std::array{4, 20, 70, 300}[random() % 4]; };
  for (int round = 0; round < 400; ++round)
    ASSERT_TRUE(
        isExact({side(), side(), side(), bool(random() % 2), bool(random() % 2), std::array{1., -1., 2.}[random() % 3],
                 std::array{0., 1., -2.}[random() % 3], random() % 4 ? 1U : 3U, random() % 4, random() % 5,
                 elementTypes[round % elementTypes.size()]}));
}

TEST_F(Shapes, SeveralBlocksInEveryType) {
  for (const ElementType& type : elementTypes)
    for (const bool transposed : {false, true})
      EXPECT_TRUE(isExact({1031, 771, transposed ? 600U : 40U, transposed, transposed, -1, 1, 1, 1, 0, type}));
}

TEST_F(Shapes, TallAndWide) {
  for (const size_t narrow : {1, 4, 7, 13, 16})
    for (const size_t inner : {4, 36}) {
      EXPECT_TRUE(isExact({16411, narrow, inner}));
      EXPECT_TRUE(isExact({16411, narrow, inner, false, true, 2, -1, inner == 4 ? 2U : 1U, 4}));
      EXPECT_TRUE(isExact({narrow, 16411, inner, false, inner == 4, -1, 1}));
    }
  EXPECT_TRUE(isExact({16384, 16, 512}));
  EXPECT_TRUE(isExact({16411, 3, 37, true}));
  EXPECT_TRUE(isExact({16411, 16, 36, false, false, 1, 0, 1, 0, 1}));
}

TEST_F(Shapes, Deep) {
  for (const bool transposed : {false, true}) EXPECT_TRUE(isExact({5, 19, 70001, transposed, !transposed, 2, 1}));
}

TEST_F(Shapes, LargeFloats) {
  EXPECT_TRUE(isExact({1024, 1024, 1024}));
  EXPECT_TRUE(isExact({1027, 1153, 1061, true, true, 2, -1, 1, 3, 1}));
  EXPECT_TRUE(isExact({385, 2051, 1025, false, true, -1, 0, 2, 1}));
  // These are cut into wider tiles, and more of them than a GPU runs at once.
  if (Metalloid::kind(device) == Metalloid::DeviceKind::CPU) return;
  EXPECT_TRUE(isExact({1400, 1500, 1100, true, false, 1, 1}));
  EXPECT_TRUE(isExact({2810, 2290, 1030}));
}

TEST_F(Shapes, LargeDoubles) {
  EXPECT_TRUE(isExact({1025, 1024, 1027, false, true, 2, 1, 1, 1, 0, command::doubleType}));
}

TEST_F(Shapes, LongBatch) { EXPECT_TRUE(isExact({3, 2, 2, false, false, 1, 1, 70000})); }

TEST_F(Shapes, Empty) {
  EXPECT_TRUE(isExact({0, 5, 5}));
  EXPECT_TRUE(isExact({5, 0, 5}));
  for (const ElementType& type : elementTypes)
    for (const double beta : {0, -2}) EXPECT_TRUE(isExact({37, 41, 0, false, false, 1, beta, 1, 1, 0, type}));
}

// The rows lie far apart in a buffer that is otherwise never touched.
TEST_F(Shapes, StridesPast32Bits) {
  constexpr size_t side = 80, stride = (size_t(1) << 31) / (side - 8), rowBytes = side * sizeof(_Float16);
  const ElementType& half = elementTypes[1];
  MTL::Buffer* far = device->newBuffer(side * stride * half.size(), MTL::ResourceStorageModePrivate)->autorelease();
  if (!far) GTEST_SKIP() << "the device has too little memory";
  HostMatrix values(half, side * side), doubling(half, side * side);
  for (size_t i = 0; i < side * side; ++i) values.set(i, double(i % 1009));
  for (size_t i = 0; i < side; ++i) doubling.set(i * side + i, 2);
  MTL::Buffer* near = buffer(values.bytes().data(), side * rowBytes);
  const auto block = [&](size_t column) {
    const auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(side, side, stride * half.size(), half.dataType);
    return MPS::Matrix::alloc()->init(far, column * half.size(), descriptor)->autorelease();
  };
  MPS::Matrix* twice = matrix(buffer(doubling.bytes().data(), side * rowBytes), {side, side}, half);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MPS::MatrixMultiplication* product = kernel({side, side, side});
  product->encodeToCommandBuffer(commands, matrix(near, {side, side}, half), twice, block(0));
  product->encodeToCommandBuffer(commands, twice, block(0), block(side));
  product->encodeToCommandBuffer(commands, block(side), twice, matrix(near, {side, side}, half));
  finish(commands);
  const std::vector<_Float16> got = read<_Float16>(near);
  for (size_t i = 0; i < got.size(); ++i) ASSERT_EQ(float(got[i]), 8 * values[i]) << i;
}

TEST_F(Shapes, MoreThan2To31Elements) {
  constexpr size_t rows = 66000, columns = 33000;
  if (device->recommendedMaxWorkingSetSize() < 3 * rows * columns * sizeof(float)) GTEST_SKIP() << "too little memory";
  const auto scatter = [](size_t count) {
    const std::vector<int> integers = randomValues(count, -9, 9, count);
    return std::vector<float>(integers.begin(), integers.end());
  };
  const std::vector<float> a = scatter(rows), b = scatter(columns);
  MTL::Buffer* whole =
      device->newBuffer(rows * columns * sizeof(float), MTL::ResourceStorageModePrivate)->autorelease();
  MTL::Buffer* sums = output<float>(rows);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MPS::Matrix* outer = matrix(whole, {rows, columns});
  kernel({rows, columns, 1})->encodeToCommandBuffer(commands, matrix(a, rows, 1), matrix(b, 1, columns), outer);
  kernel({rows, 1, columns})->encodeToCommandBuffer(commands, outer, matrix(b, columns, 1), matrix(sums, {rows, 1}));
  finish(commands);
  float square = 0;
  for (const float value : b) square += value * value;
  std::vector<float> wanted = a;
  for (float& value : wanted) value *= square;
  EXPECT_TRUE(same(read<float>(sums), wanted));
}

} // namespace
} // namespace metalloid::test
