#include <QuartzCore/QuartzCore.hpp>

#include <chrono>

CFTimeInterval CACurrentMediaTime() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}
