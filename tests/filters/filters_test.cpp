// The unary image filters of MPS, against plain loops.
#include "texture_rig.hpp"

#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

#include <numbers>

namespace metalloid::test {
namespace {

using Floats = std::vector<float>;
constexpr auto floats = MTL::PixelFormatRGBA32Float, bytes = MTL::PixelFormatRGBA8Unorm;
constexpr int width = 37, height = 21;

// One channel of the source, around the place that a texel of the result stands for.
using Around = std::function<double(int x, int y)>;
using Rule = std::function<double(const Around& around, int x, int y)>;

Rule weighing(int columns, int rows, const std::function<double(int x, int y)>& weight, bool isMean = true) {
  return [=](const Around& around, int, int) {
    double sum = 0, total = 0;
    for (int y = -rows / 2; y <= rows / 2; ++y)
      for (int x = -columns / 2; x <= columns / 2; ++x) {
        sum += weight(x, y) * around(x, y);
        total += weight(x, y);
      }
    return isMean ? sum / total : sum;
  };
}

Rule gaussian(double sigma) {
  const int side = 2 * int(5 * sigma) + 1;
  return weighing(side, side, [=](int x, int y) { return std::exp(-(x * x + y * y) / (2 * sigma * sigma)); });
}

Rule median(int diameter) {
  return [=](const Around& around, int, int) {
    std::vector<double> window(diameter * diameter);
    for (int i = 0; i < diameter * diameter; ++i)
      window[i] = around(i % diameter - diameter / 2, i / diameter - diameter / 2);
    std::ranges::sort(window);
    return window[window.size() / 2];
  };
}

double sobel(const Around& at, int /*x*/ = 0, int /*y*/ = 0) {
  return std::hypot(at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1),
                    at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1));
}

double lanczos(double distance, double scale) {
  const double x = std::numbers::pi * distance * std::min(std::abs(scale), 1.0);
  return x == 0 ? 1 : std::abs(x) >= 3 * std::numbers::pi ? 0 : 3 * std::sin(x) * std::sin(x / 3) / (x * x);
}

double tent(double distance, double /*scale*/) { return std::max(1 - std::abs(distance), 0.0); }

Rule scaling(MPS::ScaleTransform by, double (*shape)(double distance, double scale)) {
  return [=](const Around& around, int x, int y) {
    const double u = (x + 0.5 - by.translateX) / by.scaleX - 0.5, v = (y + 0.5 - by.translateY) / by.scaleY - 0.5;
    const int column = int(u), row = int(v);
    const auto weight = [&](int i, int j) { return shape(column + i - u, by.scaleX) * shape(row + j - v, by.scaleY); };
    return weighing(21, 21, weight)([&](int i, int j) { return around(column + i - x, row + j - y); }, 0, 0);
  };
}

// -1 for a place that reads as zero.
int inside(int place, int side, MPS::ImageEdgeMode mode) {
  if (place >= 0 && place < side) return place;
  if (mode == MPS::ImageEdgeModeZero) return -1;
  if (mode == MPS::ImageEdgeModeClamp) return place < 0 ? 0 : side - 1;
  const int repeated = mode == MPS::ImageEdgeModeMirrorWithEdge;
  return inside(place < 0 ? -place - repeated : 2 * (side - 1) + repeated - place, side, mode);
}

struct Filters : TextureRig {
  template <class Filter, class... Arguments> Filter* make(Arguments... arguments) {
    return static_cast<Filter*>(Filter::alloc()->init(device, arguments...)->autorelease());
  }

  // Outside the clipRect the result keeps its 7.
  Floats expected(const MPS::UnaryImageKernel* filter, const Rule& rule, MTL::Size result = size(width, height)) const {
    Floats all(result.width * result.height * 4, 7);
    const auto [origin, box] = filter->clipRect();
    const MPS::Offset offset = filter->offset();
    const MPS::ImageEdgeMode mode = filter->edgeMode();
    for (size_t i = 0; i < all.size(); ++i) {
      const int x = int(i / 4 % result.width - origin.x), y = int(i / 4 / result.width - origin.y);
      if (x < 0 || y < 0 || size_t(x) >= box.width || size_t(y) >= box.height) continue;
      const auto around = [&](int right, int down) {
        const int column = inside(x + int(offset.x) + right, width, mode),
                  row = inside(y + int(offset.y) + down, height, mode);
        return column < 0 || row < 0 ? 0 : texels[(row * width + column) * 4 + i % 4];
      };
      all[i] = float(rule(around, x, y));
    }
    return all;
  }

