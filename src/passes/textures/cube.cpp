#include "passes/textures/cube.hpp"

using namespace llvm;

namespace metalloid::passes {
namespace {

// To the right on the face, down it, and out of it.
Terms inFrameOf(Term face, const Terms& vector) {
  const Term x = vector[0], y = vector[1], z = vector[2];
  return {pick(face, {-z, z, x, x, x, -x}), pick(face, {-y, -y, z, -z, -y, -y}), pick(face, {x, -x, y, -y, z, -z})};
}

Terms fromFrameOf(Term face, Term right, Term down, Term out) {
  return {pick(face, {out, -out, right, right, right, -right}), pick(face, {-down, -down, out, -out, -down, -down}),
          pick(face, {-right, right, down, -down, out, -out})};
}

} // namespace

CubePoint::CubePoint(const Terms& direction) {
  const auto length = [&](unsigned axis) { return direction[axis].apply(Intrinsic::fabs); };
  const auto faceOn = [&](unsigned axis) {
    return (direction[axis] < 0).choose(direction[axis].integer(2 * axis + 1), 2 * axis);
  };
  face_ =
      (length(2) >= length(0).max(length(1))).choose(faceOn(2), (length(1) >= length(0)).choose(faceOn(1), faceOn(0)));
  own_ = inFrameOf(face_, direction);
}

Terms CubePoint::position() const {
  return {(own_[0] / own_[2]).multiplyAdd(0.5, 0.5), (own_[1] / own_[2]).multiplyAdd(0.5, 0.5)};
}

Terms CubePoint::stepFor(const Terms& change) const {
  const Terms moved = inFrameOf(face_, change);
  const auto along = [&](unsigned axis) { return (moved[axis] - own_[axis] * moved[2] / own_[2]) * 0.5 / own_[2]; };
  return {along(0), along(1)};
}

Terms acrossEdges(Term face, Term x, Term y, Term size) {
  const auto fromCenter = [&](Term index) { return (index * 2 + 1 - size).toFloat(); };
  const CubePoint point(fromFrameOf(face, fromCenter(x), fromCenter(y), size.toFloat()));
  const Terms position = point.position();
  const auto indexAt = [&](Term at) { return (at * size.toFloat()).clamp(0, (size - 1).max(0).toFloat()).toInteger(); };
  return {point.face(), indexAt(position[0]), indexAt(position[1])};
}

} // namespace metalloid::passes
