#pragma once

#include "array.hpp"

namespace metalloid::python {

// Null for None.
MTL::Device* deviceNamed(nb::handle name);

// Chooses where work on some arrays runs, and whether the caller must wait for it.
class Placement {
public:
  // Throws if the array is on another GPU than the work.
  void add(const Array& array);

  // `wanted` may be null.
  calling::Queue& queue(MTL::Device* wanted) const;
  calling::Queue::Until until() const;

private:
  std::optional<int> gpu_;
  std::optional<void*> stream_;
  bool mustWait_ = false;
};

} // namespace metalloid::python
