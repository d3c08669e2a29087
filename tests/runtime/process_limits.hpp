// Limits that a test's own process takes on for good.
#pragma once

#include "emulation.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <functional>
#include <system_error>

namespace metalloid::test {

// A sanitizer needs address space and mappings of its own at any moment.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
constexpr bool isSanitized = true;
#else
constexpr bool isSanitized = false;
#endif

inline void setLimit(int resource, rlim_t value) {
  const rlimit limit{value, value};
  if (setrlimit(resource, &limit) != 0) throw std::system_error(errno, std::generic_category(), "setrlimit");
}

// The limit does not bind root.
inline void forbidThreads() {
  constexpr uid_t nobody = 65534;
  setLimit(RLIMIT_NPROC, 1);
  if (getuid() == 0 && setuid(nobody) != 0) throw std::system_error(errno, std::generic_category(), "setuid");
}

inline void leaveAddressSpace(size_t bytes) {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  setLimit(RLIMIT_AS, pages * getpagesize() + bytes);
}

inline void runOnStackOf(size_t bytes, std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, isSanitized ? 8 * bytes : bytes);
  const auto run = [](void* function) -> void* { return (*static_cast<std::function<void()>*>(function))(), nullptr; };
  pthread_t thread{};
  if (const int problem = pthread_create(&thread, &attributes, run, &body))
    throw std::system_error(problem, std::generic_category(), "pthread_create");
  pthread_join(thread, nullptr);
}

} // namespace metalloid::test
