#include "passes/textures/sampling.hpp"

#include "passes/textures/cube.hpp"
#include "passes/textures/whole_positions.hpp"

using namespace llvm;

namespace metalloid::passes {
namespace {

using Settings = ir::SamplerSettings;
using enum ir::AddressMode;

// As texture units do, a position is rounded to so many bits within a texel. So one that is meant to lie on a texel's
// edge or center does, though it was divided by the texture's size.
constexpr int fractionBits = 8, wholeTexel = 1 << fractionBits;

// The two texels along one axis that a filter weighs.
struct Pair {
  Terms index, isInside;
  Term weight; // of the second, out of `wholeTexel`
};

class Sampler {
public:
  Sampler(const Image& image, Sample request) : image_(image), format_(image.format()), request_(std::move(request)) {}

  Terms run(LinearFilter hardware) {
    // A null texture has no slice, and nothing is loaded from it.
    slice_ = request_.slice;
    const Term layers = image_.isCube() ? image_.slices() / cubeFaces : image_.slices();
    if (!slice_.is(0)) slice_ = slice_.isBelow(layers).choose(slice_, layers - 1);
    if (image_.isCube()) moveToFace();

    const Term detail = levelOfDetail();
    const Term magnifies = field(Settings::magField) != 0, minifies = field(Settings::minField) != 0;
    const Term mayFilter = slice_.integer(format_.isReal()) != 0;
    isLinear_ = gathers() || (mayFilter && (detail > 0).choose(minifies, magnifies));
    if (isPlainLinearFilter())
      if (const Terms channels = hardware(cast<ConstantInt>(request_.sampler.value())->getZExtValue(),
                                          request_.position[0], request_.position[1]);
          !channels.empty())
        return format_.componentsOf(channels);
    Term taps =
        (isLinear_.is(0) ? isLinear_ : gathers() || magnifies || minifies).choose(slice_.like(1 << image_.axes()), 1);
    // The code for any format is too long to repeat.
    if (!format_.isKnown() && !taps.is(1)) taps = (format_.size() != 0).choose(taps, 1);

    const Term filter = format_.hasMipmaps().choose((!gathers()).choose(field(Settings::mipField), 0), 0);
    const Term level = (filter == ir::MipFilter::None || detail.is(0))
                           .choose(detail.like(0), detail.clamp(0, (image_.levels() - 1).max(0).toFloat()));
    const Term blends = mayFilter && filter == ir::MipFilter::Linear && !level.is(0);
    const Term first = blends.choose(level, (level - 0.5).apply(Intrinsic::ceil)).toInteger();
    const Term share = blends.choose(level - first.toFloat(), 0);
    return repeat(blends.choose(first.like(2), 1), start(), [&](Term turn, const Terms& sums) {
      const Term own = (turn != 0 && share > 0).choose(first + 1, first);
      return addLevel(own, (turn == 0).choose(share.like(1) - share, share), taps, sums);
    });
  }

private:
  Term field(ir::BitField bits) const { return request_.sampler.field(bits); }
  Term gathers() const { return request_.gives >= ir::SampleResult::GatheredComparisons; }
  Term reduces(ir::FilterReduction how) const { return !gathers() && field(Settings::reductionField) == how; }

  bool isPlainLinearFilter() const {
    const Term isPlain = request_.gives == ir::SampleResult::Color && reduces(ir::FilterReduction::Average) &&
                         !format_.hasMipmaps() && request_.offset[0] == 0 && request_.offset[1] == 0;
    return request_.sampler.isKnown() && (isLinear_ && isPlain).is(true);
  }

  void moveToFace() {
    const CubePoint point(request_.position);
    face_ = point.face();
    request_.position = point.position();
    if (!hasGradients()) return;
    request_.stepX = point.stepFor(request_.stepX);
    request_.stepY = point.stepFor(request_.stepY);
  }

  bool hasGradients() const {
    return !all_of(concat<const Term>(request_.stepX, request_.stepY), [](Term step) { return step.is(0); });
  }

