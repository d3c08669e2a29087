#pragma once

#include "engine/batch.hpp"

namespace metalloid::cuda {

// Finds runs of dispatches whose order does not matter.
class Independence {
public:
  // Whether the dispatch joins the current run. If not, it begins the next.
  bool admit(const engine::Dispatch& dispatch, const ir::Launch& launch, bool mayJoin);

private:
  struct Access {
    Range range;
    bool writes;
  };

  std::vector<Access> accesses_; // of the run
  size_t ordered_ = 0;           // of those, which the program wants done before the last dispatch
};

} // namespace metalloid::cuda
