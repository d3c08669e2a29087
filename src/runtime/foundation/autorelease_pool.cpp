#include "foundation/object.hpp"

#include <pthread.h>

#include <algorithm>
#include <vector>

namespace metalloid::runtime {
namespace {

// One thread's pools, and the objects in them.
class PoolStack {
public:
  // Unlike a thread_local object, it is not destroyed by exit(), after which static objects may still use it.
  static PoolStack& ofThisThread() {
    static const pthread_key_t key = [] {
      pthread_key_t made{};
      pthread_key_create(&made, [](void* stack) {
        static_cast<PoolStack*>(stack)->releaseDownTo(0);
        delete std::exchange(current_, nullptr);
      });
      return made;
    }();
    if (!current_) pthread_setspecific(key, current_ = new PoolStack);
    return *current_;
  }

  void add(NS::Object* object) { objects_.push_back(object); }
  void open(const Object* pool) { pools_.push_back({pool, objects_.size()}); }

  // A pool that an outer one has drained already is not found.
  void drain(const Object* pool) {
    const auto found = std::ranges::find(pools_, pool, &Pool::identity);
    if (found == pools_.end()) return;
    const size_t depth = found->depth;
    pools_.erase(found, pools_.end());
    releaseDownTo(depth);
  }

private:
  struct Pool {
    const Object* identity;
    size_t depth;
  };

  // A release may add objects.
  void releaseDownTo(size_t depth) {
    while (objects_.size() > depth) {
      NS::Object* object = objects_.back();
      objects_.pop_back();
      object->release();
    }
  }

  static inline thread_local PoolStack* current_ = nullptr;
  std::vector<NS::Object*> objects_;
  std::vector<Pool> pools_;
};

} // namespace

template <> struct State<NS::AutoreleasePool> : Object {
  ~State() override { PoolStack::ofThisThread().drain(this); }
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::Object* NS::Object::autorelease() {
  with(this, [this](auto&) { PoolStack::ofThisThread().add(this); });
  return this;
}

METALLOID_ALLOC(NS::AutoreleasePool)

NS::AutoreleasePool* NS::AutoreleasePool::init() {
  with(this, [](auto& self) { PoolStack::ofThisThread().open(&self); });
  return this;
}

void NS::AutoreleasePool::drain() { release(); }
void NS::AutoreleasePool::addObject(Object* object) { object->autorelease(); }
