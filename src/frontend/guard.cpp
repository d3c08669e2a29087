#include "frontend/guard.hpp"

#include "support/error.hpp"

#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/thread.h>

#include <csignal>
#include <mutex>

namespace metalloid::frontend {
namespace {

constexpr unsigned stackSize = 256 << 20;
constexpr size_t signalStackSize = 256 << 10;

// The signal handlers belong to the host program, so LLVM's replace them only while a compile runs.
class CrashHandlers {
public:
  CrashHandlers() {
    const std::lock_guard lock(mutex_);
    if (users_++ > 0) return;
    llvm::CrashRecoveryContext::Enable();
    // After a stack overflow, the handler needs another stack to run on.
    struct sigaction action{};
    sigaction(SIGSEGV, nullptr, &action);
    action.sa_flags |= SA_ONSTACK;
    sigaction(SIGSEGV, &action, nullptr);
  }

  ~CrashHandlers() {
    const std::lock_guard lock(mutex_);
    if (--users_ == 0) llvm::CrashRecoveryContext::Disable();
  }

private:
  static inline std::mutex mutex_;
  static inline unsigned users_ = 0;
};

} // namespace

void runGuarded(const std::function<void()>& work) {
  const CrashHandlers handlers;
  const auto signalStack = std::make_unique_for_overwrite<char[]>(signalStackSize);
  std::exception_ptr thrown;
  bool survived = false;
  llvm::thread(std::optional(stackSize), [&] {
    const stack_t stack{.ss_sp = signalStack.get(), .ss_size = signalStackSize};
    sigaltstack(&stack, nullptr);
    survived = llvm::CrashRecoveryContext().RunSafely([&] {
      try {
        work();
      } catch (...) {
        thrown = std::current_exception();
      }
    });
  }).join();
  if (thrown) std::rethrow_exception(thrown);
  if (!survived) fail("error: the compiler crashed; the source is nested too deeply, or has met a fault in Metalloid");
}

} // namespace metalloid::frontend