  void encode(MPS::UnaryImageKernel* filter, MTL::Texture* from, MTL::Texture* to) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    filter->encodeToCommandBuffer(commands, from, to);
    finish(commands);
  }

  testing::AssertionResult follows(MPS::UnaryImageKernel* filter, const Rule& rule, double tolerance = 1e-5,
                                   MTL::Size box = size(width, height)) {
    MTL::Texture* result = texture(floats, box, Floats(box.width * box.height * 4, 7));
    encode(filter, source, result);
    return close(read<float>(result, 4), expected(filter, rule, box), tolerance);
  }

  void useBytes() {
    const auto values = randomValues<uint8_t>(texels.size(), 0, 255);
    source = texture(bytes, size(width, height), values);
    std::ranges::transform(values, texels.begin(), [](uint8_t value) { return float(value) / 255; });
  }

  Floats texels = randomValues<float>(width * height * 4, -1, 1);
  MTL::Texture* source = texture(floats, size(width, height), texels);
};

TEST_F(Filters, ConvolveWithTheWeightsAsTheyLie) {
  for (const auto& [columns, rows] : {std::pair{3, 5}, {9, 7}}) {
    const Floats weights = randomValues<float>(columns * rows, -1, 1, 2);
    auto* filter = make<MPS::ImageConvolution>(columns, rows, weights.data());
    filter->setBias(0.25);
    const Rule sum = weighing(
        columns, rows, [&](int x, int y) { return weights[(y + rows / 2) * columns + x + columns / 2]; }, false);
    EXPECT_TRUE(follows(filter, [&](const Around& around, int, int) { return sum(around, 0, 0) + 0.25; }));
  }
  EXPECT_TRUE(follows(make<MPS::ImageLaplacian>(), [](const Around& at, int, int) {
    return at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0);
  }));
}

TEST_F(Filters, BlurWithEachShape) {
  EXPECT_TRUE(follows(make<MPS::ImageBox>(9, 7), weighing(9, 7, [](int, int) { return 1; })));
  EXPECT_TRUE(follows(make<MPS::ImageTent>(7, 9),
                      weighing(7, 9, [](int x, int y) { return (4 - std::abs(x)) * (5 - std::abs(y)); })));
  EXPECT_TRUE(follows(make<MPS::ImageGaussianBlur>(1.5F), gaussian(1.5), 2e-4));
  EXPECT_TRUE(follows(make<MPS::ImageGaussianBlur>(0.0F), median(1)));
  useBytes();
  EXPECT_TRUE(follows(make<MPS::ImageGaussianBlur>(1.0F), gaussian(1), 1e-3));
}

TEST_F(Filters, FollowTheOffsetTheClipRectAndEachEdgeMode) {
  auto* filter = make<MPS::ImageBox>(7, 7);
  filter->setClipRect({3, 2, 100, 6});
  for (const auto mode :
       {MPS::ImageEdgeModeZero, MPS::ImageEdgeModeClamp, MPS::ImageEdgeModeMirror, MPS::ImageEdgeModeMirrorWithEdge})
    for (const MPS::Offset offset : {MPS::Offset{-4, -2, 0}, {9, 8, 0}, {0, 15, 0}, {-80, 70, 0}}) {
      filter->setEdgeMode(mode);
      filter->setOffset(offset);
      EXPECT_TRUE(follows(filter, weighing(7, 7, [](int, int) { return 1; }))) << mode << ' ' << offset.y;
    }
}

TEST_F(Filters, SobelTakesEachChannelOrTheLuminance) {
  EXPECT_TRUE(follows(make<MPS::ImageSobel>(), sobel));
  const std::array shares{0.5F, 0.2F, 0.3F};
  auto* filter = make<MPS::ImageSobel>(shares.data());
  MTL::Texture* grey = texture(describe(MTL::PixelFormatR32Float, size(width, height)));
  encode(filter, source, grey);
  for (size_t i = 0; i < texels.size(); i += 4)
    texels[i] = std::inner_product(shares.begin(), shares.end(), &texels[i], 0.0F);
  const Floats all = expected(filter, sobel);
  Floats want(width * height);
  for (size_t i = 0; i < want.size(); ++i) want[i] = all[4 * i];
  EXPECT_TRUE(close(read<float>(grey), want, 1e-5));
}

