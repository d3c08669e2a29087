#include "support/process.hpp"

#include <pthread.h>

namespace metalloid {

// Unlike getpid, this is no system call.
unsigned Process::forksSoFar() {
  static unsigned forks = 0;
  [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++forks; });
  return forks;
}

} // namespace metalloid
