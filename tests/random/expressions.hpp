#pragma once

#include "draft.hpp"

#include <optional>

namespace metalloid::test::random {

// An array in threadgroup or device memory of which each threadgroup has `length` elements, 32 for each SIMD-group.
struct Tile {
  size_t array;
  uint32_t length;
};

// What an expression may use at one point of a kernel.
struct Scope {
  std::vector<Expr> variables; // may be assigned
  std::vector<Expr> counters;
  std::vector<Expr> uniformCounters;
  std::vector<size_t> inputs;
  std::vector<Tile> tiles;
  std::vector<size_t> pureHelpers;
  std::optional<size_t> threadArray;
  std::optional<size_t> bins; // threadgroup atomics
  bool inHelper = false;
  bool acrossLanes = true;
  bool tilesAreFrozen = false; // between two barriers with no stores, so any element may be read
};

// Makes random expressions with no side effects, at most `depth` operators deep.
class Expressions {
public:
  Expressions(Draft& draft, const Scope& scope) : draft_(draft), scope_(scope) {}

  Expr value(int depth);
  Expr value(Type type, int depth);
  Expr condition(int depth);
  Expr acrossLanes(int depth);
  // These two are the same for all threads of a threadgroup.
  Expr uniform(int depth);
  Expr uniformCondition();

  Expr call(size_t helper, int depth);
  Expr tileElement(const Tile& tile, Expr index);
  // An element of the SIMD-group's own part of the tile, a different one for each lane.
  Expr ownTileElement(const Tile& tile);
  Expr threadElement(int depth);

private:
  Expr leaf();
  Expr constant();
  Expr arithmetic(const Expr& left, const Expr& right);
  Expr load(int depth);

  Draft& draft_;
  const Scope& scope_;
};

} // namespace metalloid::test::random
