#include "mps/images/unary.hpp"

#include <cmath>
#include <numeric>

namespace metalloid::runtime {
namespace {

constexpr NS::UInteger longestWindow = 32767;

constexpr std::string_view convolving = R"(
  struct Settings {
    int width, height;
    float bias;
  };

  float4 apply(Source source, int2 at, constant Settings& settings, const device float* weights) {
    const int width = WIDTH, height = HEIGHT;
    float4 sum = settings.bias;
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x) sum += weights[y * width + x] * source.at(at + int2(x - width / 2, y - height / 2));
    return sum;
  })";

constexpr std::string_view differentiating = R"(
  struct Settings {
    packed_float3 shares;
  };

  float4 apply(Source source, int2 at, constant Settings& settings, const device float*) {
    float4 alongX = 0, alongY = 0;
    for (int y = -1; y <= 1; ++y)
      for (int x = -1; x <= 1; ++x) {
        if (x == 0 && y == 0) continue;
        float4 color = source.at(at + int2(x, y));
        if (TAKES_LUMINANCE) color = dot(color.rgb, float3(settings.shares));
        alongX += x * (2 - abs(y)) * color;
        alongY += y * (2 - abs(x)) * color;
      }
    return sqrt(alongX * alongX + alongY * alongY);
  })";

Filter convolution(std::span<const float> weights, NS::UInteger width, float bias = 0) {
  const struct {
    int32_t width, height;
    float bias;
  } settings{int32_t(width), int32_t(weights.size() / width), bias};
  // A short side gets code of its own. The others share theirs, so that a blur may change from frame to frame.
  const auto sideOf = [](int32_t length, const char* field) { return length <= 5 ? std::to_string(length) : field; };
  return {"convolve",
          fmt::format("#define WIDTH {}\n#define HEIGHT {}\n{}", sideOf(settings.width, "settings.width"),
                      sideOf(settings.height, "settings.height"), convolving),
          settings, weights};
}

// `shape` is of the distance from the middle. The weights add up to 1.
template <class Shape> std::vector<float> weightsOf(NS::UInteger side, Shape shape) {
  std::vector<double> values(side);
  for (size_t place = 0; place < side; ++place) values[place] = shape(std::abs(double(place) - double(side - 1) / 2));
  const double sum = std::reduce(values.begin(), values.end());
  for (double& value : values) value /= sum;
  return {values.begin(), values.end()};
}

struct Convolving : State<MPS::UnaryImageKernel> {
  void filter(const Pass& pass) const override { pass.encode(convolution(weights, width, bias)); }

  std::vector<float> weights{1};
  NS::UInteger width = 1;
  float bias = 0;
};

struct Blurring : State<MPS::UnaryImageKernel> {
  bool hasTwoPasses() const override { return true; }
  void filter(const Pass& pass) const override {
    const auto reach = int64_t(downColumns.size() / 2);
    pass.encode(convolution(alongRows, alongRows.size()), convolution(downColumns, 1), -reach,
                int64_t(pass.region.size.height) + reach);
  }

  std::vector<float> alongRows{1}, downColumns{1};
};

// `shape` is of the distance from the middle, and of the side.
template <class Public, class Shape>
Public* initWindow(Public* kernel, MTL::Device* device, NS::UInteger width, NS::UInteger height, Shape shape) {
  const auto along = [&](NS::UInteger side, const char* what) {
    return weightsOf(checkedSide(side, what, 1, longestWindow),
                     [&](double distance) { return shape(distance, double(side)); });
  };
  return initKernel(kernel, device, [&](Blurring& self) {
    self.alongRows = along(width, "width");
    self.downColumns = along(height, "height");
  });
}

} // namespace

template <> struct State<MPS::ImageConvolution> : ImageFilter<MPS::ImageConvolution, Convolving> {};
template <> struct State<MPS::ImageLaplacian> : ImageFilter<MPS::ImageLaplacian, Convolving> {};
template <> struct State<MPS::ImageBox> : ImageFilter<MPS::ImageBox, Blurring> {};
template <> struct State<MPS::ImageTent> : ImageFilter<MPS::ImageTent, State<MPS::ImageBox>> {};

