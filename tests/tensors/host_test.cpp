// MTL::Tensor, and how kernels get one.
#include "tensor_rig.hpp"

#include <numeric>

namespace metalloid::test {
namespace {

using Integers = std::vector<NS::Integer>;

MTL::TensorExtents* extents(const Integers& values) {
  return MTL::TensorExtents::alloc()->init(values.size(), values.data())->autorelease();
}

Integers valuesOf(MTL::TensorExtents* list) {
  Integers values;
  for (size_t axis = 0; axis < list->rank(); ++axis) values.push_back(list->extentAtDimensionIndex(axis));
  return values;
}

MTL::TensorDescriptor* described(MTL::TensorDataType type, const Integers& sizes, const Integers& strides = {}) {
  auto* descriptor = MTL::TensorDescriptor::alloc()->init()->autorelease();
  descriptor->setDataType(type);
  descriptor->setDimensions(extents(sizes));
  if (!strides.empty()) descriptor->setStrides(extents(strides));
  return descriptor;
}

class HostTensors : public TensorRig {
public:
  MTL::Tensor* over(MTL::Buffer* elements, MTL::TensorDataType type, const Matrix& shape) {
    return elements->newTensor(described(type, {shape.columns, shape.rows}, {1, shape.stride}), 0, nullptr)
        ->autorelease();
  }

