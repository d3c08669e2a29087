// One GPU's primary context, which PyTorch and other users of CUDA's runtime share.
#pragma once

#include "cuda/driver.hpp"
#include "engine/pool.hpp"

#include <functional>
#include <map>

namespace metalloid::cuda {

class Context : public engine::Pool {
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

  // Creating a context takes time and memory, so it waits for the first use.
  explicit Context(int device) : device_(device) {}
  [[nodiscard]] Scope enter();

  int device() const { return device_; }

  // For destructors, which find the context made.
  [[nodiscard]] Scope reenter() const noexcept { return Scope(handle_); }

  // It does not wait for CUDA's default stream. An urgent one overtakes the kernels that are queued on the others.
  Handle newStream(bool isUrgent);

  // Memory that is kept only in case it is needed again. `drop` is called when an allocation finds no room.
  void keepSpare(const void* owner, std::function<void()> drop);
  void forgetSpare(const void* owner);

private:
  uint64_t reserve(uint64_t size) override;
  void release(uint64_t address, uint64_t size) noexcept override;

  const int device_;
  std::once_flag made_;
  Handle handle_ = nullptr;
  std::mutex sparesMutex_;
  std::map<const void*, std::function<void()>> spares_;
};

} // namespace metalloid::cuda
