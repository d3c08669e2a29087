// A kernel on one device.
#pragma once

#include "engine/kernel.hpp"

#include <memory>

namespace metalloid::engine {

class Device;

// One variant of a kernel, ready to run. Each engine has its own kind.
class Code {
public:
  explicit Code(const ir::Variant& variant) : variant_(variant) {}
  virtual ~Code() = default;

  const ir::Variant& variant() const { return variant_; }

private:
  ir::Variant variant_;
};

// Safe to share between threads.
class Pipeline {
public:
  Pipeline(Device& device, const ir::Library& library, const ir::KernelInfo& info,
           std::span<const ir::ConstantValue> constants, passes::Instrument instrument = nullptr);

  const Kernel& kernel() const { return kernel_; }
  const passes::PreparedKernel& prepared() const { return kernel_.prepared(); }

  // Compiles the code unless an earlier launch has needed it.
  const Code& codeFor(const ir::Launch& launch);

  // Compiles the variants that Variants::reserve names.
  void precompile(const ir::Extent& groupSize);

private:
  const Code& codeOf(const ir::Variant& variant);

  Device& device_;

  const Kernel kernel_;
  Variants variants_{kernel_.prepared()};
  std::mutex mutex_;
  std::vector<std::unique_ptr<Code>> compiled_;
};

} // namespace metalloid::engine