  Term scaleOf(Term size) const {
    return image_.isCube() ? size.toFloat() : (field(Settings::pixelsField) != 0).choose(size.real(1), size.toFloat());
  }

  Term levelOfDetail() const {
    const auto squaredLength = [&](const Terms& step) {
      Term sum = slice_.real(0);
      for (unsigned axis = 0; axis < image_.axes(); ++axis) {
        const Term texels = step[axis] * scaleOf(image_.size(axis, slice_.like(0)));
        sum = texels.multiplyAdd(texels, sum);
      }
      return sum;
    };
    const auto inLevels = [&](Term steps) { return steps.toFloat() * (1 / Settings::stepsInALevel); };
    const unsigned spare = 32 - Settings::biasField.width;
    const Term bias = inLevels(field(Settings::biasField) << spare >> spare);
    const Term detail = hasGradients() ? squaredLength(request_.stepX)
                                             .max(squaredLength(request_.stepY))
                                             .approximate("log2")
                                             .multiplyAdd(0.5, bias)
                                             .max(request_.level)
                                       : request_.level + bias;
    return detail.clamp(inLevels(field(Settings::minLevelField)), inLevels(field(Settings::maxLevelField)));
  }

  // The first texel of the pair, and the weight of the second. With a period, that texel lies within one of its ends.
  std::pair<Term, Term> locate(unsigned axis, Term size, Term repeats, Term period) const {
    const Term scale = scaleOf(size), offset = request_.offset[axis],
               back = isLinear_.choose(size.like(wholeTexel / 2), 0);
    const auto split = [&](Term whole, Term at) {
      const Term fixed = at.apply(Intrinsic::rint).toInteger() - back;
      return std::pair(whole.multiplyAdd(1, fixed >> fractionBits), isLinear_.choose(fixed & (wholeTexel - 1), 0));
    };
    if (const auto known = scale.is(1) && repeats.is(0) ? asWholePosition(request_.position[axis]) : std::nullopt)
      return split(known->whole + offset, size.real(known->rest * wholeTexel));
    Term at = request_.position[axis] * (scale * wholeTexel);
    if (!offset.is(0)) at = at + (offset * wholeTexel).toFloat();
    const Term length = period.toFloat() * wholeTexel;
    at = repeats.choose((at * (at.like(1) / length)).apply(Intrinsic::floor).multiplyAdd(-length, at), at);
    return split(size.like(0), at.clamp(-0x1p30, 0x1p30));
  }

  Pair pairAlong(unsigned axis, Term level) const {
    const Term size = image_.size(axis, level);
    const Term mode = image_.isCube() ? size.like(ClampToEdge) : field(Settings::addressField[axis]);
    const Term repeats = mode == Repeat || mode == MirroredRepeat, period = (mode == Repeat).choose(size, size * 2);
    const auto [first, weight] = locate(axis, size, repeats, period);
    Pair pair{.weight = weight};
    // A texel with no weight must not count where it may be infinite or the least, nor for the checker.
    const Term isHarmless =
        format_.isKnown() ? !format_.is(ir::Encoding::Float) && reduces(ir::FilterReduction::Average) : gathers();
    for (Term index :
         {first, first + ((isHarmless && !weight.isKnown()) || gathers() || weight != 0).choose(first.like(1), 0)}) {
      const Term hasBorder = mode == ClampToZero || mode == ClampToBorder;
      pair.isInside.push_back(!hasBorder || index.isBelow(size));
      index = repeats.choose((index < 0).choose(index + period, (index < period).choose(index, index - period)), index);
      index = (mode == MirroredRepeat && index >= size).choose(period - 1 - index, index);
      index = (mode == MirrorClampToEdge && index < 0).choose(!index, index);
      const Term clamped = hasBorder.choose(index, index.clamp(0, size - 1));
      pair.index.push_back(image_.isCube() ? isLinear_.choose(index.clamp(-1, size), clamped) : clamped);
    }
    return pair;
  }

