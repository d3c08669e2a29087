// Machine code on the GPU.
#pragma once

#include "cuda/codegen/ptx.hpp"
#include "cuda/context.hpp"

#include <atomic>
#include <string>

namespace metalloid::cuda {

// The driver's translation of PTX for this context's GPU.
std::string assemble(Context& context, const std::string& ptx);

class Module {
public:
  // `image` is PTX, or what `assemble` made of it.
  Module(Context& context, const std::string& image, const char* entry);
  Module(const Module&) = delete;
  ~Module();

  // The context is current. `parameters` points to each of the entry's.
  void launch(Handle stream, const LaunchShape& shape, const void* const* parameters, bool mayOverlap = false) const;
  KernelNode nodeOf(const LaunchShape& shape, const void* const* parameters) const;

  // No other module of the process has it, even after this one's end.
  uint64_t serial() const { return serial_; }

private:
  void allow(uint32_t sharedMemory) const;

  static inline std::atomic<uint64_t> count_ = 0;

  Context& context_;
  const uint64_t serial_ = ++count_;
  Handle module_ = nullptr;
  Handle function_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::atomic<uint32_t> sharedMemoryAllowed_ = 0;
};

} // namespace metalloid::cuda
