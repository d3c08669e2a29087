// Compiled MSL: what an .air or a .metallib file holds.
#pragma once

#include "ir/reflection.hpp"

#include <memory>
#include <span>
#include <string_view>

namespace metalloid::ir {

// Immutable, and safe to share between threads.
class Library {
public:
  // Opens the bytes of a .metallib or an .air. Throws an Error that names the cause if they are neither.
  static std::shared_ptr<const Library> open(std::string bytes);

  std::span<const KernelInfo> kernels() const;
  const KernelInfo* findKernel(std::string_view name) const;
  std::span<const FunctionConstant> functionConstants() const;

  // Differs between any two libraries that differ.
  const std::string& digest() const;
};

} // namespace metalloid::ir
