#include "products.hpp"

#include <dlfcn.h>
#include <sys/mman.h>

#include <cmath>
#include <numeric>

namespace metalloid::test {
namespace {

using Floats = std::vector<float>;
constexpr auto float32 = MPS::DataTypeFloat32;

class Api : public ProductRig {
public:
  // 1, 2, 3 and so on.
  MPS::Matrix* counting(const Layout& layout) {
    Floats values(layout.indexOf(layout.matrices, 0, 0));
    std::iota(values.begin(), values.end(), 1);
    return matrix(buffer(values), layout);
  }

  MPS::Matrix* described(size_t length, const MPS::MatrixDescriptor* descriptor, size_t offset = 0) {
    return MPS::Matrix::alloc()->init(output<char>(length), offset, descriptor)->autorelease();
  }

  MPS::Vector* vector(const Floats& values, size_t length) {
    const auto* descriptor =
        MPS::VectorDescriptor::vectorDescriptor(length, values.size() / length, 4 * length, float32);
    return MPS::Vector::alloc()->init(buffer(values), descriptor)->autorelease();
  }

  // Also checks that the result is untouched.
  std::string refusal(MPS::MatrixMultiplication* kernel, MPS::Matrix* left, MPS::Matrix* right, MPS::Matrix* result) {
    const std::vector<char> before = read<char>(result->data());
    MTL::CommandBuffer* commands = attempt(kernel, left, right, result);
    EXPECT_EQ(commands->status(), MTL::CommandBufferStatusError);
    EXPECT_TRUE(same(read<char>(result->data()), before));
    return message(commands->error());
  }
};

TEST(ApiDeathTest, SmallProductsLoadNoLibrary) {
  struct Small : ProductRig {
    void TestBody() override {
      const bool isRight = multiply({1, 1, 2}, {1, 2}, {3, 4}) == Floats{11};
      std::_Exit(isRight && !dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD) ? 0 : 1);
    }
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(Small().TestBody(), testing::ExitedWithCode(0), "");
}

TEST_F(Api, ObjectsRememberWhatTheyWereGiven) {
  auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(2, 3, 16, float32);
  EXPECT_EQ(descriptor->matrixBytes(), 32U);
  auto* made = MPS::Matrix::alloc()->init(device, descriptor)->autorelease();
  auto* copy = descriptor->copy()->autorelease();
  descriptor->setRows(9);
  EXPECT_EQ(copy->rows(), 2U);
  EXPECT_EQ(std::tuple(made->rows(), made->columns(), made->matrices(), made->rowBytes()), std::tuple(2U, 3U, 1U, 16U));
  EXPECT_EQ(made->device(), device);
  EXPECT_TRUE(same(read<float>(made->data()), Floats(8)));
  EXPECT_EQ(MPS::MatrixDescriptor::rowBytesForColumns(9, MPS::DataTypeBFloat16), 32U);

  auto* product = kernel({1, 1, 1});
  product->setBatchStart(4);
  product->setLabel(string("first"));
  auto* second = product->copy()->autorelease();
  product->setBatchStart(5);
  EXPECT_EQ(second->batchStart(), 4U);
  EXPECT_STREQ(second->label()->utf8String(), "first");
  EXPECT_EQ(second->device(), device);
}

TEST_F(Api, NullGivesNull) {
  EXPECT_FALSE(MPS::SupportsMTLDevice(nullptr));
  EXPECT_EQ(MPS::Matrix::alloc()->init(output<float>(1), nullptr), nullptr);
  EXPECT_EQ(MPS::MatrixMultiplication::alloc()->init(nullptr, 1, 1, 1), nullptr);
  EXPECT_EQ(MPS::Matrix::alloc()->init(device, MPS::MatrixDescriptor::matrixDescriptor(1L << 40, 1, 1L << 40, float32)),
            nullptr);
  EXPECT_TRUE(
      contains(refusal(kernel({1, 1, 1}), nullptr, counting({1, 1}), counting({1, 1})), {"left matrix is null"}));
  EXPECT_TRUE(contains(refusal(nullptr, counting({1, 1}), counting({1, 1}), counting({1, 1})), {"kernel is null"}));
}

TEST_F(Api, XIsTheRowOfTheStoredMatrix) {
  auto* product = kernel({1, 1, 2, true, false});
  product->setLeftMatrixOrigin({1, 2, 0});
  product->setRightMatrixOrigin({0, 1, 0});
  product->setResultMatrixOrigin({1, 0, 0});
  MPS::Matrix* result = counting({2, 2});
  attempt(product, counting({3, 3}), counting({2, 2}), result);
  EXPECT_TRUE(same(read<float>(result->data()), {1, 2, 6 * 2 + 9 * 4, 4}));
}

TEST_F(Api, ABatchMayShareOneInput) {
  auto* shared =
      MPS::Matrix::alloc()->init(buffer(Floats{10}), MPS::MatrixDescriptor::matrixDescriptor(1, 1, 4, 4, 0, float32));
  auto* product = kernel({1, 1, 1});
  product->setBatchStart(1);
  MPS::Matrix* result = counting({1, 1, 4});
  attempt(product, counting({1, 1, 4}), shared->autorelease(), result);
  EXPECT_TRUE(same(read<float>(result->data()), {1, 20, 30, 40}));
}

TEST_F(Api, BlocksOfOneMatrixUpdateEachOther) {
  MPS::Matrix* whole = counting({3, 3});
  auto* product = kernel({2, 2, 1, false, false, -1, 1});
  product->setLeftMatrixOrigin({1, 0, 0});
  product->setRightMatrixOrigin({0, 1, 0});
  product->setResultMatrixOrigin({1, 1, 0});
  attempt(product, whole, whole, whole);
  EXPECT_TRUE(same(read<float>(whole->data()), {1, 2, 3, 4, -3, -6, 7, -6, -12}));
  product->setResultMatrixOrigin({1, 0, 0});
  EXPECT_TRUE(contains(refusal(product, whole, whole, whole), {"overlaps the left matrix"}));
  product->setLeftMatrixOrigin({0, 2, 0});
  product->setResultMatrixOrigin({1, 1, 0});
  EXPECT_TRUE(contains(refusal(product, whole, whole, whole), {"overlaps the left matrix"}));
}

TEST_F(Api, AlphaOfZeroIgnoresTheInputs) {
  MPS::Matrix* result = counting({1, 2});
  attempt(kernel({1, 2, 1, false, false, 0, 3}), matrix({NAN}, 1, 1), counting({1, 2}), result);
  EXPECT_TRUE(same(read<float>(result->data()), {3, 6}));
}

TEST_F(Api, MatrixTimesVector) {
  MPS::Vector *plain = vector({0, 0}, 2), *batched = vector({1, 1, 1, 1, 1, 1}, 3);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MPS::MatrixVectorMultiplication::alloc()
      ->init(device, 2, 3)
      ->autorelease()
      ->encodeToCommandBuffer(commands, counting({2, 3}), vector({1, 10, 100}, 3), plain);
  auto* transposed = MPS::MatrixVectorMultiplication::alloc()->init(device, true, 2, 2, 2, -1)->autorelease();
  transposed->setPrimarySourceMatrixOrigin({0, 1, 0});
  transposed->setSecondarySourceMatrixOrigin({1, 0, 0});
  transposed->setResultMatrixOrigin({1, 0, 0});
  transposed->encodeToCommandBuffer(commands, counting({2, 3, 2}), vector({NAN, 1, 10, NAN, 1, 0}, 3), batched);
  finish(commands);
  EXPECT_TRUE(same(read<float>(plain->data()), {321, 654}));
  EXPECT_TRUE(same(read<float>(batched->data()), {1, 103, 125, 1, 15, 17}));

  commands = queue->commandBuffer();
  transposed->encodeToCommandBuffer(commands, counting({2, 3}), vector({1, 2}, 2), vector({1, 2, 3}, 3));
  commands->commit();
  commands->waitUntilCompleted();
  EXPECT_TRUE(contains(message(commands->error()), {"input vector (length 2)", "too small"}));
}

TEST_F(Api, AReadOnlyResultIsAFaultOnTheCpu) {
  if (!device->hasUnifiedMemory()) GTEST_SKIP();
  // The larger one is for OpenBLAS.
  for (const size_t side : {32, 1024}) {
    const size_t bytes = side * side * sizeof(float);
    void* memory = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPS::Matrix* input = counting({side, side});
    MPS::Matrix* result =
        matrix(device->newBuffer(memory, bytes, MTL::ResourceStorageModeShared, munmap)->autorelease(), {side, side});
    EXPECT_TRUE(contains(message(attempt(kernel({side, side, side}), input, input, result)->error()),
                         {"a matrix product touched memory"}));
  }
}

TEST_F(Api, ADescriptorMayBeChangedToAWiderType) {
  auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(1, 1, 2, MPS::DataTypeFloat16);
  descriptor->setDataType(float32);
  descriptor->setRowBytes(4);
  MPS::Matrix* result = described(4, descriptor);
  MPS::Matrix* three = matrix(buffer(std::vector{3.0F}), {1, 1});
  EXPECT_EQ(message(attempt(kernel({1, 1, 1}), three, three, result)->error()), "");
  EXPECT_EQ(read<float>(result->data())[0], 9);
}

TEST_F(Api, MismatchesAreErrorsThatGiveTheSizes) {
  MPS::Matrix *left = counting({2, 4}), *right = counting({4, 3}), *result = counting({2, 3});
  auto* product = kernel({2, 3, 4});
  using Descriptor = MPS::MatrixDescriptor;
  const auto withLeft = [&](MPS::Matrix* wrong) { return refusal(product, wrong, right, result); };
  EXPECT_TRUE(contains(withLeft(counting({4, 2})), {"left matrix (4 x 2", "too small for 2 x 4"}));
  EXPECT_TRUE(
      contains(withLeft(described(31, Descriptor::matrixDescriptor(2, 4, 16, float32))), {"needs 32", "has 31"}));
  EXPECT_TRUE(contains(withLeft(described(32, Descriptor::matrixDescriptor(2, 4, 16, float32), 4)), {"needs 36"}));
  EXPECT_TRUE(contains(withLeft(described(64, Descriptor::matrixDescriptor(5, 4, 1L << 62, float32))), {"has 64"}));
  EXPECT_TRUE(
      contains(withLeft(described(64, Descriptor::matrixDescriptor(2, 4, 12, float32))), {"rowBytes 12", "16 bytes"}));
  EXPECT_TRUE(contains(withLeft(described(64, Descriptor::matrixDescriptor(2, 4, 18, float32))), {"not a multiple"}));
  EXPECT_TRUE(contains(withLeft(described(64, Descriptor::matrixDescriptor(2, 4, 32, MPS::DataTypeFloat64))),
                       {"left matrix is double", "right matrix is float"}));
  EXPECT_TRUE(
      contains(withLeft(described(64, Descriptor::matrixDescriptor(2, 4, 16, MPS::DataTypeInvalid))), {"data type"}));
  EXPECT_TRUE(contains(refusal(product, left, right, counting({2, 3, 5})), {"holds 1", "batch of 5"}));
  EXPECT_TRUE(contains(refusal(product, counting({2, 4, 2}), counting({4, 3, 2}),
                               described(64, Descriptor::matrixDescriptor(2, 3, 2, 12, 8, float32))),
                       {"overlaps itself"}));

  product->setRightMatrixOrigin({UINT64_MAX, 0, 0});
  EXPECT_TRUE(contains(refusal(product, left, right, result), {"right matrix", "from row 18446744073709551615"}));
  product->setRightMatrixOrigin({0, 0, 1});
  EXPECT_TRUE(contains(refusal(product, left, right, result), {"z = 1"}));
}

TEST_F(Api, AnOpenEncoderIsAnError) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  kernel({1, 1, 1})->encodeToCommandBuffer(commands, counting({1, 1}), counting({1, 1}), counting({1, 1}));
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  EXPECT_TRUE(contains(message(commands->error()), {"encodeToCommandBuffer", "has not ended"}));
}

} // namespace
} // namespace metalloid::test
