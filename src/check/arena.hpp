#pragma once

#include "check/stamp.hpp"

#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

namespace metalloid::check {

// Room for stamps, which lasts as long as the arena. Safe to share between threads.
class Arena {
public:
  // They are zeros.
  Stamp* take(size_t count);

private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<void, void (*)(void*)>> chunks_;
  std::span<Stamp> rest_;
  size_t total_ = 0;
};

} // namespace metalloid::check
