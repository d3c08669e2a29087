// Lets a load that has faulted go on, as if the page that it could not read held zeros.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace metalloid {

// No mapping changes, since the page may be a guard or a reservation of someone else's. Each processor's folder has
// its own way.
class ZeroLoads {
public:
  // For the handler of the fault at `address`. Of the bytes before it, those before `readableEnd` keep their values.
  // False if the instruction is none that can go on.
  bool resume(ucontext_t& context, uint64_t address, uint64_t readableEnd);

#ifdef __x86_64__
  // After `resume`: SIGTRAP will come, and its handler must call `finishStep`.
  bool isStepping() const { return base_ >= 0; }
  void finishStep(ucontext_t& context);

private:
  static constexpr size_t widestLoad = 64;

  int base_ = -1; // the register's place in the context
  greg_t original_, shifted_;
  alignas(widestLoad) std::byte standIn_[3 * widestLoad];
#else
  bool isStepping() const { return false; }
  void finishStep(ucontext_t& /*context*/) {}
#endif
};

// For `resume`.
inline void copyReadable(void* to, uint64_t first, uint64_t readableEnd, const ucontext_t& context) {
  if (readableEnd <= first) return;
  pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, nullptr); // This copy may fault too.
  std::memcpy(to, reinterpret_cast<const void*>(first), readableEnd - first);
}

} // namespace metalloid
