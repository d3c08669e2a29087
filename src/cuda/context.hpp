// One GPU's primary context, which PyTorch and other users of CUDA's runtime share.
#pragma once

#include "cuda/driver.hpp"
#include "cuda/gpu.hpp"
#include "cuda/memory_pool.hpp"
#include "cuda/texture_objects.hpp"

namespace metalloid::cuda {

class Context {
public:
  // Makes the context the thread's current one, and then puts the program's back.
  class Scope {
  public:
    Scope(const Scope&) = delete;
    ~Scope();

  private:
    friend class Context;
    explicit Scope(Handle context) noexcept;

    Handle context_;
    Handle before_ = nullptr;
  };

  explicit Context(Gpu gpu) : gpu_(std::move(gpu)) {}

  const Gpu& gpu() const { return gpu_; }
  MemoryPool& pool() { return pool_; }
  TextureObjects& textureObjects() { return textureObjects_; }

  // Creating a context takes time and memory, so it waits for the first use.
  [[nodiscard]] Scope enter();

  // For destructors, which find the context made.
  [[nodiscard]] Scope reenter() const noexcept { return Scope(handle_); }

  // It does not wait for CUDA's default stream. An urgent one overtakes the kernels that are queued on the others.
  Handle newStream(bool isUrgent);

private:
  const Gpu gpu_;
  std::once_flag made_;
  Handle handle_ = nullptr;
  MemoryPool pool_{*this, gpu_};
  TextureObjects textureObjects_;
};

} // namespace metalloid::cuda
