// Every math function against a double reference, within the bounds of the specification's chapter 8: floats of every
// magnitude, and all halves. SWEEP_BITS=n tries 2^n floats for each.
#include "rig.hpp"

#include <bit>
#include <cmath>
#include <cstdlib>
#include <numbers>

namespace metalloid::test {
namespace {

using std::numbers::pi;
constexpr double infinity = INFINITY;
// A bound for where the specification sets none.
constexpr double undefined = -1;

struct Format {
  const char* name;
  int digits, minExponent, maxExponent;

  double ulp(double value) const {
    return std::ldexp(1.0, std::clamp(std::ilogb(value), minExponent, maxExponent) + 1 - digits);
  }
  double overflow() const { return std::ldexp(2.0, maxExponent); }
};

constexpr Format floatFormat{"float", 24, -126, 127}, halfFormat{"half", 11, -14, 15};

// The largest error that fast math may make, given one ulp of the true result.
using Bound = double (*)(double x, double y, double ulp);

struct Function {
  const char* name;
  const char* expression;
  double (*reference)(double x, double y);
  double ulps;
  // Null if fast math is as accurate.
  Bound fast = nullptr;

  friend std::ostream& operator<<(std::ostream& out, const Function& function) { return out << function.name; }
};

#define IS(...) []([[maybe_unused]] double x, [[maybe_unused]] double y) -> double { return __VA_ARGS__; }
#define FAST(...)                                                                                                      \
  []([[maybe_unused]] double x, [[maybe_unused]] double y, [[maybe_unused]] double ulp) -> double {                    \
    return __VA_ARGS__;                                                                                                \
  }
#define UNARY(name, ...) {#name, #name "(x)", IS(std::name(x)), __VA_ARGS__}
#define BINARY(name, ...) {#name, #name "(x, y)", IS(std::name(x, y)), __VA_ARGS__}

double sinPi(double x) {
  const double turn = std::remainder(x, 2), folded = std::abs(turn) > 0.5 ? std::copysign(1, turn) - turn : turn;
  return folded == 0 ? std::copysign(0, x) : std::sin(pi * folded);
}
double cosPi(double x) { return std::sin(pi * (0.5 - std::abs(std::remainder(x, 2)))); }
bool isOrdinary(double x) { return std::isfinite(x) && x != 0; }

double powr(double x, double y) {
  const bool indefinite =
      x < 0 || std::isnan(x) || std::isnan(y) || (x == 1 && std::isinf(y)) || (!isOrdinary(x) && y == 0);
  return indefinite ? NAN : std::pow(std::abs(x), y);
}

// Table 8.2 defines some functions by a formula. Their bounds follow from those of its parts.
constexpr Bound fastAngle = FAST(std::abs(x) <= pi ? 0x1p-13 : undefined);
constexpr Bound fastExponential = FAST(std::isinf(x) ? 0 : (3 + std::floor(std::abs(2 * x))) * ulp);
constexpr Bound fastDivision = FAST(std::abs(y) >= 0x1p-126 && std::abs(y) <= 0x1p126 ? 2.5 * ulp : undefined);
constexpr Bound fastPower =
    FAST(x > 0 && std::isfinite(x) && std::abs(y) < 1e4 ? (3 + 3 * std::abs(y) + 7 * std::abs(y * std::log2(x))) * ulp
                                                        : undefined);
constexpr Bound fastTangent = FAST(std::abs(x) <= pi && std::abs(std::cos(x)) > 0x1p-10
                                       ? 0x1p-12 * (1 + std::abs(std::tan(x))) / std::abs(std::cos(x))
                                       : undefined);
double fastLogarithm(double x, double nearOne, double elsewhere) {
  return x <= 0 ? undefined : x >= 0.5 && x <= 2 ? nearOne : elsewhere;
}

const Function functions[] = {
    {"add", "x + y", IS(x + y), 0.5},
    {"multiply", "x * y", IS(x * y), 0.5},
    {"quotient", "x / y", IS(x / y), 0.5, fastDivision},
    {"divide", "divide(x, y)", IS(x / y), 0.5, fastDivision},
    {"reciprocal", "T(1) / x", IS(1 / x), 0.5,
     FAST(std::abs(x) >= 0x1p-126 && std::abs(x) <= 0x1p126 ? ulp : undefined)},
    UNARY(acos, 4),
    UNARY(acosh, 4),
    UNARY(asin, 4),
    UNARY(asinh, 4),
    UNARY(atan, 5),
    BINARY(atan2, 6),
    UNARY(atanh, 5),
    UNARY(ceil, 0),
    {"copysign", "copysign(x, y)", IS(std::copysign(x, y)), 0},
    UNARY(cos, 4, fastAngle),
    UNARY(cosh, 4),
    {"cospi", "cospi(x)", IS(cosPi(x)), 4},
    UNARY(exp, 4, fastExponential),
    UNARY(exp2, 4, fastExponential),
    {"exp10", "exp10(x)", IS(std::pow(10, x)), 4, FAST(std::isinf(x) ? 0 : (4 + std::abs(10 * x)) * ulp)},
    UNARY(fabs, 0),
    BINARY(fdim, 0.5),
    UNARY(floor, 0),
    {"fma", "fma(x, x, y)", IS(std::fma(x, x, y)), 0.5},
    {"fmax", "fmax(x, y) + T(0)", IS(std::fmax(x, y) + 0), 0},
    {"fmin", "fmin(x, y) + T(0)", IS(std::fmin(x, y) + 0), 0},
    BINARY(fmod, 0),
    {"fract", "fract(x)", IS(x - std::floor(x)), 1},
    {"frexp", "frexp(x, exponent)", IS(isOrdinary(x) ? std::ldexp(x, -1 - std::ilogb(x)) : x), 0},
    {"frexpExponent", "(frexp(x, exponent), exponent)", IS(isOrdinary(x) ? std::ilogb(x) + 1 : 0), 0},
    {"ilogb", "clamp(ilogb(x), -999, 999)",
     IS(isOrdinary(x)   ? std::ilogb(x)
        : std::isinf(x) ? 999
                        : -999),
     0},
    // The exponent comes from y's bits, which a conversion need not keep in a NaN.
    {"ldexp", "ldexp(x, isnan(y) ? 0 : int(as_type<uint>(float(y)) >> 13 & 511) - 256)",
     IS(std::ldexp(x, std::isnan(y) ? 0 : int(std::bit_cast<uint32_t>(float(y)) >> 13 & 511) - 256)), 0.5},
    UNARY(log, 4, FAST(fastLogarithm(x, 0x1p-21, 3 * ulp))),
    UNARY(log2, 4, FAST(fastLogarithm(x, 0x1p-22, 2 * ulp))),
    UNARY(log10, 4, FAST(fastLogarithm(x, 0x1p-22, 5 * ulp))),
    {"modf", "modf(x, part)", IS(std::modf(x, &y)), 0},
    {"modfWhole", "(modf(x, part), part)", IS(std::trunc(x)), 0},
    BINARY(pow, 16, fastPower),
    {"powr", "powr(x, y)", powr, 16, fastPower},
    UNARY(rint, 0),
    UNARY(round, 0),
    {"rsqrt", "rsqrt(x)", IS(1 / std::sqrt(x)), 0.5, FAST(2 * ulp)},
    UNARY(sin, 4, fastAngle),
    {"sincos", "sincos(x, part)", IS(std::sin(x)), 4, fastAngle},
    {"sincosCosine", "(sincos(x, part), part)", IS(std::cos(x)), 4, fastAngle},
    UNARY(sinh, 4),
    {"sinpi", "sinpi(x)", IS(sinPi(x)), 4},
    UNARY(sqrt, 0.5, FAST(4.5 * ulp)),
    UNARY(tan, 6, fastTangent),
    UNARY(tanh, 5, FAST(std::abs(x) > 10 ? 0 : 0x1p-20)),
    {"tanpi", "tanpi(x)", IS(sinPi(x) / cosPi(x)), 6},
    UNARY(trunc, 0),
};

struct Arguments {
  float x, y;
};

std::vector<Arguments> pairsOfEdges(float largest) {
  const float edges[] = {0.0f, 0.25f, 0.5f, 1, 1.5f, 2, 3, 2047, largest, INFINITY, NAN};
  std::vector<Arguments> pairs;
  for (const float x : edges)
    for (const float y : edges) pairs.insert(pairs.end(), {{x, y}, {-x, y}, {x, -y}, {-x, -y}});
  return pairs;
}

// Half are spread over all bit patterns, and the rest where functions vary most, and where a power stays finite.
std::vector<Arguments> floatArguments() {
  const char* bits = std::getenv("SWEEP_BITS");
  const uint32_t count = 1U << (bits ? std::stoi(bits) : 17);
  std::vector<Arguments> pairs = pairsOfEdges(std::numeric_limits<float>::max());
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same on every run
  const auto between = [&](double low, double high) { return float(low + (high - low) * 0x1p-32 * double(random())); };
  const auto normal = [](uint32_t pattern) {
    const auto value = std::bit_cast<float>(pattern);
    return std::isnormal(value) ? value : 1.0f;
  };
  for (uint32_t i = 0; i < count / 2; ++i) pairs.push_back({normal(i * 0x9E3779B1), normal(random())});
  for (uint32_t i = 0; i < count / 8; ++i) {
    const float base = between(0.5, 2);
    pairs.insert(pairs.end(), {{between(-1, 1), between(-1, 1)},
                               {between(-8, 8), std::rint(between(-20, 20))},
                               {between(-160, 160), between(-9, 9)},
                               {base, between(-130, 130) / std::log2(base)}});
  }
  return pairs;
}

std::vector<Arguments> halfArguments() {
  const auto value = [](uint16_t bits) {
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                                      : std::ldexp(float(fraction + (exponent ? 1024 : 0)), std::max(exponent, 1) - 25);
    return bits >> 15 ? -size : size;
  };
  std::vector<Arguments> pairs = pairsOfEdges(65504);
  for (uint32_t bits = 0; bits < 65536; ++bits) pairs.push_back({value(bits), value(bits * 40503)});
  // The sign of a NaN need not survive a conversion.
  for (Arguments& pair : pairs) pair.y = std::isnan(pair.y) ? NAN : pair.y;
  return pairs;
}

bool isWithin(double got, double want, double bound, const Format& format, bool signedZeros) {
  if (std::isnan(want) || std::isnan(got)) return std::isnan(want) && std::isnan(got);
  if (got == 0 && want == 0) return !signedZeros || std::signbit(got) == std::signbit(want);
  // A denormal float may be flushed.
  if (got == 0 && std::abs(want) < 0x1p-126 + bound) return true;
  const auto finite = [&](double value) { return std::clamp(value, -format.overflow(), format.overflow()); };
  return bound == 0 ? got == want || got == float(want) : std::abs(finite(got) - finite(want)) <= bound;
}

class Accuracy : public Rig, public testing::WithParamInterface<Function> {
public:
  void sweep(const Format& format, bool fastMath, const std::vector<Arguments>& arguments,
             const std::function<double(double x, double y, double ulp)>& boundAt) {
    const Function& function = GetParam();
    MTL::CompileOptions* options = safeMath();
    options->setFastMathEnabled(fastMath);
    const std::string source = prelude + "using T = " + format.name + R"(;
      kernel void k(const device float2* in, device float* out, uint i [[thread_position_in_grid]]) {
        T x = T(in[i].x), y = T(in[i].y), part;
        int exponent;
        out[i] = float()" + function.expression +
                               ");}";
    MTL::Buffer* out = output<float>(arguments.size());
    run(pipeline(library(source, options)), {buffer(arguments), out}, size(arguments.size()), size(256));

    const std::vector<float> results = read<float>(out);
    double worst = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      const auto [x, y] = arguments[i];
      const double got = results[i], want = function.reference(x, y), ulp = format.ulp(want),
                   bound = boundAt(x, y, ulp);
      // Fast math leaves NaNs undefined, and the sign of a NaN is never defined.
      if (bound < 0 || (fastMath && (std::isnan(x + y) || std::isnan(want)))) continue;
      if (std::isnan(y) && function.name == std::string_view("copysign")) continue;
      if (!isWithin(got, want, bound, format, !fastMath))
        FAIL() << std::setprecision(9) << "for x = " << x << ", y = " << y << " got " << got << ", not " << want;
      if (std::isnormal(results[i]) && std::abs(want) < infinity) worst = std::max(worst, std::abs(got - want) / ulp);
    }
    RecordProperty("worst_ulps", std::to_string(worst));
  }

  void sweepFloats(bool fastMath) {
    static const std::vector<Arguments> arguments = floatArguments();
    const Function& function = GetParam();
    sweep(floatFormat, fastMath, arguments, [&](double x, double y, double ulp) {
      return fastMath && function.fast ? function.fast(x, y, ulp) : function.ulps * ulp;
    });
  }

  void sweepHalves(bool fastMath) {
    static const std::vector<Arguments> arguments = halfArguments();
    sweep(halfFormat, fastMath, arguments,
          [](double, double, double ulp) { return std::min(GetParam().ulps, 1.0) * ulp; });
  }
};

TEST_P(Accuracy, PreciseFloat) { sweepFloats(false); }
TEST_P(Accuracy, FastFloat) { sweepFloats(true); }
TEST_P(Accuracy, PreciseHalf) { sweepHalves(false); }
TEST_P(Accuracy, FastHalf) { sweepHalves(true); }

INSTANTIATE_TEST_SUITE_P(Math, Accuracy, testing::ValuesIn(functions), testing::PrintToStringParamName());

} // namespace
} // namespace metalloid::test
