// Which variant of a kernel a launch gets.
#pragma once

#include "ir/launch.hpp"
#include "passes/prepare/prepare.hpp"

#include <mutex>

namespace metalloid::engine {

// The facts of a Variant that only some engines have a use for.
struct OptionalFacts {
  bool inlineBytes = false; // a binding whose bit is set then needs no address
  bool outgrowsCaches = false;
  bool strideZeros = false;
};

// As `constant T& value`, which is how kernels take their parameters.
bool isConstantReference(const ir::Argument& argument);

// Safe to share between threads.
class Variants {
public:
  explicit Variants(const passes::PreparedKernel& kernel) : kernel_(kernel) {}

  // The first few kinds of launch get a variant of their own, and the rest share general ones.
  ir::Variant choose(const ir::Launch& launch, OptionalFacts wanted);

  // The variants of whole threadgroups of this size on separate buffers, for grids of all sizes. Some may be the same.
  // Such launches get them from here on, however many kinds of launch there have been.
  std::vector<ir::Variant> reserve(const ir::Extent& groupSize, OptionalFacts wanted);

private:
  struct Known {
    ir::Variant variant; // with no fact about strides, formats or samplers
    bool isReserved = false;
    std::vector<ir::StrideZeros> strides;
    std::vector<std::vector<uint64_t>> settings;
  };

  Known& find(const ir::Variant& variant);

  const passes::PreparedKernel& kernel_;
  std::mutex mutex_;
  std::vector<Known> known_;
  size_t specialized_ = 0; // of those
};

} // namespace metalloid::engine
