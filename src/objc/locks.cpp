#include "objc/locks.hpp"

#include <pthread.h>

namespace metalloid::objc {

constinit Locks locks;

namespace {

template <void (std::mutex::*action)()> void onEveryLock() {
  const auto apply = [](auto& lock) {
    if constexpr (requires { lock.stripes; })
      for (std::mutex& stripe : lock.stripes) (stripe.*action)();
    else
      (lock.*action)();
  };
  // The binding does not compile until it names a new lock too.
  auto& [a, b, c, d, e, f, g, h, i] = locks;
  apply(a), apply(b), apply(c), apply(d), apply(e), apply(f), apply(g), apply(h), apply(i);
}

// The first handler to be registered is the last to run, after those of any code that sends messages under its locks.
[[gnu::constructor(101)]] void guardForks() {
  pthread_atfork(onEveryLock<&std::mutex::lock>, onEveryLock<&std::mutex::unlock>, onEveryLock<&std::mutex::unlock>);
}

} // namespace
} // namespace metalloid::objc