  // The texel's bit for each axis says which of the pair it is.
  std::pair<Texel, Term> texelAt(ArrayRef<Pair> pairs, Term corner, Term level) const {
    Texel texel{.slice = slice_, .level = level};
    Term isInside = corner == corner;
    for (const auto [axis, pair] : enumerate(pairs)) {
      texel.position.push_back(pick(corner >> axis & 1, pair.index));
      isInside = isInside && pick(corner >> axis & 1, pair.isInside);
    }
    if (!image_.isCube()) return {texel, isInside};
    const Terms moved = isLinear_.is(0)
                            ? Terms{face_, texel.position[0], texel.position[1]}
                            : acrossEdges(face_, texel.position[0], texel.position[1], image_.size(0, level));
    return {{{moved[1], moved[2]}, slice_ * cubeFaces + moved[0], level}, isInside};
  }

  Terms border() const {
    Term color = slice_.like(ir::BorderColor::TransparentBlack);
    for (unsigned axis = 0; axis < image_.axes(); ++axis)
      color = (field(Settings::addressField[axis]) == ClampToBorder).choose(field(Settings::borderField), color);
    const Term gray = (color == ir::BorderColor::OpaqueWhite).choose(format_.number(1), 0);
    return {gray, gray, gray, (color != ir::BorderColor::TransparentBlack).choose(format_.number(1), 0)};
  }

  // A comparison has a bit for each of less, equal and greater.
  Term compared(Term depth) const {
    const Term reference = format_.is(ir::Encoding::Float).choose(request_.reference, request_.reference.clamp(0, 1));
    const Term outcome = (reference < depth).choose(slice_.like(1), (reference == depth).choose(slice_.like(2), 4));
    return ((field(Settings::comparisonField) & outcome) != 0).choose(depth.like(1), 0);
  }

  Terms start() const {
    if (!format_.isReal()) return Terms(4, format_.number(0));
    const Term endless = slice_.real(INFINITY);
    return Terms(4, reduces(ir::FilterReduction::Minimum)
                        .choose(endless, reduces(ir::FilterReduction::Maximum).choose(-endless, -0.0)));
  }

  Term added(Term sum, Term value, Term weight) const {
    if (!format_.isReal()) return value;
    return reduces(ir::FilterReduction::Minimum)
        .choose(sum.min(value),
                reduces(ir::FilterReduction::Maximum).choose(sum.max(value), value.multiplyAdd(weight, sum)));
  }

  Terms addLevel(Term level, Term share, Term taps, const Terms& initial) const {
    SmallVector<Pair, 3> pairs;
    for (unsigned axis = 0; axis < image_.axes(); ++axis) pairs.push_back(pairAlong(axis, level));
    return repeat(taps, initial, [&](Term corner, Terms sums) {
      const auto [texel, isInside] = texelAt(pairs, corner, level);
      Terms color = image_.colorAt(texel, isInside, border());
      if (format_.isReal())
        color[0] =
            (request_.gives == ir::SampleResult::Comparison || request_.gives == ir::SampleResult::GatheredComparisons)
                .choose(compared(color[0]), color[0]);
      Term weight = share;
      for (const auto [axis, pair] : enumerate(pairs)) {
        const Term second = pair.weight.toFloat() * (1.0 / wholeTexel);
        weight = weight * pick(corner >> axis & 1, {second.like(1) - second, second});
      }
      const Term gathered = pick((request_.gives - ir::SampleResult::Gather).max(0), color);
      // From the lower left, against the clock.
      constexpr int gatheredCorners[] = {2, 3, 1, 0};
      for (const auto [index, sum] : enumerate(sums))
        sum = gathers().choose((corner == gatheredCorners[index]).choose(gathered, sum),
                               added(sum, color[index], weight));
      return sums;
    });
  }

  const Image& image_;
  const Format& format_;
  Sample request_;
  Term slice_, face_, isLinear_;
};

} // namespace

Terms sample(const Image& image, const Sample& request, LinearFilter filter) {
  return Sampler(image, request).run(filter);
}

} // namespace metalloid::passes
