// Libraries, functions, pipelines and reflection.
#include "helpers.hpp"

#include <future>

namespace metalloid::test {
namespace {

const std::string withConstants = prelude + R"(
  constant uint gain [[function_constant(3)]];
  constant short3 shifts [[function_constant(4)]];
  constant short3 more [[function_constant(5)]];
  kernel void k(device uint* out) { out[0] = gain * 100 + shifts.z * 10 + more.z; }
  kernel void plain(device uint* out) { out[0] = 1; })";

struct Libraries : Rig {
  uint32_t resultOf(MTL::ComputePipelineState* state) {
    MTL::Buffer* out = buffer(Words{0});
    run(state, {out}, size(1), size(1));
    return read<uint32_t>(out)[0];
  }

  // Compiles addOne with the `metal` beside this program.
  std::filesystem::path buildLibrary(const std::string& name) {
    const Setting tools("TOOLS", NS::Bundle::mainBundle()->bundlePath()->utf8String());
    const Setting source("SOURCE", folder.save("k.metal", addOne)), result("RESULT", folder.path / name);
    EXPECT_EQ(std::system(R"("$TOOLS/metal" "$SOURCE" -o "$RESULT")"), 0); // NOLINT(bugprone-command-processor)
    return folder.path / name;
  }

  TemporaryFolder folder;
  NS::Error* error = nullptr;
};

TEST_F(Libraries, LoadFromAPathAUrlDataAndABundle) {
  const std::filesystem::path path = buildLibrary("default.metallib");
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  dispatch_data_t data =
      dispatch_data_create(bytes.data(), bytes.size(), dispatch_get_main_queue(), DISPATCH_DATA_DESTRUCTOR_DEFAULT);
  for (MTL::Library* loaded : {device->newLibrary(string(path), &error), device->newLibrary(data, &error),
                               device->newLibrary(NS::URL::fileURLWithPath(string(path)), &error),
                               device->newDefaultLibrary(NS::Bundle::bundle(string(folder.path)), &error)}) {
    ASSERT_NE(loaded, nullptr);
    EXPECT_EQ(resultOf(pipeline(loaded->autorelease())), 1U);
  }
  dispatch_release(data);
}

TEST_F(Libraries, NameTheFileThatCannotBeLoaded) {
  EXPECT_EQ(device->newLibrary(string(folder.path / "absent"), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"absent", "No such file"}));
  EXPECT_EQ(error->code(), NS::Integer(MTL::LibraryErrorFileNotFound));
  EXPECT_TRUE(error->domain()->isEqual(MTL::LibraryErrorDomain));
  EXPECT_EQ(device->newLibrary(string(folder.path), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"Is a directory"}));
  EXPECT_EQ(device->newLibrary(string(folder.save("text.metallib", "not a library at all")), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"text.metallib: "}));
  EXPECT_EQ(device->newDefaultLibrary(NS::Bundle::bundle(string(folder.path)), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"default.metallib"}));
}

TEST_F(Libraries, GiveTheirWarningsEveryTime) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_NE(device->newLibrary(string("#warning mind this\n" + addOne), nullptr, &error)->autorelease(), nullptr);
    EXPECT_EQ(error->code(), NS::Integer(MTL::LibraryErrorCompileWarning));
    EXPECT_TRUE(contains(message(error), {"program_source:1:", "mind this"}));
  }
}

TEST_F(Libraries, RefuseALaterLanguage) {
  MTL::CompileOptions* options = safeMath();
  options->setLanguageVersion(MTL::LanguageVersion4_1);
  EXPECT_TRUE(contains(compileError(addOne, options), {"4.1", "the newest is 4.0"}));
}

TEST_F(Libraries, SpecialiseFunctionsThroughADescriptor) {
  auto* values = fresh<MTL::FunctionConstantValues>();
  const uint32_t overridden = 9, gain = 7;
  const int16_t vectors[2][4] = {{0, 0, 2}, {0, 0, 3}};
  values->setConstantValue(&overridden, MTL::DataTypeUInt, NS::UInteger(3));
  values->setConstantValue(&gain, MTL::DataTypeUInt, string("gain"));
  values->setConstantValues(vectors, MTL::DataTypeShort3, {4, 2});
  MTL::FunctionDescriptor* descriptor = MTL::FunctionDescriptor::functionDescriptor();
  descriptor->setName(string("k"));
  descriptor->setSpecializedName(string("k7"));
  descriptor->setConstantValues(values);
  values->reset();
  MTL::Function* function = library(withConstants)->newFunction(descriptor, &error)->autorelease();
  EXPECT_STREQ(function->name()->utf8String(), "k7");
  EXPECT_EQ(resultOf(device->newComputePipelineState(function, &error)->autorelease()), 723U);

  const auto* constant = function->functionConstantsDictionary()->object<MTL::FunctionConstant>(string("shifts"));
  EXPECT_EQ(constant->index(), 4U);
  EXPECT_EQ(constant->type(), MTL::DataTypeShort3);
}

