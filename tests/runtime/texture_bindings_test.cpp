// How textures and samplers get from the host to kernels.
#include "descriptor_rig.hpp"
#include "texture_rig.hpp"

namespace metalloid::test {
namespace {

using Floats = std::vector<float>;
constexpr auto single = MTL::PixelFormatR32Float;

struct TextureBindings : TextureRig {
  // Of a kernel whose one thread stores the value of an expression.
  MTL::ComputePipelineState* evaluating(const std::string& parameters, const std::string& value) {
    return pipeline(prelude + "kernel void k(device float4& result, " + parameters + ") { result = " + value + "; }");
  }

  Floats result(MTL::ComputePipelineState* state, const Encode& bind) {
    MTL::Buffer* value = output<float>(4);
    run(state, {value}, size(1), size(1), bind);
    return read<float>(value);
  }

  MTL::SamplerState* sampler(const std::function<void(MTL::SamplerDescriptor*)>& change) {
    auto* descriptor = fresh<MTL::SamplerDescriptor>();
    change(descriptor);
    return device->newSamplerState(descriptor)->autorelease();
  }

  void generateMipmaps(MTL::Texture* image) {
    finish(blits(queue, [&](auto* encoder) { encoder->generateMipmaps(image); }));
  }
};

TEST_F(TextureBindings, HaveIndicesOfTheirOwn) {
  auto* state = evaluating(
      "texture2d<float> first [[texture(0)]], texture2d<float> last [[texture(127)]], sampler s [[sampler(15)]]",
      "float4(is_null_texture(first), is_null_texture(last) ? -1 : last.sample(s, float2(1.25, 0)).r, 0, 0)");
  MTL::Texture* image = texture(single, size(2), Floats{3, 4});
  const MTL::SamplerState* repeating = sampler([](auto* s) { s->setSAddressMode(MTL::SamplerAddressModeRepeat); });
  EXPECT_EQ(result(state, [](Encoder*) {}), (Floats{1, -1, 0, 0}));
  EXPECT_EQ(result(state, [&](Encoder* e) { e->setTexture(image, 127); }), (Floats{1, 4, 0, 0}));
  const auto bindAll = [&](Encoder* encoder) {
    encoder->setTextures(std::vector<const MTL::Texture*>(128, image).data(), {0, 128});
    encoder->setSamplerStates(&repeating, {15, 1});
  };
  EXPECT_EQ(result(state, bindAll), (Floats{0, 3, 0, 0}));
  EXPECT_EQ(message(submit([&](Encoder* e) { e->setTexture(image, 128); })->error()),
            "setTexture: the index is 128, and the last is 127");
  EXPECT_EQ(message(submit([&](Encoder* e) { e->setSamplerState(repeating, 16); })->error()),
            "setSamplerState: the index is 16, and the last is 15");
}

TEST_F(TextureBindings, ChangeBetweenTheDispatchesOfOneEncoder) {
  auto* state = pipeline(prelude + "kernel void k(texture2d<float> from, texture2d<float, access::write> to) {"
                                   " to.write(from.read(uint2(0)) + 1, uint2(0)); }");
  const std::array pair{texture(single, size(1), Floats{0}), texture(single, size(1), Floats{0})};
  const auto encode = [&](Encoder* encoder) {
    encoder->setComputePipelineState(state);
    for (int step = 0; step < 400; ++step) {
      encoder->setTexture(pair[step % 2], 0);
      encoder->setTexture(pair[1 - step % 2], 1);
      encoder->dispatchThreads(size(1), size(1));
    }
  };
  EXPECT_EQ(message(submit(encode)->error()), "");
  EXPECT_EQ(read<float>(pair[0]), Floats{400});
}

TEST_F(TextureBindings, GiveAViewItsLevelsSlicesAndSwizzle) {
  MTL::Texture* array = texture(describe(MTL::PixelFormatRG32Float, size(4, 2), MTL::TextureType2DArray, 3, 2));
  write(array, Floats{1, 2, 3, 4}, 1, 1);
  write(array, Floats{5, 6}, 2, 1);
  const MTL::TextureSwizzleChannels swapped{MTL::TextureSwizzleGreen, MTL::TextureSwizzleRed, MTL::TextureSwizzleOne,
                                            MTL::TextureSwizzleZero};
  MTL::Texture* view =
      array->newTextureView(array->pixelFormat(), MTL::TextureType2D, {1, 2}, {1, 1}, swapped)->autorelease();
  auto* state = evaluating("texture2d<float> t, sampler s", "t.sample(s, float2(0.75, 0.5))");
  const MTL::SamplerState* levels = sampler([](auto* s) { s->setMipFilter(MTL::SamplerMipFilterNearest); });
  const auto from = [&](MTL::Texture* image, float lowestLevel) {
    return result(state, [&](Encoder* encoder) {
      encoder->setTexture(image, 0);
      encoder->setSamplerState(levels, lowestLevel, 9, 0);
    });
  };
  EXPECT_EQ(from(view, 0), (Floats{4, 3, 1, 0}));
  EXPECT_EQ(from(view, 1), (Floats{6, 5, 1, 0}));
  EXPECT_EQ(
      from(view->newTextureView(view->pixelFormat(), MTL::TextureType2D, {0, 1}, {0, 1}, swapped)->autorelease(), 0),
      (Floats{3, 4, 1, 0}));
}

TEST_F(TextureBindings, ShowWhatAKernelWroteToTheBufferUnderThem) {
  MTL::Buffer* rows = buffer(Floats(8));
  MTL::Texture* image = rows->newTexture(describe(single, size(2, 2)), 0, 16)->autorelease();
  run(pipeline(prelude + "kernel void k(texture2d<float, access::write> t, uint2 at [[thread_position_in_grid]]) {"
                         " t.write(1 + at.x + 2 * at.y, at); }"),
      {}, size(2, 2), size(2, 2), [&](Encoder* encoder) { encoder->setTexture(image, 0); });
  EXPECT_EQ(read<float>(rows), (Floats{1, 2, 0, 0, 3, 4, 0, 0}));
}

TEST_F(TextureBindings, ReachKernelsThroughAnArgumentBuffer) {
  MTL::Library* code = library(prelude + R"(
    struct Scene { array<texture2d<float>, 2> maps [[id(3)]]; sampler s; texture2d<float, access::write> out; };
    kernel void k(constant Scene& scene) {
      scene.out.write(scene.maps[0].read(uint2(0)) + scene.maps[1].sample(scene.s, float2(0.5)), uint2(0));
    })");
  MTL::ArgumentEncoder* encoder = code->newFunction(string("k"))->autorelease()->newArgumentEncoder(0)->autorelease();
  MTL::Buffer* scene = buffer(Bytes(encoder->encodedLength()));
  const std::array maps{texture(single, size(1), Floats{10}), texture(single, size(2), Floats{2, 4})};
  MTL::Texture* out = texture(describe(single, size(1)));
  const MTL::SamplerState* linear = sampler([](auto* s) { s->setMagFilter(MTL::SamplerMinMagFilterLinear); });
  encoder->setArgumentBuffer(scene, 0);
  encoder->setTextures(maps.data(), {3, 2});
  encoder->setSamplerState(linear, 5);
  encoder->setTexture(out, 6);
  EXPECT_EQ(read<uint64_t>(scene), (std::vector{maps[0]->gpuResourceID()._impl, maps[1]->gpuResourceID()._impl,
                                                linear->gpuResourceID()._impl, out->gpuResourceID()._impl}));
  EXPECT_TRUE(contains(saidBy([&] { encoder->setTexture(out, 5); }), {"what has the id 5 is not a texture"}));
  run(pipeline(code), {scene}, size(1), size(1), [&](Encoder* commands) {
    for (const MTL::Texture* map : maps) commands->useResource(map, MTL::ResourceUsageRead);
    commands->useResource(out, MTL::ResourceUsageWrite);
  });
  EXPECT_EQ(read<float>(out), Floats{13});
}

TEST_F(TextureBindings, AreOrderedByTheirBarriersUnderTheChecker) {
  if (!defaultIsCpu()) GTEST_SKIP() << "the checker runs on the CPU";
  const Checking checking;
  const auto errorsAcross = [&](const std::function<void(Encoder*, const MTL::Resource*)>& between) {
    MTL::Texture* image = texture(describe(single, size(1)));
    MTL::CommandBuffer* commands = queue->commandBuffer();
    Encoder* encoder = commands->computeCommandEncoder(MTL::DispatchTypeConcurrent);
    encoder->setComputePipelineState(
        pipeline(prelude + "kernel void k(texture2d<float, access::write> t) { t.write(1, uint2(0)); }"));
    encoder->setTexture(image, 0);
    encoder->dispatchThreads(size(1), size(1));
    between(encoder, image);
    encoder->setComputePipelineState(evaluating("texture2d<float> t", "t.read(uint2(0))"));
    encoder->setBuffer(output<float>(4), 0, 0);
    encoder->setTexture(image->newTextureView(single)->autorelease(), 0);
    encoder->dispatchThreads(size(1), size(1));
    encoder->endEncoding();
    commands->commit();
    commands->waitUntilCompleted();
    return Metalloid::takeCheckReports().errors;
  };
  EXPECT_EQ(errorsAcross([](Encoder*, const MTL::Resource*) {}), 1U);
  EXPECT_EQ(errorsAcross([](Encoder* e, const MTL::Resource*) { e->memoryBarrier(MTL::BarrierScopeTextures); }), 0U);
  EXPECT_EQ(errorsAcross([](Encoder* e, const MTL::Resource* image) { e->memoryBarrier(&image, 1); }), 0U);
}

TEST_F(TextureBindings, CountAsWrittenJustWhereACopyReached) {
  if (!defaultIsCpu()) GTEST_SKIP() << "the checker runs on the CPU";
  const Checking checking;
  MTL::Texture* image = texture(describe(single, size(3, 2)));
  image->replaceRegion({0, 0, 1, 2}, 0, Floats{1, 2}.data(), 4);
  finish(
      blits(queue, [&](auto* e) { e->copyFromTexture(image, 0, 0, {0, 0, 0}, size(1, 2), image, 0, 0, {2, 0, 0}); }));
  auto* state = evaluating("texture2d<float> t, constant uint& x", "t.read(uint2(x, 1))");
  for (const uint32_t column : {0, 2, 1}) {
    submit([&](Encoder* encoder) {
      encoder->setComputePipelineState(state);
      encoder->setBuffer(output<float>(4), 0, 0);
      encoder->setBytes(&column, sizeof column, 1);
      encoder->setTexture(image, 0);
      encoder->dispatchThreads(size(1), size(1));
    });
    const Metalloid::CheckReports reports = Metalloid::takeCheckReports();
    EXPECT_EQ(reports.errors + reports.warnings, column == 1) << column;
  }
}

TEST_F(TextureBindings, AreReflected) {
  NS::Error* error = nullptr;
  MTL::ComputePipelineReflection* reflection = nullptr;
  MTL::Library* code = library(prelude + R"(
    struct Held { depthcube<float> shadow; };
    kernel void k(array<texture2d<half>, 3> maps [[texture(2)]], texture3d<uint, access::write> out [[texture(0)]],
                  sampler s [[sampler(1)]], texture1d<float> spare [[texture(1)]], constant Held& held) {
      out.write(uint4(maps[2].sample(s, float2(0))), uint3(0));
    })");
  device
      ->newComputePipelineState(code->newFunction(string("k"))->autorelease(), MTL::PipelineOptionBindingInfo,
                                &reflection, &error)
      ->autorelease();
  const NS::Array* bindings = reflection->bindings();
  ASSERT_EQ(bindings->count(), 5U);
  const auto facts = [&](size_t place) {
    const auto* binding = bindings->object<MTL::TextureBinding>(place);
    return std::tuple{
        binding->index(),  binding->arrayLength(), binding->textureType(),       binding->textureDataType(),
        binding->access(), binding->isUsed(),      Metalloid::isWritten(binding)};
  };
  EXPECT_EQ(facts(0), std::tuple(2, 3, MTL::TextureType2D, MTL::DataTypeHalf, MTL::BindingAccessReadOnly, true, false));
  EXPECT_EQ(facts(1), std::tuple(0, 1, MTL::TextureType3D, MTL::DataTypeUInt, MTL::BindingAccessWriteOnly, true, true));
  EXPECT_FALSE(bindings->object<MTL::Binding>(3)->isUsed());
  EXPECT_EQ(bindings->object<MTL::Binding>(2)->type(), MTL::BindingTypeSampler);
  EXPECT_EQ(reflection->arguments()->object<MTL::Argument>(0)->arrayLength(), 3U);
  const auto* shadow = bindings->object<MTL::BufferBinding>(4)
                           ->bufferStructType()
                           ->memberByName(string("shadow"))
                           ->textureReferenceType();
  EXPECT_EQ(shadow->textureType(), MTL::TextureTypeCube);
  EXPECT_TRUE(shadow->isDepthTexture());
}

TEST_F(TextureBindings, ThatOnlyValidationRefusesWorkWithOneWarning) {
  auto* state = pipeline(
      prelude + "kernel void k(texture2d_array<float, access::write> layers) { layers.write(5, uint2(0), 0); }");
  auto* descriptor = describe(single, size(1));
  descriptor->setUsage(MTL::TextureUsageShaderRead);
  MTL::Texture* image = texture(descriptor);
  const auto dispatch = [&] { run(state, {}, size(1), size(1), [&](Encoder* e) { e->setTexture(image, 0); }); };
  EXPECT_TRUE(contains(saidBy(dispatch), {"'layers' at index 0 is a ", "its texture is of the type 2D",
                                          "lacks TextureUsageShaderWrite"}));
  EXPECT_EQ(saidBy(dispatch), "");
  EXPECT_EQ(read<float>(image), Floats{5});

  auto* cube = evaluating("texturecube<float> sky", "sky.read(uint2(0), 5)");
  const auto bindOneFace = [&](Encoder* encoder) {
    encoder->setComputePipelineState(cube);
    encoder->setTexture(image, 0);
    encoder->dispatchThreads(size(1), size(1));
  };
  EXPECT_TRUE(contains(message(submit(bindOneFace)->error()), {"'sky' at index 0", "is of the type 2D"}));
}

TEST_F(TextureBindings, MipmapsAreMeansOfTheLevelAbove) {
  MTL::Texture* array = texture(describe(single, size(4, 2), MTL::TextureType2DArray, 3, 2));
  write(array, Floats(8, 1));
  write(array, Floats{1, 2, 3, 4, 5, 6, 7, 12}, 0, 1);
  generateMipmaps(array);
  EXPECT_EQ(read<float>(array, 1, 1, 1), (Floats{3.5, 6.5}));
  EXPECT_EQ(read<float>(array, 1, 2, 1), Floats{5});
  EXPECT_EQ(read<float>(array, 1, 2, 0), Floats{1});

  MTL::Texture* volume = texture(describe(single, size(2, 2, 2), MTL::TextureType3D, 2));
  write(volume, Floats{1, 2, 3, 4, 5, 6, 7, 12});
  generateMipmaps(volume);
  EXPECT_EQ(read<float>(volume, 1, 1), Floats{5});

  // Half the light is 188 on the sRGB curve, and alpha is not on it.
  MTL::Texture* curved = texture(describe(MTL::PixelFormatBGRA8Unorm_sRGB, size(2), MTL::TextureType2D, 2));
  write(curved, Bytes{0, 255, 9, 0, 255, 255, 9, 254});
  generateMipmaps(curved);
  EXPECT_EQ(read<uint8_t>(curved, 4, 1), (Bytes{188, 255, 9, 127}));
}

} // namespace
} // namespace metalloid::test