template <> struct State<MPS::ImageGaussianBlur> : ImageFilter<MPS::ImageGaussianBlur, Blurring> {
  float sigma = 0;
};

template <> struct State<MPS::ImageSobel> : ImageFilter<MPS::ImageSobel> {
  void filter(const Pass& pass) const override {
    const bool takesLuminance = channelsOf(pass.destination->format) == 1 && channelsOf(pass.source->format) > 1;
    pass.encode({"sobel", fmt::format("#define TAKES_LUMINANCE {}\n{}", takesLuminance, differentiating), shares});
  }

  std::array<float, 3> shares{0.299F, 0.587F, 0.114F};
};

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC(MPS::ImageConvolution)
METALLOID_GETTER(MPS::ImageConvolution, NS::UInteger, kernelWidth, self.width)
METALLOID_GETTER(MPS::ImageConvolution, NS::UInteger, kernelHeight, self.weights.size() / self.width)
METALLOID_PROPERTY(MPS::ImageConvolution, float, bias, setBias)

MPS::ImageConvolution* MPS::ImageConvolution::init(MTL::Device* device, NS::UInteger width, NS::UInteger height,
                                                   const float* weights) {
  return initKernel(this, device, [&](Convolving& self) {
    if (!weights) fail("the weights are null");
    self.width = checkedSide(width, "width", 1, longestWindow);
    self.weights.assign(weights, weights + width * checkedSide(height, "height", 1, longestWindow));
  });
}

METALLOID_ALLOC(MPS::ImageLaplacian)
METALLOID_PROPERTY(MPS::ImageLaplacian, float, bias, setBias)

MPS::ImageLaplacian* MPS::ImageLaplacian::init(MTL::Device* device) {
  return initKernel(this, device, [](Convolving& self) {
    self.width = 3;
    self.weights = {0, 1, 0, 1, -4, 1, 0, 1, 0};
  });
}

METALLOID_ALLOC(MPS::ImageBox)
METALLOID_GETTER(MPS::ImageBox, NS::UInteger, kernelWidth, self.alongRows.size())
METALLOID_GETTER(MPS::ImageBox, NS::UInteger, kernelHeight, self.downColumns.size())

MPS::ImageBox* MPS::ImageBox::init(MTL::Device* device, NS::UInteger width, NS::UInteger height) {
  return initWindow(this, device, width, height, [](double /*distance*/, double /*side*/) { return 1.0; });
}

METALLOID_ALLOC(MPS::ImageTent)

MPS::ImageTent* MPS::ImageTent::init(MTL::Device* device, NS::UInteger width, NS::UInteger height) {
  return initWindow(this, device, width, height,
                    [](double distance, double side) { return (side + 1) / 2 - distance; });
}

METALLOID_ALLOC(MPS::ImageGaussianBlur)
METALLOID_GETTER(MPS::ImageGaussianBlur, float, sigma, self.sigma)

MPS::ImageGaussianBlur* MPS::ImageGaussianBlur::init(MTL::Device* device, float sigma) {
  // So many sigmas out, a weight is a thousandth of the middle one.
  static constexpr double reach = 3.7, widest = 4096;
  return initKernel(this, device, [&](auto& self) {
    if (!(std::abs(sigma) <= widest)) fail("sigma is {}, and the limit is {}", sigma, widest);
    const auto bell = [&](double distance) { return distance == 0 ? 1 : std::exp(-std::pow(distance / sigma, 2) / 2); };
    self.sigma = sigma;
    self.alongRows = self.downColumns = weightsOf(2 * NS::UInteger(std::ceil(reach * std::abs(sigma))) + 1, bell);
  });
}

METALLOID_ALLOC(MPS::ImageSobel)
METALLOID_GETTER(MPS::ImageSobel, const float*, colorTransform, self.shares.data())

MPS::ImageSobel* MPS::ImageSobel::init(MTL::Device* device) { return static_cast<ImageSobel*>(Kernel::init(device)); }

MPS::ImageSobel* MPS::ImageSobel::init(MTL::Device* device, const float* transform) {
  return initKernel(this, device, [&](auto& self) {
    if (!transform) fail("the transform is null");
    std::copy_n(transform, self.shares.size(), self.shares.begin());
  });
}
