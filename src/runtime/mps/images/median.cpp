#include "mps/images/unary.hpp"

namespace metalloid::runtime {
namespace {

constexpr NS::UInteger narrowest = 3, widest = 127, widestToSort = 7;

// Keys are in the order of their values. Integers compare faster than floats, and bytes faster still.
constexpr std::string_view keys = R"(
  struct Settings {
    int diameter;
  };

  #if BITS == 8
  using Key = uchar4;
  Key keyOf(float4 color) { return Key(color * 255 + 0.5f); }
  float4 colorOf(Key key) { return float4(key) / 255; }
  #else
  using Key = uint4;
  Key keyOf(float4 color) { return as_type<Key>(color) ^ (Key(as_type<int4>(color) >> 31) | 1u << 31); }
  float4 colorOf(Key key) { return as_type<float4>(key ^ (Key(int4(~key) >> 31) | 1u << 31)); }
  #endif
)";

// Keeps the lower half of the window in order.
constexpr std::string_view sorting = R"(
  float4 apply(Source source, int2 at, constant Settings& settings, const device float*) {
    const int radius = settings.diameter / 2;
    Key lowest[RANK + 1];
    #pragma unroll
    for (int i = 0; i <= RANK; ++i) lowest[i] = ~Key(0);
    for (int y = -radius; y <= radius; ++y)
      for (int x = -radius; x <= radius; ++x) {
        Key key = keyOf(source.at(at + int2(x, y)));
        #pragma unroll
        for (int i = 0; i <= RANK; ++i) {
          const Key greater = max(lowest[i], key);
          lowest[i] = min(lowest[i], key);
          key = greater;
        }
      }
    return colorOf(lowest[RANK]);
  })";

// Finds the median's bits from the top: each is set if no more than half of the window then lies below.
constexpr std::string_view bisecting = R"(
  float4 apply(Source source, int2 at, constant Settings& settings, const device float*) {
    const int radius = settings.diameter / 2;
    Key median = 0;
    for (uint bit = 1u << (BITS - 1); bit != 0; bit /= 2) {
      const Key tried = median | Key(bit);
      int4 below = 0;
      for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x) below += int4(keyOf(source.at(at + int2(x, y))) < tried);
      median = select(median, tried, below <= settings.diameter * settings.diameter / 2);
    }
    return colorOf(median);
  })";

bool holdsUnormBytes(const ir::TexelFormat& format) {
  return format.encoding == ir::Encoding::Unorm && format.bits[0] == 8;
}

} // namespace

template <> struct State<MPS::ImageMedian> : ImageFilter<MPS::ImageMedian> {
  void filter(const Pass& pass) const override {
    const bool sorts = diameter <= widestToSort;
    const std::string code =
        fmt::format("#define BITS {}\n#define RANK {}\n{}{}", holdsUnormBytes(pass.source->format.texel) ? 8 : 32,
                    sorts ? diameter * diameter / 2 : 0, keys, sorts ? sorting : bisecting);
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
