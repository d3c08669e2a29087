// What devices, descriptors and failed command buffers say of themselves.
#include "descriptor_rig.hpp"

#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

namespace metalloid::test {
namespace {

#if !METALCPP_SUPPORTS_VERSION(354, 99, 0) || METALCPP_SUPPORTS_VERSION(METALCPP_VERSION_MAJOR, 999, 0)
#error "versions do not compare by their first part that differs"
#endif

using Descriptions = DescriptorRig;

TEST_F(Descriptions, OfTheDevice) {
  EXPECT_TRUE(device->supportsFeatureSet(MTL::FeatureSet_macOS_GPUFamily2_v1));
  EXPECT_FALSE(device->supportsFeatureSet(MTL::FeatureSet_iOS_GPUFamily1_v1));
  EXPECT_TRUE(device->supportsFunctionPointers() && device->supportsDynamicLibraries());
  EXPECT_GE(device->maximumConcurrentCompilationTaskCount(), 1U);
  MTL::SharedEvent* event = device->newSharedEvent()->autorelease();
  device->newSharedEvent(event->newSharedEventHandle()->autorelease())->autorelease()->setSignaledValue(3);
  EXPECT_EQ(event->signaledValue(), 3U);
}

TEST_F(Descriptions, OfAPipelineAreCopiedAndReset) {
  MTL::ComputePipelineDescriptor* descriptor = describe(library(addOne));
  descriptor->buffers()->object(30)->setMutability(MTL::MutabilityImmutable);
  descriptor->setRequiredThreadsPerThreadgroup(size(2));
  const MTL::ComputePipelineDescriptor* other = descriptor->copy()->autorelease();
  descriptor->reset();
  EXPECT_EQ(descriptor->buffers()->object(30)->mutability(), MTL::MutabilityDefault);
  EXPECT_EQ(other->buffers()->object(30)->mutability(), MTL::MutabilityImmutable);
  MTL::ComputePipelineState* state = build(other);
  EXPECT_EQ(apply(state, {1, 2}), (Words{2, 3}));
  NS::Error* error = nullptr;
  EXPECT_FALSE(Metalloid::precompile(state, size(3), &error));
  EXPECT_EQ(message(error), "the threadgroup is 3 x 1 x 1, and the pipeline requires 2 x 1 x 1");
}

TEST_F(Descriptions, OfAPipelineMustAgreeWithTheSizeThatItsKernelRequires) {
  MTL::ComputePipelineDescriptor* descriptor = describe(library(R"(
    template <int N> [[kernel, required_threads_per_threadgroup(N * 2, (1), 1)]]
    void f(device uint* x, uint i [[thread_position_in_grid]]) { ++x[i]; }
    template [[host_name("k")]] [[kernel]] decltype(f<2>) f<2>;)"));
  MTL::ComputePipelineState* state = build(descriptor);
  EXPECT_EQ(state->requiredThreadsPerThreadgroup().width, 4U);
  testing::internal::CaptureStderr();
  for (int round = 0; round < 2; ++round) EXPECT_EQ(apply(state, {1, 2}), (Words{2, 3}));
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "Metalloid: kernel 'k': the threadgroup is 2 x 1 x 1, and the pipeline requires 4 x 1 x 1\n");

  NS::Error* error = nullptr;
  const Metalloid::CheckMode mode = Metalloid::checkMode();
  Metalloid::setCheckMode(Metalloid::CheckMode::Strict);
  EXPECT_FALSE(Metalloid::precompile(state, size(2), &error));
  Metalloid::setCheckMode(mode);

  descriptor->setRequiredThreadsPerThreadgroup({2, 2, 1});
  EXPECT_FALSE(device->newComputePipelineState(descriptor, MTL::PipelineOptionNone, nullptr, &error));
  EXPECT_EQ(message(error), "kernel 'k' requires threadgroups of 4 x 1 x 1, and the descriptor of 2 x 2 x 1");
}

TEST_F(Descriptions, OfACompileGiveASizeToKernelsThatRequireNone) {
  MTL::CompileOptions* options = safeMath();
  options->setRequiredThreadsPerThreadgroup({8, 4, 1});
  MTL::Library* code =
      library("kernel void k() {} [[required_threads_per_threadgroup(64)]] kernel void own() {}", options);
  EXPECT_EQ(pipeline(code)->requiredThreadsPerThreadgroup().height, 4U);
  EXPECT_EQ(pipeline(code, "own")->requiredThreadsPerThreadgroup().height, 1U);
}

TEST_F(Descriptions, OfPackedTypesMatchAKernels) {
  const MTL::PackedFloat4x3 matrix({1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12});
  MTL::Buffer* box = buffer(std::vector{MTL::AxisAlignedBoundingBox()});
  run(pipeline(prelude + R"(kernel void k(constant packed_float3* points, device packed_float3* box) {
        for (int i = 0; i < 4; ++i) { box[0] = min(box[0], points[i]); box[1] = max(box[1], points[i]); } })"),
      {buffer(&matrix, sizeof matrix), box}, size(1), size(1));
  const MTL::AxisAlignedBoundingBox found = read<MTL::AxisAlignedBoundingBox>(box)[0];
  EXPECT_EQ(found.min.y, 2);
  EXPECT_EQ(found.max[2], 12);
}

TEST_F(Descriptions, TemporaryMatricesCarryAProductToTheNext) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  auto* shape = MPS::MatrixDescriptor::matrixDescriptorWithDimensions(2, 2, 8, MPS::DataTypeFloat32);
  auto* input = MPS::Matrix::alloc()->init(buffer(std::vector<float>{1, 2, 3, 4}), shape)->autorelease();
  auto* result = MPS::Matrix::alloc()->init(device, shape)->autorelease();
  auto* square = MPS::TemporaryMatrix::temporaryMatrix(commands, shape);
  auto* product = MPS::MatrixMultiplication::alloc()->init(device, 2, 2, 2)->autorelease();
  product->encodeToCommandBuffer(commands, input, input, square);
  product->encodeToCommandBuffer(commands, square, input, result);
  result->synchronizeOnCommandBuffer(commands);
  finish(commands);
  EXPECT_EQ(read<float>(result->data()), (std::vector<float>{37, 54, 81, 118}));
  EXPECT_GE(square->resourceSize(), 16U);
}

