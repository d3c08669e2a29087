#pragma once

#include <objc/objc-arc.h>

namespace metalloid::objc {

// An autorelease pool for a scope.
class Pool {
public:
  Pool() = default;
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { objc_autoreleasePoolPop(token_); }

private:
  void* token_ = objc_autoreleasePoolPush();
};

} // namespace metalloid::objc
