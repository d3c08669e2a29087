#include "foundation/object.hpp"

#include "support/thread.hpp"

#include <algorithm>
#include <vector>

namespace metalloid::runtime {
namespace {

// One thread's pools, and the objects in them.
class PoolStack {
public:
  ~PoolStack() { releaseDownTo(0); }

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

  std::vector<NS::Object*> objects_;
  std::vector<Pool> pools_;
};

} // namespace

template <> struct State<NS::AutoreleasePool> : Object {
  ~State() override { ofThisThread<PoolStack>().drain(this); }
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::Object* NS::Object::autorelease() {
  with(this, [this](auto&) { metalloid::ofThisThread<PoolStack>().add(this); });
  return this;
}

METALLOID_ALLOC(NS::AutoreleasePool)

NS::AutoreleasePool* NS::AutoreleasePool::init() {
  with(this, [](auto& self) { metalloid::ofThisThread<PoolStack>().open(&self); });
  return this;
}

void NS::AutoreleasePool::drain() { release(); }
void NS::AutoreleasePool::addObject(Object* object) { object->autorelease(); }