  // It holds 0, 1, 2 and so on.
  MTL::Tensor* counting(const Integers& sizes, const Integers& strides) {
    MTL::Tensor* tensor = device->newTensor(described(MTL::TensorDataTypeInt32, sizes), nullptr)->autorelease();
    Numbers values(sizes.back() * strides.back());
    std::iota(values.begin(), values.end(), 0);
    tensor->replaceSliceOrigin(extents(Integers(sizes.size())), extents(sizes), values.data(), extents(strides));
    return tensor;
  }
};

TEST_F(HostTensors, SlicesGoInAndOut) {
  MTL::Tensor* tensor = counting({4, 3, 2}, {1, 4, 12});
  EXPECT_EQ(valuesOf(tensor->dimensions()), (Integers{4, 3, 2}));
  EXPECT_EQ(tensor->dimensions()->extentAtDimensionIndex(3), -1);
  EXPECT_TRUE(!tensor->buffer() && !tensor->strides() && tensor->storageMode() == MTL::StorageModeShared);
  const Numbers patch{-1, 0, -2};
  tensor->replaceSliceOrigin(extents({1, 2, 1}), extents({2, 1, 1}), patch.data(), extents({2, 4, 4}));
  Numbers got(12, 99);
  tensor->getBytes(got.data(), extents({1, 3, 6}), extents({1, 1, 0}), extents({2, 2, 2}));
  EXPECT_EQ(got, (Numbers{5, 6, 99, 9, 10, 99, 17, 18, 99, -1, -2, 99}));

  testing::internal::CaptureStderr();
  tensor->getBytes(got.data(), extents({1, 3, 6}), extents({3, 0, 0}), extents({2, 1, 1}));
  EXPECT_TRUE(
      contains(testing::internal::GetCapturedStderr(), {"[2, 1, 1] from [3, 0, 0] is not inside", "[4, 3, 2]"}));
  EXPECT_EQ(got[0], 5);
}

TEST_F(HostTensors, ABlitReshapesThroughAPrivateTensor) {
  auto* descriptor = described(MTL::TensorDataTypeInt32, {6});
  descriptor->setStorageMode(MTL::StorageModePrivate);
  EXPECT_GE(device->tensorSizeAndAlign(descriptor).size, 24U);
  MTL::Tensor* line = device->newTensor(descriptor, nullptr)->autorelease();
  MTL::Buffer* out = buffer(Numbers(8, 99));
  MTL::Tensor* target = out->newTensor(described(MTL::TensorDataTypeInt32, {3, 2}, {1, 4}), 4, nullptr)->autorelease();
  EXPECT_TRUE(target->buffer() == out && target->bufferOffset() == 4);
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::BlitCommandEncoder* encoder = commands->blitCommandEncoder();
  encoder->copyFromTensor(counting({4, 3}, {1, 4}), extents({1, 0}), extents({2, 3}), line, extents({0}), extents({6}));
  encoder->copyFromTensor(line, extents({0}), extents({6}), target, extents({0, 0}), extents({3, 2}));
  encoder->endEncoding();
  finish(commands);
  EXPECT_EQ(read<int>(out), (Numbers{99, 1, 2, 5, 99, 6, 9, 10}));
}

TEST_F(HostTensors, ABadDescriptorIsAnErrorWithItsCause) {
  constexpr auto half = MTL::TensorDataTypeFloat16;
  const std::tuple<MTL::TensorDescriptor*, int, std::string> cases[] = {
      {described(half, {4, -1}), -1, "the size -1"},
      {described(half, {1L << 40, 1L << 40}), -1, "spans more than"},
      {described(MTL::TensorDataTypeNone, {4}), -1, "not a data type"},
      {described(half, {4}, {1}), -1, "only a tensor over a buffer"},
      {described(half, {4}), 0, "no strides"},
      {described(half, {4}, {2}), 0, "the first stride is 2"},
      {described(half, {4, 2}, {1}), 0, "1 strides for 2 dimensions"},
      {described(half, {4, 2}, {1, 3}), 0, "must be at least 4"},
      {described(half, {4}, {1}), 1, "not a multiple"},
      {described(half, {4, 2}, {1, 28}), 2, "64 bytes at offset 2 pass the end"}};
  for (const auto& [descriptor, offset, cause] : cases) {
    NS::Error* error = nullptr;
    EXPECT_FALSE(offset < 0 ? device->newTensor(descriptor, &error)
                            : output<char>(64)->newTensor(descriptor, offset, &error));
    EXPECT_TRUE(contains(message(error), {cause}));
    EXPECT_TRUE(error->domain()->isEqual(MTL::TensorDomain) && error->code() == MTL::TensorErrorInvalidDescriptor);
  }
}

TEST_F(HostTensors, ReachAKernelDirectlyAndInAnArgumentBuffer) {
  auto* state = pipeline(tensorPrelude + R"(
    struct Factors { tensor<device half, Extents> a; tensor<constant char, extents<int, 20, dynamic_extent>> b; };
    kernel void k(constant Factors& factors, tensor<device float, Extents> c, uint2 tile [[threadgroup_position_in_grid]]) {
      tensor<device float, Extents, tensor_handle, tensor_offset> part = c.slice(0, 32 * tile.y);
      matmul2d<matmul2d_descriptor(32, 32), execution_simdgroups<4>>().run(factors.a.slice(0, 32 * tile.y), factors.b, part);
    })");
  const Matrix a(40, 18), b(18, 20, "char", 2), want = product(a, b);
  MTL::Tensor* left = over(bufferOf("half", a.values), MTL::TensorDataTypeFloat16, a);
  MTL::Tensor* right = over(bufferOf("char", b.values), MTL::TensorDataTypeInt8, b);
  MTL::Buffer* out = bufferOf("float", Matrix(40, 20).values);
  run(state, {buffer(std::vector{left->gpuResourceID(), right->gpuResourceID()})}, size(128, 2), size(128),
      [&](auto* encoder) {
        encoder->useResource(left, MTL::ResourceUsageRead);
        encoder->useResource(right, MTL::ResourceUsageRead);
        Metalloid::setTensor(encoder, over(out, MTL::TensorDataTypeFloat32, want), 1);
      });
  EXPECT_TRUE(holds(out, "float", want.values));
}

TEST_F(HostTensors, ABindingTakesOnlyATensorOfItsType) {
  auto* state = pipeline(tensorPrelude + R"(
    using Rows = tensor<device int, extents<int, 4, dynamic_extent>>;
    constant Rows t [[buffer(0)]];
    int rowsOf(Rows copy) { return copy.get_extent(1); }
    kernel void k() { t[1, 1] = rowsOf(t); })");
  const auto outcome = [&](const Encode& bind) {
    return message(submit([&](auto* encoder) {
                     encoder->setComputePipelineState(state);
                     bind(encoder);
                     encoder->dispatchThreads(size(1), size(1));
                   })->error());
  };
  const auto bound = [&](MTL::Tensor* tensor) {
    return outcome([&](auto* encoder) { Metalloid::setTensor(encoder, tensor, 0); });
  };
  EXPECT_TRUE(contains(outcome([&](auto* encoder) { encoder->setBuffer(output<int>(99), 0, 0); }), {"needs a tensor"}));
  EXPECT_TRUE(contains(bound(counting({5, 3}, {1, 5})), {"'t' at index 0 is a", "[5, 3]"}));
  MTL::Tensor* right = counting({4, 3}, {1, 4});
  EXPECT_EQ(bound(right), "");
  int got = 0;
  right->getBytes(&got, extents({1, 1}), extents({1, 1}), extents({1, 1}));
  EXPECT_EQ(got, 3);
}

TEST_F(HostTensors, ReflectionDescribesThem) {
  MTL::Library* code = library(tensorPrelude + R"(
    struct Weights { int n; tensor<const device int4b_format, dextents<long, 1>> w; };
    kernel void k(tensor<device bfloat, extents<ushort, 8, dynamic_extent>> t [[buffer(3)]], constant Weights& w) {})");
  MTL::ComputePipelineReflection* reflection = nullptr;
  device
      ->newComputePipelineState(code->newFunction(string("k"))->autorelease(), MTL::PipelineOptionBindingInfo,
                                &reflection, nullptr)
      ->autorelease();
  const auto* binding = reflection->bindings()->object<MTL::TensorBinding>(0);
  EXPECT_TRUE(binding->type() == MTL::BindingTypeTensor && binding->index() == 3);
  EXPECT_TRUE(binding->tensorDataType() == MTL::TensorDataTypeBFloat16 && binding->indexType() == MTL::DataTypeUShort);
  EXPECT_EQ(binding->access(), MTL::BindingAccessReadWrite);
  EXPECT_EQ(valuesOf(binding->dimensions()), (Integers{8, -1}));
  MTL::TensorReferenceType* member = reflection->bindings()
                                         ->object<MTL::BufferBinding>(1)
                                         ->bufferStructType()
                                         ->memberByName(string("w"))
                                         ->tensorReferenceType();
  EXPECT_TRUE(member->tensorDataType() == MTL::TensorDataTypeInt4 && member->access() == MTL::BindingAccessReadOnly);
}

} // namespace
} // namespace metalloid::test
