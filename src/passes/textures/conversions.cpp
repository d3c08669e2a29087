#include "passes/textures/conversions.hpp"

using namespace llvm;

namespace metalloid::passes {
namespace {

using enum ir::Encoding;

constexpr int mantissaBits = 23, exponentBias = 127;
constexpr int smallBias = 15, sharedMantissaBits = 9;
constexpr int extendedZero = 384, extendedScale = 510, extendedBits = 10;

template <class Make> Terms forFour(Make make) { return {make(0U), make(1U), make(2U), make(3U)}; }

Term powerOfTwo(Term exponent) { return ((exponent + exponentBias) << mantissaBits).asFloat(); }

// To the nearest even integer, of a magnitude under 2^22. Only the low 22 bits are right.
Term roundedBits(Term x) { return (x + 0x1.8p23).asInteger(); }

Term power(Term x, double exponent) { return (x.approximate("log2") * exponent).approximate("exp2"); }

// Both curves are written so that 1 stays 1.
Term fromSrgb(Term x) { return (x > 0.04045).choose(power((x - 1).multiplyAdd(1 / 1.055, 1), 2.4), x * (1 / 12.92)); }

Term toSrgb(Term x) { return (x > 0.0031308).choose((power(x, 1 / 2.4) - 1).multiplyAdd(1.055, 1), x * 12.92); }

Term mirrored(Term (*curve)(Term), Term x) {
  const Term magnitude = curve(x.apply(Intrinsic::fabs));
  return (x < 0).choose(-magnitude, magnitude);
}

// The floats of 10 and 11 bits are halves without the sign and the last bits.
Term fromFloatBits(Term field, Term bits) {
  IRBuilder<>& builder = field.builder();
  const Term half = (field << (bits.like(15) - bits).max(0))
                        .convert(Instruction::Trunc, builder.getInt16Ty())
                        .convert(Instruction::BitCast, builder.getHalfTy());
  return (bits == 32).choose(field.asFloat(), half.convert(Instruction::FPExt, builder.getFloatTy()));
}

Term toUnsignedFloat(Term x, Term mantissa) {
  const Term positive = (x > 0).choose(x, 0), dropped = x.integer(mantissaBits) - mantissa, one = x.integer(1);
  // In a sum with this, the last bit is a subnormal's.
  const Term aligner = powerOfTwo(dropped + (1 - smallBias));
  const Term subnormal = (positive + aligner).asInteger() - aligner.asInteger();
  const Term rebiased = positive.asInteger() - ((exponentBias - smallBias) << mantissaBits);
  const Term normal = (rebiased + (one << (dropped - 1)) - 1 + (rebiased >> dropped & 1)) >> dropped;
  const Term infinity = x.integer(31) << mantissa;
  return (x != x).choose(infinity + 1, (positive < 0x1p-14).choose(subnormal, normal.min(infinity)));
}

Term toFloatBits(Term x, Term bits) {
  IRBuilder<>& builder = x.builder();
  const Term half = x.convert(Instruction::FPTrunc, builder.getHalfTy())
                        .convert(Instruction::BitCast, builder.getInt16Ty())
                        .convert(Instruction::ZExt, builder.getInt32Ty());
  return branch(
      bits >= 16, [&] { return Terms{(bits == 32).choose(x.asInteger(), half)}; },
      [&] { return Terms{toUnsignedFloat(x, (bits - 5).max(0))}; })[0];
}

Terms toSharedExponent(const Terms& channels) {
  constexpr double greatest = 511 * 128;
  const Terms held = forFour([&](unsigned each) { return channels[each].clamp(0, greatest); });
  const Term largest = held[0].max(held[1]).max(held[2]);
  const auto mantissaOf = [&](Term x, Term exponent) {
    return x.multiplyAdd(powerOfTwo(-exponent + (smallBias + sharedMantissaBits)), 0.5).toInteger();
  };
  const Term guess = ((largest.asInteger() >> mantissaBits) + (smallBias + 1 - exponentBias)).max(0);
  const Term exponent = (mantissaOf(largest, guess) == 1 << sharedMantissaBits).choose(guess + 1, guess);
  return forFour([&](unsigned each) { return each == 3 ? exponent : mantissaOf(held[each], exponent); });
}

using Case = std::pair<Term, function_ref<Terms()>>;

// The first case that holds, or else the last.
Terms firstOf(ArrayRef<Case> cases) {
  if (cases.size() == 1) return cases[0].second();
  return branch(cases[0].first, cases[0].second, [&] { return firstOf(cases.drop_front()); });
}

} // namespace

Term Format::maskOf(unsigned channel) const {
  const Term bits = bitsOf(channel);
  return (bits == 32).choose(bits.like(-1), (bits.like(1) << (bits & 31)) - 1);
}

Term Format::startOf(unsigned channel) const {
  return channel == 0 ? word_.integer(0) : startOf(channel - 1) + bitsOf(channel - 1);
}

// With its sign.
Term Format::extended(Term bits, unsigned channel) const {
  const Term spare = (-bitsOf(channel)) & 31;
  return bits << spare >> spare;
}

// `fraction` is the integer over `most + 1`.
Term Format::normalized(Term fraction, Term most) const {
  const Term divisor = most.max(1).toFloat();
  if (!most.isKnown()) return fraction * (divisor + 1) / divisor;
  // One product is right to the last bit of a half, but not of a float.
  if (type_ == ir::ColorType::Half) return fraction * ((divisor + 1) / divisor);
  return fraction.multiplyAdd(divisor.like(1) / divisor, fraction);
}

// The channel's bits become those of a float where they lie, which on a GPU is quicker than a conversion.
Term Format::fractionOf(const Terms& texel, unsigned channel) const {
  const Term start = startOf(channel), end = (start & 31) + bitsOf(channel);
  const Term shift = (end > mantissaBits).choose(((start & 31) >= 16).choose(start.like(16), start & 31), 0);
  const Term bits = pick(start >> 5, texel).shiftedOut(shift) & maskOf(channel) << ((start & 31) - shift);
  const Term base = powerOfTwo(shift - end + mantissaBits);
  return (bits | base.asInteger()).asFloat() - base;
}

Terms Format::decodeReals(const Terms& texel, const Terms& fields) const {
  const auto unorm = [&](unsigned each) { return normalized(fractionOf(texel, each), maskOf(each)); };
  const auto snorm = [&](unsigned each) {
    return normalized(extended(fields[each], each).toFloat() * powerOfTwo(-bitsOf(each) + 1), maskOf(each) >> 1)
        .max(-1);
  };
  const auto srgb = [&](unsigned each) { return each == 3 ? unorm(each) : fromSrgb(unorm(each)); };
  const auto real = [&](unsigned each) { return fromFloatBits(fields[each], bitsOf(each)); };
  const auto shared = [&](unsigned each) {
    return fields[each].toFloat() * powerOfTwo(fields[3] - (smallBias + sharedMantissaBits));
  };
  const auto wide = [&](unsigned each) {
    const Term x = ((fields[each] >> (bitsOf(each) - extendedBits).max(0)) - extendedZero).toFloat() / extendedScale;
    return each == 3 ? x.clamp(0, 1) : is(ExtendedSrgb).choose(mirrored(fromSrgb, x), x);
  };
  return firstOf({{is(Float), [&] { return forFour(real); }},
                  {is(Snorm), [&] { return forFour(snorm); }},
                  {is(Srgb), [&] { return forFour(srgb); }},
                  {is(SharedExponent), [&] { return forFour(shared); }},
                  {isExtended(), [&] { return forFour(wide); }},
                  {is(Unorm), [&] { return forFour(unorm); }}});
}

Terms Format::encodeReals(const Terms& channels) const {
  const auto quantized = [&](Term x, unsigned each) { return roundedBits(x.clamp(0, 1) * maskOf(each).toFloat()); };
  const auto withoutNan = [&](unsigned each) { return (channels[each] == channels[each]).choose(channels[each], 0); };
  const auto unorm = [&](unsigned each) { return quantized(channels[each], each); };
  const auto snorm = [&](unsigned each) {
    return roundedBits(withoutNan(each).clamp(-1, 1) * (maskOf(each) >> 1).toFloat());
  };
  const auto srgb = [&](unsigned each) { return quantized(each == 3 ? channels[3] : toSrgb(channels[each]), each); };
  const auto real = [&](unsigned each) { return toFloatBits(channels[each], bitsOf(each)); };
  const auto wide = [&](unsigned each) {
    const Term x = withoutNan(each),
               curved = each == 3 ? x.clamp(0, 1) : is(ExtendedSrgb).choose(mirrored(toSrgb, x), x);
    const Term level = curved.multiplyAdd(extendedScale, extendedZero).clamp(0, (1 << extendedBits) - 1);
    return roundedBits(level) << (bitsOf(each) - extendedBits).max(0);
  };
  return firstOf({{is(Float), [&] { return forFour(real); }},
                  {is(Snorm), [&] { return forFour(snorm); }},
                  {is(Srgb), [&] { return forFour(srgb); }},
                  {is(SharedExponent), [&] { return toSharedExponent(channels); }},
                  {isExtended(), [&] { return forFour(wide); }},
                  {is(Unorm), [&] { return forFour(unorm); }}});
}

Terms Format::channelsOf(const Terms& texel) const {
  const Terms fields = forFour([&](unsigned each) {
    const Term start = startOf(each);
    return pick(start >> 5, texel).shiftedOut(start & 31) & maskOf(each);
  });
  if (isReal()) return decodeReals(texel, fields);
  return forFour([&](unsigned each) { return is(Sint).choose(extended(fields[each], each), fields[each]); });
}

Terms Format::componentsOf(const Terms& channels) const {
  Terms sources = channels;
  sources.append({number(0), number(1)});
  return forFour([&](unsigned each) { return pick(sourceOf(each), sources); });
}

Terms Format::texelOf(const Terms& components) const {
  const Terms channels = forFour([&](unsigned channel) {
    Term found = number(0);
    for (const unsigned each : {3, 2, 1, 0}) found = (sourceOf(each) == channel).choose(components[each], found);
    return found;
  });
  const auto saturated = [&](unsigned each) {
    const Term x = channels[each], mask = maskOf(each), most = mask.shiftedOut(1);
    return is(Sint).choose(x.clamp(!most, most), x.isBelow(mask).choose(x, mask));
  };
  const Terms fields = isReal() ? encodeReals(channels) : forFour(saturated);
  return forFour([&](unsigned word) {
    Term bits = word_.integer(0);
    for (unsigned each = word; each < 4; ++each) {
      const Term start = startOf(each);
      bits = bits | ((start >> 5) == word).choose((fields[each] & maskOf(each)) << (start & 31), 0);
    }
    return bits;
  });
}

} // namespace metalloid::passes
