// A kernel as every engine receives it.
#pragma once

#include "engine/variants.hpp"

namespace metalloid::engine {

// Safe to share between threads.
class Kernel {
public:
  // Throws an Error if the kernel cannot become a pipeline.
  Kernel(const ir::Library& library, const ir::KernelInfo& info, std::span<const ir::ConstantValue> constants,
         passes::Instrument instrument = nullptr);

  const passes::PreparedKernel& prepared() const { return prepared_; }

  // The cache key for code that is compiled from this kernel. `target` names all else that the code depends on.
  std::string key(const ir::Variant& variant, std::string_view target) const;

private:
  std::string key_;
  passes::PreparedKernel prepared_;
};

} // namespace metalloid::engine
