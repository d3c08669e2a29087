#include "mps/images/unary.hpp"

#include <cmath>
#include <numbers>

namespace metalloid::runtime {
namespace {

// A float holds any whole coordinate up to this.
constexpr double farthest = 1 << 23;

constexpr std::string_view interpolating = R"(
  struct Settings {
    packed_float2 first, step;
  };

  float4 apply(Source source, int2 at, constant Settings& settings, const device float*) {
    const float2 place = clamp(settings.first + float2(at) * settings.step, -0x1p23f, 0x1p23f);
    const int2 corner = int2(floor(place));
    const float2 share = place - floor(place);
    return mix(mix(source.at(corner), source.at(corner + int2(1, 0)), share.x),
               mix(source.at(corner + int2(0, 1)), source.at(corner + 1), share.x), share.y);
  })";

// The table has a column for each place along the axis: its first coordinate in the source, and then its weights.
constexpr std::string_view resampling = R"(
  struct Settings {
    int places, taps;
  };

  float4 apply(Source source, int2 at, constant Settings& settings, const device float* table) {
    const int place = at[AXIS];
    at[AXIS] = int(table[place]);
    float4 sum = 0;
    for (int tap = 1; tap <= settings.taps; ++tap, at[AXIS] += 1) sum += table[tap * settings.places + place] * source.at(at);
    return sum;
  })";

// One axis of a transform.
struct Mapping {
  Mapping(double scale, double translation) : first((0.5 - translation) / scale - 0.5), step(1 / scale) {
    if (!std::isfinite(float(first)) || !std::isfinite(float(step)) || step == 0)
      fail("the scale {} and the translation {} give no place in the source", scale, translation);
  }

  // In the source, where the centre of its first texel is at 0.
  double at(size_t place) const { return std::clamp(first + double(place) * step, -farthest, farthest); }

  double first, step;
};

class LanczosTable {
public:
  LanczosTable(const Mapping& mapping, size_t places) : places_(places) {
    constexpr double mostWeights = 1 << 26;
    const double spread = std::max(std::abs(mapping.step), 1.0), taps = std::ceil(2 * lobes * spread);
    if (taps * double(places) > mostWeights) fail("the scale {} is too small", 1 / mapping.step);
    taps_ = size_t(taps);
    numbers_.resize((taps_ + 1) * places);
    for (size_t place = 0; place < places; ++place) {
      const double centre = mapping.at(place), first = std::floor(centre - lobes * spread) + 1;
      const auto weight = [&](size_t tap) -> float& { return numbers_[(tap + 1) * places + place]; };
      numbers_[place] = float(first);
      double sum = 0;
      for (size_t tap = 0; tap < taps_; ++tap)
        sum += weight(tap) = float(lanczos((first + double(tap) - centre) / spread));
      for (size_t tap = 0; tap < taps_; ++tap) weight(tap) /= float(sum);
    }
  }

  Filter filter(int axis) const {
    return {"resample", fmt::format("#define AXIS {}\n{}", axis, resampling),
            std::array{int32_t(places_), int32_t(taps_)}, numbers_};
  }

  // The coordinates that it reads.
  int64_t first() const { return int64_t(std::min(numbers_[0], numbers_[places_ - 1])); }
  int64_t end() const { return int64_t(std::max(numbers_[0], numbers_[places_ - 1])) + int64_t(taps_); }

private:
  static constexpr double lobes = 3;

  static double lanczos(double distance) {
    const auto sinc = [](double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); };
    return std::abs(distance) < lobes ? sinc(distance) * sinc(distance / lobes) : 0;
  }

  size_t places_, taps_ = 0;
  std::vector<float> numbers_;
};

} // namespace

template <> struct State<MPS::ImageScale> : ImageFilter<MPS::ImageScale> {
  // The new texture is how a program gives the new size.
  bool prefersAllocator() const override { return true; }

  std::array<Mapping, 2> mappingsFor(const Pass& pass) const {
    const MPS::ScaleTransform chosen =
        transform.value_or(MPS::ScaleTransform{double(pass.destination->width) / double(pass.source->width),
                                               double(pass.destination->height) / double(pass.source->height), 0, 0});
    return {Mapping(chosen.scaleX, chosen.translateX), Mapping(chosen.scaleY, chosen.translateY)};
  }

  std::optional<MPS::ScaleTransform> transform;
};

template <> struct State<MPS::ImageLanczosScale> : ImageFilter<MPS::ImageLanczosScale, State<MPS::ImageScale>> {
  bool hasTwoPasses() const override { return true; }
  void filter(const Pass& pass) const override {
    const auto [x, y] = mappingsFor(pass);
    const LanczosTable alongRows(x, pass.region.size.width), downColumns(y, pass.region.size.height);
    pass.encode(alongRows.filter(0), downColumns.filter(1), downColumns.first(), downColumns.end());
  }
};

template <> struct State<MPS::ImageBilinearScale> : ImageFilter<MPS::ImageBilinearScale, State<MPS::ImageScale>> {
  void filter(const Pass& pass) const override {
    const auto [x, y] = mappingsFor(pass);
    pass.encode({"interpolate", std::string(interpolating),
                 std::array{float(x.first), float(y.first), float(x.step), float(y.step)}});
  }
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_OBJC_STATE(MPS::ImageScale)
METALLOID_GETTER(MPS::ImageScale, const MPS::ScaleTransform*, scaleTransform,
                 self.transform ? &*self.transform : nullptr)

void MPS::ImageScale::setScaleTransform(const ScaleTransform* transform) {
  with(this, [&](auto& self) { self.transform = transform ? std::optional(*transform) : std::nullopt; });
}

METALLOID_ALLOC(MPS::ImageLanczosScale)
METALLOID_ALLOC(MPS::ImageBilinearScale)

MPS::ImageLanczosScale* MPS::ImageLanczosScale::init(MTL::Device* device) {
  return static_cast<ImageLanczosScale*>(Kernel::init(device));
}

MPS::ImageBilinearScale* MPS::ImageBilinearScale::init(MTL::Device* device) {
  return static_cast<ImageBilinearScale*>(Kernel::init(device));
}
