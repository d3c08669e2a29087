#include "texture_rig.hpp"

#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

namespace metalloid::test {
namespace {

using Counts = std::vector<uint32_t>;

struct Histograms : TextureRig {
  MPS::ImageHistogram* make(const MPS::ImageHistogramInfo& info) {
    return MPS::ImageHistogram::alloc()->init(device, &info)->autorelease();
  }

  // The buffer starts as ones, and the histogram lies after 8 of them.
  Counts count(MPS::ImageHistogram* filter, MTL::Texture* image) {
    MTL::Buffer* totals = buffer(Counts(8 + filter->histogramSizeForSourceFormat(image->pixelFormat()) / 4, 1));
    MTL::CommandBuffer* commands = queue->commandBuffer();
    filter->encodeToCommandBuffer(commands, image, totals, 32);
    finish(commands);
    const Counts all = read<uint32_t>(totals);
    EXPECT_EQ(Counts(all.begin(), all.begin() + 8), Counts(8, 1));
    return {all.begin() + 8, all.end()};
  }
};

TEST_F(Histograms, GiveEachByteItsEntryInTheOrderOfTheColors) {
  constexpr size_t width = 300, height = 70;
  const auto texels = randomValues<uint8_t>(width * height * 4, 0, 255);
  MTL::Texture* image = texture(MTL::PixelFormatBGRA8Unorm, size(width, height), texels);
  auto* filter = make({256, false, {0, 0, 0, 0}, {1, 1, 1, 1}});
  filter->setClipRectSource({10, 5, 1000, 40});
  Counts want(3 * 256);
  for (size_t y = 5; y < 45; ++y)
    for (size_t x = 10; x < width; ++x)
      for (size_t color = 0; color < 3; ++color) ++want[color * 256 + texels[(y * width + x) * 4 + 2 - color]];
  EXPECT_TRUE(same(count(filter, image), want));
}

TEST_F(Histograms, ClampToTheirSpanAndPassOverWhatIsBelowTheThreshold) {
  MTL::Texture* image = texture(MTL::PixelFormatR32Float, size(6), std::vector<float>{-9, -3, 0, 1, 1, 5});
  for (const size_t entries : {256, 16384}) {
    auto* filter = make({entries, true, {-2, 0, 0, 0}, {2, 1, 1, 1}});
    filter->setMinPixelThresholdValue(vector_float4{-4, 0, 0, 0});
    filter->setZeroHistogram(false);
    EXPECT_EQ(filter->minPixelThresholdValue()[0], -4);
    Counts want(entries, 1);
    want.front() = want[entries / 2] = want.back() = 2;
    want[entries / 4 * 3] = 3;
    EXPECT_TRUE(same(count(filter, image), want)) << entries;
  }
}

TEST_F(Histograms, NeedRoomInTheBuffer) {
  MTL::CommandBuffer* commands = queue->commandBuffer();
  make({256, true, {0, 0, 0, 0}, {1, 1, 1, 1}})
      ->encodeToCommandBuffer(commands, texture(describe(MTL::PixelFormatRGBA8Unorm, size(1))), buffer(Counts(768)), 0);
  EXPECT_EQ(message(Metalloid::encodingError(commands)),
            "encodeToCommandBuffer: 4096 bytes at offset 0 pass the end of the histogram buffer, which has 3072");
}

} // namespace
} // namespace metalloid::test