TEST_F(Descriptions, SixteenBitInputsMayHaveAFloatResult) {
  const auto matrix = [&](MTL::Buffer* data, size_t rows, size_t columns, size_t rowBytes, size_t matrixBytes,
                          MPS::DataType type) {
    auto* shape = MPS::MatrixDescriptor::matrixDescriptor(rows, columns, 2, rowBytes, matrixBytes, type);
    return MPS::Matrix::alloc()->init(data, shape)->autorelease();
  };
  // The halves 2048, 1, 2 and 3, and the bfloats 1 and 2. No half holds the first result.
  constexpr uint16_t h2048 = 0x6800, h1 = 0x3C00, h2 = 0x4000, h3 = 0x4200, b1 = 0x3F80, b2 = 0x4000, padding = 0xFFFF;
  MTL::Buffer* halves = buffer(std::vector{padding, h2048, h1, padding, h2, h3, padding, h1, h1, padding, h3, h3});
  MTL::Buffer* result = buffer(std::vector<float>{-1, -1, -1, -1});
  auto* product = MPS::MatrixMultiplication::alloc()->init(device, true, false, 2, 1, 2, 1, 1)->autorelease();
  product->setLeftMatrixOrigin({0, 1, 0});
  MTL::CommandBuffer* commands = queue->commandBuffer();
  product->encodeToCommandBuffer(commands, matrix(halves, 2, 3, 6, 12, MPS::DataTypeFloat16),
                                 matrix(buffer(std::vector{b1, b2}), 2, 1, 2, 0, MPS::DataTypeBFloat16),
                                 matrix(result, 2, 1, 4, 8, MPS::DataTypeFloat32));
  finish(commands);
  EXPECT_EQ(read<float>(result), (std::vector<float>{2051, 6, 6, 6}));
}

