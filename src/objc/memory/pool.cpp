// Autorelease pools, and the handshake by which a result under ARC skips them.
#include "objc/pool.hpp"

#include "objc/machine.hpp"
#include "objc/memory/counting.hpp"
#include "support/thread.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace metalloid::objc {
namespace {

// One thread's pools, and the objects in them.
class PoolStack {
public:
  ~PoolStack() { releaseDownTo(0); }

  void add(id object, const void* claimant = nullptr) {
    objects_.push_back(object);
    claimant_ = claimant;
  }

  // Takes back the object that was added last, if this is the caller that it was returned to.
  bool claim(id object, const void* returnAddress) {
    const void* claimant = std::exchange(claimant_, nullptr);
    if (!claimant || !areAdjacentCalls(claimant, returnAddress) || objects_.back() != object) return false;
    objects_.pop_back();
    return true;
  }

  uintptr_t open() {
    pools_.push_back({++lastToken_, objects_.size()});
    claimant_ = nullptr;
    return lastToken_;
  }

  // A pool that an outer one has drained already is not found, nor is another thread's.
  void drain(uintptr_t token) {
    const auto found = std::ranges::find(pools_.rbegin(), pools_.rend(), token, &OpenPool::token);
    if (found == pools_.rend()) return;
    const size_t depth = found->depth;
    pools_.erase(std::prev(found.base()), pools_.end());
    releaseDownTo(depth);
  }

private:
  struct OpenPool {
    uintptr_t token;
    size_t depth;
  };

  // A release may add objects.
  void releaseDownTo(size_t depth) {
    while (objects_.size() > depth) {
      id object = objects_.back();
      objects_.pop_back();
      claimant_ = nullptr;
      objc_release(object);
    }
  }

  static inline std::atomic<uintptr_t> threadsSoFar = 0;

  std::vector<id> objects_;
  std::vector<OpenPool> pools_;
  const void* claimant_ = nullptr;
  uintptr_t lastToken_ = threadsSoFar++ << 40;
};

PoolStack& pools() { return ofThisThread<PoolStack>(); }

} // namespace

void rootAutorelease(id object) {
  if (hasPrefix(object)) pools().add(object);
}

id handOver(id object, const void* returnAddress) {
  if (!object || object->isa->has(objc_class::ownCounting | objc_class::noPrefix)) return objc_autorelease(object);
  pools().add(object, returnAddress);
  return object;
}

} // namespace metalloid::objc

using namespace metalloid::objc;

void* objc_autoreleasePoolPush() { return reinterpret_cast<void*>(pools().open()); }
void objc_autoreleasePoolPop(void* pool) { pools().drain(reinterpret_cast<uintptr_t>(pool)); }

// Clang jumps to these two, so their return address lies in the caller that gets the result.
id objc_autoreleaseReturnValue(id object) { return handOver(object, __builtin_return_address(0)); }
id objc_retainAutoreleaseReturnValue(id object) { return handOver(objc_retain(object), __builtin_return_address(0)); }

id objc_retainAutoreleasedReturnValue(id object) {
  return pools().claim(object, __builtin_return_address(0)) ? object : objc_retain(object);
}

id objc_unsafeClaimAutoreleasedReturnValue(id object) {
  if (pools().claim(object, __builtin_return_address(0))) objc_release(object);
  return object;
}
