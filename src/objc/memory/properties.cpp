// What the accessors that Clang writes call.
#include "objc/locks.hpp"
#include "objc/memory/counting.hpp"
#include "objc/selector.hpp"

#include <objc/objc-arc.h>

#include <cstring>

using namespace metalloid::objc;

namespace {

enum Ownership : signed char { retain, copy, mutableCopy };

id& fieldOf(id object, ptrdiff_t offset) { return *reinterpret_cast<id*>(reinterpret_cast<char*>(object) + offset); }

std::mutex& lockOf(id& field) { return locks.properties[static_cast<void*>(&field)]; }

} // namespace

OBJC_EXPORT id objc_getProperty(id self, SEL /*getter*/, ptrdiff_t offset, BOOL isAtomic) {
  id& field = fieldOf(self, offset);
  if (!isAtomic) return field;
  std::unique_lock lock(lockOf(field));
  id value = objc_retain(field);
  lock.unlock();
  return handOver(value, __builtin_return_address(0));
}

OBJC_EXPORT void objc_setProperty(id self, SEL /*setter*/, ptrdiff_t offset, id value, BOOL isAtomic,
                                  signed char ownership) {
  value =
      ownership == retain ? objc_retain(value) : send(value, ownership == mutableCopy ? "mutableCopy"_sel : "copy"_sel);
  id& field = fieldOf(self, offset);
  {
    std::unique_lock lock(lockOf(field), std::defer_lock);
    if (isAtomic) lock.lock();
    std::swap(field, value);
  }
  objc_release(value);
}

#define METALLOID_SETTER(name, isAtomic, ownership)                                                                    \
  OBJC_EXPORT void objc_setProperty_##name(id self, SEL setter, id value, ptrdiff_t offset) {                          \
    objc_setProperty(self, setter, offset, value, isAtomic, ownership);                                                \
  }

METALLOID_SETTER(atomic, true, retain)
METALLOID_SETTER(nonatomic, false, retain)
METALLOID_SETTER(atomic_copy, true, copy)
METALLOID_SETTER(nonatomic_copy, false, copy)

// One of the two addresses is the property's, and nothing says which.
OBJC_EXPORT void objc_copyStruct(void* to, const void* from, ptrdiff_t size, BOOL /*isAtomic*/, BOOL /*hasStrong*/) {
  const StripedMutex::PairLock lock(locks.properties, to, from);
  std::memmove(to, from, size);
}

OBJC_EXPORT void objc_copyCppObjectAtomic(void* to, const void* from, void (*assign)(void* to, const void* from)) {
  const StripedMutex::PairLock lock(locks.cppProperties, to, from);
  assign(to, from);
}
