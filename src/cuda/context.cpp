#include "cuda/context.hpp"

namespace metalloid::cuda {

Context::Scope::Scope(Handle context) noexcept : context_(context) {
  driver().cuCtxGetCurrent.attempt(&before_);
  if (before_ != context_) driver().cuCtxSetCurrent.attempt(context_);
}

Context::Scope::~Scope() {
  if (before_ != context_) driver().cuCtxSetCurrent.attempt(before_);
}

Context::Scope Context::enter() {
  std::call_once(made_, [this] { driver().cuDevicePrimaryCtxRetain(&handle_, device_); });
  return Scope(handle_);
}

Handle Context::newStream(bool isUrgent) {
  constexpr unsigned nonBlocking = 1;
  constexpr int highestPriority = -100; // The driver clamps it.
  const Scope scope = enter();
  Handle stream = nullptr;
  driver().cuStreamCreateWithPriority(&stream, nonBlocking, isUrgent ? highestPriority : 0);
  return stream;
}

uint64_t Context::reserve(uint64_t size) {
  const Scope scope = enter();
  Address address = 0;
  if (driver().cuMemAlloc.attempt(&address, size) == success) return address;
  const std::lock_guard lock(sparesMutex_);
  for (const auto& [owner, drop] : std::exchange(spares_, {})) drop();
  driver().cuMemAlloc(&address, size);
  return address;
}

void Context::keepSpare(const void* owner, std::function<void()> drop) {
  const std::lock_guard lock(sparesMutex_);
  spares_[owner] = std::move(drop);
}

void Context::forgetSpare(const void* owner) {
  const std::lock_guard lock(sparesMutex_);
  spares_.erase(owner);
}

void Context::release(uint64_t address, uint64_t /*size*/) noexcept {
  const Scope scope = reenter();
  driver().cuMemFree.attempt(address);
}

} // namespace metalloid::cuda
