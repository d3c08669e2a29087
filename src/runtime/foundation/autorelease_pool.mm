#include "foundation/object.hpp"

#import <Foundation/NSAutoreleasePool.h>
#include <objc/objc-arc.h>

namespace metalloid::runtime {

template <> struct State<NS::AutoreleasePool> : Object {
  ~State() override { objc_autoreleasePoolPop(token); }

  void* token = nullptr;
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_OBJC_CLASS_OF_HANDLE(NS::AutoreleasePool, NSAutoreleasePool)
METALLOID_ALLOC(NS::AutoreleasePool)

NS::AutoreleasePool* NS::AutoreleasePool::init() {
  with(this, [](auto& self) { self.token = objc_autoreleasePoolPush(); });
  return this;
}

void NS::AutoreleasePool::drain() { release(); }
void NS::AutoreleasePool::addObject(Object* object) { object->autorelease(); }

@implementation NSAutoreleasePool

- (instancetype)init {
  return (id)((NS::AutoreleasePool*)[super init])->init();
}
- (void)drain {
  [self release];
}
- (void)addObject:(id)object {
  [object autorelease];
}
+ (void)addObject:(id)object {
  [object autorelease];
}

@end