TEST_F(Filters, FindTheMedian) {
  for (const int diameter : {3, 9})
    EXPECT_TRUE(follows(make<MPS::ImageMedian>(diameter), median(diameter), 0)) << diameter;
  useBytes();
  for (const int diameter : {5, 9})
    EXPECT_TRUE(follows(make<MPS::ImageMedian>(diameter), median(diameter), 1e-6)) << diameter;
}

TEST_F(Filters, Scale) {
  for (const auto& [filter, shape] :
       {std::pair<MPS::ImageScale*, decltype(&tent)>{make<MPS::ImageLanczosScale>(), lanczos},
        {make<MPS::ImageBilinearScale>(), tent}}) {
    EXPECT_TRUE(follows(filter, scaling({15.0 / width, 30.0 / height, 0, 0}, shape), 2e-5, size(15, 30)));
    const MPS::ScaleTransform flipping{1.7, -0.6, -3.25, 11};
    filter->setScaleTransform(&flipping);
    filter->setClipRect({2, 1, 20, 12});
    EXPECT_TRUE(follows(filter, scaling(flipping, shape), 2e-5));
  }
}

TEST_F(Filters, WorkInPlaceOrThroughTheAllocator) {
  int allocations = 0;
  const MPS::CopyAllocator allocator = [&](MPS::Kernel*, MTL::CommandBuffer*, MTL::Texture*) {
    ++allocations;
    return device->newTexture(describe(floats, size(width, height)));
  };
  const auto check = [&](MPS::UnaryImageKernel* filter, const Rule& rule, const MPS::CopyAllocator& given,
                         bool isReplaced) {
    MTL::Texture *const before = texture(floats, size(width, height), texels), *image = before->retain();
    MTL::CommandBuffer* commands = queue->commandBuffer();
    EXPECT_TRUE(filter->encodeToCommandBuffer(commands, &image, given));
    finish(commands);
    EXPECT_EQ(image != before, isReplaced);
    EXPECT_TRUE(close(read<float>(image->autorelease(), 4), expected(filter, rule), 2e-4));
  };
  check(make<MPS::ImageGaussianBlur>(1.5F), gaussian(1.5), allocator, false);
  check(make<MPS::ImageSobel>(), sobel, nullptr, false);
  check(make<MPS::ImageSobel>(), sobel, allocator, true);
  EXPECT_EQ(allocations, 1);
  EXPECT_FALSE(
      make<MPS::ImageSobel>()->encodeToCommandBuffer(queue->commandBuffer(), &source, [](auto...) { return nullptr; }));
}

TEST_F(Filters, RefuseMisuse) {
  EXPECT_TRUE(contains(saidBy([&] { EXPECT_EQ(make<MPS::ImageBox>(4, 3), nullptr); }),
                       {"the kernel's width is 4, and must be an odd number"}));
  EXPECT_TRUE(contains(saidBy([&] { EXPECT_EQ(make<MPS::ImageMedian>(129), nullptr); }), {"from 3 to 127"}));
  EXPECT_TRUE(contains(saidBy([&] { EXPECT_EQ(make<MPS::ImageGaussianBlur>(NAN), nullptr); }), {"sigma is nan"}));
  auto* filter = make<MPS::ImageLanczosScale>();
  const auto refusal = [&](MTL::Texture* from) {
    MTL::CommandBuffer* commands = queue->commandBuffer();
    filter->encodeToCommandBuffer(commands, from, source);
    return message(Metalloid::encodingError(commands));
  };
  EXPECT_EQ(refusal(nullptr), "encodeToCommandBuffer: the source texture is null");
  EXPECT_TRUE(
      contains(refusal(texture(describe(MTL::PixelFormatR8Uint, size(2, 2)))), {"R8Uint, which is of integers"}));
  EXPECT_TRUE(contains(refusal(texture(describe(bytes, size(2, 2), MTL::TextureTypeCube))), {"must be 2D"}));
  const MPS::ScaleTransform flat{0, 1, 0, 0};
  filter->setScaleTransform(&flat);
  EXPECT_TRUE(contains(refusal(source), {"the scale 0"}));
}

} // namespace
} // namespace metalloid::test
