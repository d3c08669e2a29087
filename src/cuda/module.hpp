// Machine code on the GPU.
#pragma once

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
  void launch(Handle stream, const std::array<uint32_t, 3>& blocks, uint32_t threadsPerBlock, uint32_t sharedMemory,
              const void* const* parameters) const;

private:
  Context& context_;
  Handle module_ = nullptr;
  Handle function_ = nullptr;
  mutable std::mutex mutex_;
  mutable std::atomic<uint32_t> sharedMemoryAllowed_ = 0;
};

} // namespace metalloid::cuda
