#include "mps/images/unary.hpp"

namespace metalloid::runtime {
namespace {

constexpr NS::UInteger narrowest = 3, widest = 127, widestToSort = 5;

// Sorts the lower half of the window.
constexpr std::string_view sorting = R"(
  struct Settings {
    int diameter;
  };

  float4 apply(Source source, int2 at, constant Settings&, const device float*) {
    constexpr int count = DIAMETER * DIAMETER;
    float4 colors[count];
    #pragma unroll
    for (int i = 0; i < count; ++i) colors[i] = source.at(at + int2(i % DIAMETER, i / DIAMETER) - DIAMETER / 2);
    #pragma unroll
    for (int low = 0; low <= count / 2; ++low)
      #pragma unroll
      for (int high = low + 1; high < count; ++high) {
        const float4 least = min(colors[low], colors[high]);
        colors[high] = max(colors[low], colors[high]);
        colors[low] = least;
      }
    return colors[count / 2];
  })";

// Finds the median's bits from the top: each is set if no more than half of the window then lies below.
constexpr std::string_view bisecting = R"(
  struct Settings {
    int diameter;
  };

  // Keys are in the order of their values.
  uint4 keyOf(float4 color) {
    const uint4 bits = as_type<uint4>(color);
    return BITS == 8 ? uint4(color * 255 + 0.5f) : bits ^ (uint4(int4(bits) >> 31) | 1u << 31);
  }

  float4 colorOf(uint4 key) {
    return BITS == 8 ? float4(key) / 255 : as_type<float4>(key ^ (uint4(int4(~key) >> 31) | 1u << 31));
  }

  float4 apply(Source source, int2 at, constant Settings& settings, const device float*) {
    const int radius = settings.diameter / 2;
    uint4 median = 0;
    for (uint bit = 1u << (BITS - 1); bit != 0; bit /= 2) {
      int4 below = 0;
      for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x) below += int4(keyOf(source.at(at + int2(x, y))) < (median | bit));
      median = select(median, median | bit, below <= settings.diameter * settings.diameter / 2);
    }
    return colorOf(median);
  })";

bool holdsUnormBytes(const ir::TexelFormat& format) {
  return format.encoding == ir::Encoding::Unorm && format.bits[0] == 8;
}

} // namespace

template <> struct State<MPS::ImageMedian> : ImageFilter<MPS::ImageMedian> {
  void filter(const Pass& pass) const override {
    const std::string code =
        diameter <= widestToSort
            ? fmt::format("#define DIAMETER {}\n{}", diameter, sorting)
            : fmt::format("#define BITS {}\n{}", holdsUnormBytes(pass.source->format.texel) ? 8 : 32, bisecting);
    pass.encode({"median_filter", code, int32_t(diameter)});
  }

  NS::UInteger diameter = narrowest;
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC(MPS::ImageMedian)
METALLOID_GETTER(MPS::ImageMedian, NS::UInteger, kernelDiameter, self.diameter)

NS::UInteger MPS::ImageMedian::minKernelDiameter() { return narrowest; }
NS::UInteger MPS::ImageMedian::maxKernelDiameter() { return widest; }

MPS::ImageMedian* MPS::ImageMedian::init(MTL::Device* device, NS::UInteger diameter) {
  return initKernel(this, device,
                    [&](auto& self) { self.diameter = checkedSide(diameter, "diameter", narrowest, widest); });
}
