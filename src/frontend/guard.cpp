#include "frontend/guard.hpp"

#include "support/error.hpp"
#include "support/fault_guard.hpp"

#include <csignal>
#include <cstring>
#include <memory>
#include <pthread.h>

namespace metalloid::frontend {
namespace {

constexpr size_t stackSize = 256 << 20;
constexpr size_t signalStackSize = 256 << 10;
// Larger than any frame, so that an overflow cannot step over it.
constexpr size_t stackGuardSize = 1 << 20;

struct Job {
  const std::function<void()>& work;
  // After a stack overflow, the handler needs another stack to run on.
  std::unique_ptr<char[]> signalStack = std::make_unique_for_overwrite<char[]>(signalStackSize);
  std::exception_ptr thrown;
  bool crashed = false;
};

void* runJob(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  const stack_t stack{.ss_sp = job.signalStack.get(), .ss_size = signalStackSize};
  stack_t before{};
  sigaltstack(&stack, &before);
  const auto attempt = [&] {
    try {
      job.work();
    } catch (...) {
      job.thrown = std::current_exception();
    }
  };
  job.crashed = guarded(attempt).has_value();
  // AddressSanitizer gives each thread a signal stack, and at the end unmaps whichever it finds.
  sigaltstack(&before, nullptr);
  return nullptr;
}

} // namespace

void runGuarded(const std::function<void()>& work) {
  catchFaults();
  throwOnFatalErrors();
  Job job{work};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_attr_setguardsize(&attributes, stackGuardSize);
  pthread_t thread{};
  const int problem = pthread_create(&thread, &attributes, runJob, &job);
  pthread_attr_destroy(&attributes);
  if (problem) fail("error: cannot start the compiler's thread: {}", std::strerror(problem));
  pthread_join(thread, nullptr);
  if (job.thrown) std::rethrow_exception(job.thrown);
  if (job.crashed)
    fail("error: the compiler crashed; the source is nested too deeply, or has met a fault in Metalloid");
}

} // namespace metalloid::frontend
