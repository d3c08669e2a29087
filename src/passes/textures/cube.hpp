// Between directions and the faces of a cube, which are +X, -X, +Y, -Y, +Z and -Z.
#pragma once

#include "passes/textures/term.hpp"

namespace metalloid::passes {

constexpr unsigned cubeFaces = 6;

// Where a direction meets the cube.
class CubePoint {
public:
  explicit CubePoint(const Terms& direction);

  Term face() const { return face_; }
  // From 0 to 1, along the face's two axes.
  Terms position() const;
  // How far that moves when the direction does.
  Terms stepFor(const Terms& change) const;

private:
  Term face_;
  Terms own_; // the direction in the face's frame
};

// The face, x and y of the texel that lies at `x` and `y` of a face, where those may be one past an edge.
Terms acrossEdges(Term face, Term x, Term y, Term size);

} // namespace metalloid::passes