TEST_F(Libraries, RefuseAConstantOfTheWrongTypeOnlyWhereItIsUsed) {
  auto* values = fresh<MTL::FunctionConstantValues>();
  const float gain = 7;
  values->setConstantValue(&gain, MTL::DataTypeFloat, NS::UInteger(3));
  MTL::Library* source = library(withConstants);
  EXPECT_EQ(source->newFunction(string("k"), values, &error), nullptr);
  EXPECT_EQ(message(error), "function constant 'gain' at index 3 has type uint, but the value given has type float");
  EXPECT_EQ(resultOf(pipeline(source, "plain", values)), 1U);
  EXPECT_EQ(source->newFunction(string("absent"), values, &error), nullptr);
  EXPECT_EQ(error->code(), NS::Integer(MTL::LibraryErrorFunctionNotFound));
}

TEST_F(Libraries, CompileInTheBackground) {
  const auto made = std::make_shared<std::promise<MTL::ComputePipelineState*>>();
  const auto onPipeline = [=](MTL::ComputePipelineState* state, NS::Error*) { made->set_value(state->retain()); };
  device->newLibrary(string(addOne), nullptr, [=](MTL::Library* compiled, NS::Error*) {
    compiled->newFunction(string("k"), nullptr, [=](MTL::Function* function, NS::Error*) {
      function->device()->newComputePipelineState(function, onPipeline);
    });
  });
  EXPECT_EQ(resultOf(made->get_future().get()->autorelease()), 1U);
}

TEST_F(Libraries, LetHandlersWaitForOneAnother) {
  constexpr uint64_t count = 40;
  MTL::SharedEvent* turn = device->newSharedEvent()->autorelease();
  MTL::Library* source = library(addOne);
  for (uint64_t place = count; place > 0; --place)
    source->newFunction(string("k"), nullptr, [turn = NS::RetainPtr(turn), place](MTL::Function* function, NS::Error*) {
      if (function && turn->waitUntilSignaledValue(place - 1, patientSeconds(60) * 1000UL))
        turn->setSignaledValue(place);
    });
  EXPECT_TRUE(turn->waitUntilSignaledValue(count, patientSeconds(60) * 1000UL));
}

TEST_F(Libraries, ReflectAPipelinesArguments) {
  auto* descriptor = fresh<MTL::ComputePipelineDescriptor>();
  descriptor->setComputeFunction(library(prelude + R"(
    kernel void k(const device float4* in [[buffer(2)]], device float* out [[buffer(0)]], device int* idle [[buffer(1)]],
                  threadgroup half* part [[threadgroup(3)]], uint i [[thread_index_in_threadgroup]]) {
      threadgroup float own[100];
      own[i] = in[i].x;
      threadgroup_barrier(mem_flags::mem_threadgroup);
      out[i] = own[99 - i];
    })")
                                     ->newFunction(string("k"))
                                     ->autorelease());
  descriptor->setMaxTotalThreadsPerThreadgroup(128);
  descriptor->setLabel(string("mine"));
  MTL::ComputePipelineReflection* reflection = nullptr;
  auto* state =
      device->newComputePipelineState(descriptor, MTL::PipelineOptionBindingInfo, &reflection, &error)->autorelease();
  EXPECT_EQ(state->maxTotalThreadsPerThreadgroup(), 128U);
  EXPECT_EQ(state->staticThreadgroupMemoryLength(), 400U);
  EXPECT_STREQ(state->label()->utf8String(), "mine");

  ASSERT_EQ(reflection->bindings()->count(), 4U);
  const auto* in = reflection->bindings()->object<MTL::BufferBinding>(0);
  EXPECT_STREQ(in->name()->utf8String(), "in");
  EXPECT_EQ(in->index(), 2U);
  EXPECT_EQ(in->access(), MTL::BindingAccessReadOnly);
  EXPECT_EQ(in->bufferDataType(), MTL::DataTypeFloat4);
  EXPECT_EQ(in->bufferAlignment(), 16U);
  EXPECT_TRUE(in->isUsed());
  EXPECT_FALSE(reflection->arguments()->object<MTL::Argument>(2)->isActive());
  const auto* part = reflection->bindings()->object<MTL::ThreadgroupBinding>(3);
  EXPECT_EQ(part->type(), MTL::BindingTypeThreadgroupMemory);
  EXPECT_EQ(part->threadgroupMemoryDataSize(), 2U);

  EXPECT_TRUE(Metalloid::precompile(state, size(100), &error));
  EXPECT_FALSE(Metalloid::precompile(state, size(129), &error));
  EXPECT_TRUE(contains(message(error), {"129", "128"}));
}

TEST_F(Libraries, AreDescribedAsRealProjectsNeed) {
  EXPECT_TRUE(std::string(device->architecture()->name()->utf8String()).ends_with("14g"));
  EXPECT_TRUE(device->supportsFamily(MTL::GPUFamilyApple7));
  EXPECT_TRUE(device->supportsFamily(MTL::GPUFamilyMetal3));
  EXPECT_FALSE(device->supportsFamily(MTL::GPUFamilyMetal4));
  EXPECT_FALSE(MTL::CaptureManager::sharedCaptureManager()->startCapture(fresh<MTL::CaptureDescriptor>(), &error));
  EXPECT_EQ(error->code(), MTL::CaptureErrorNotSupported);
}

} // namespace
} // namespace metalloid::test