struct FailedCommands : DescriptorRig {
  // Three encoders, each with a label and a signpost, of which the second does something more.
  MTL::CommandBuffer* runAround(const Encode& middle) {
    auto* descriptor = fresh<MTL::CommandBufferDescriptor>();
    descriptor->setErrorOptions(MTL::CommandBufferErrorOptionEncoderExecutionStatus);
    MTL::CommandBuffer* commands = queue->commandBuffer(descriptor);
    for (const std::string name : {"first", "second", "third"}) {
      Encoder* encoder = commands->computeCommandEncoder();
      encoder->setLabel(string(name));
      encoder->insertDebugSignpost(string("in " + name));
      encoder->setComputePipelineState(pipeline(addOne));
      encoder->setBuffer(buffer(Words{0}), 0, 0);
      if (name == "second") middle(encoder);
      encoder->dispatchThreads(size(1), size(1));
      encoder->endEncoding();
    }
    commands->commit();
    commands->waitUntilCompleted();
    return commands;
  }

  static std::string statesOf(const MTL::CommandBuffer* commands) {
    const auto* infos = commands->error()->userInfo()->object<NS::Array>(MTL::CommandBufferEncoderInfoErrorKey);
    std::string text;
    for (size_t i = 0; i < infos->count(); ++i) {
      const auto* info = infos->object<MTL::CommandBufferEncoderInfo>(i);
      EXPECT_EQ(info->debugSignposts()->object<NS::String>(0)->utf8String(),
                std::string("in ") + info->label()->utf8String());
      text += std::array{"unknown ", "completed ", "affected ", "pending ", "faulted "}[info->errorState()];
    }
    return text;
  }
};

TEST_F(FailedCommands, SayWhichEncoderFailed) {
  const auto trap = [&](Encoder* encoder) {
    encoder->setComputePipelineState(pipeline("kernel void k() { __builtin_trap(); }"));
  };
  EXPECT_EQ(statesOf(runAround(trap)), "completed faulted pending ");
  EXPECT_EQ(statesOf(runAround([](Encoder* encoder) { encoder->setBufferOffset(0, 9); })), "pending faulted pending ");
  EXPECT_EQ(runAround([](Encoder*) {})->logs()->count(), 0U);
}

TEST_F(FailedCommands, LogWhatTheCheckerFound) {
  if (!defaultIsCpu()) GTEST_SKIP();
  const Checking checking;
  MTL::ComputePipelineState* state = pipeline("void poke(device uint* data) {\n  data[1] = 0;\n}\n"
                                              "kernel void stray(device uint* data) { poke(data); }",
                                              "stray");
  const MTL::LogContainer* logs = runAround([&](Encoder* encoder) { encoder->setComputePipelineState(state); })->logs();
  ASSERT_EQ(logs->count(), 1U);
  const auto* log = logs->object<MTL::FunctionLog>(0);
  EXPECT_STREQ(log->encoderLabel()->utf8String(), "second");
  EXPECT_STREQ(log->function()->name()->utf8String(), "stray");
  EXPECT_STREQ(log->debugLocation()->functionName()->utf8String(), "poke");
  EXPECT_EQ(log->debugLocation()->line(), 2U);
  EXPECT_TRUE(contains(log->description()->utf8String(), {"data[1] = 0;"}));

  MTL::ComputePipelineDescriptor* descriptor = describe(library("kernel void k(device uint* x) { x[0] = x[1] = 0; }"));
  EXPECT_THROW(apply(build(descriptor), {1}), std::runtime_error);
  descriptor->setShaderValidation(MTL::ShaderValidationDisabled);
  EXPECT_EQ(apply(build(descriptor), {1}), Words{0});
}

} // namespace
} // namespace metalloid::test
