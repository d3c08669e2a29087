#include "objc/memory/counting.hpp"

#include "objc/selector.hpp"

#include <Block.h>
#include <objc/objc-arc.h>

#include <utility>

namespace metalloid::objc {
namespace {

bool isEnding(size_t references) { return (references & Object::deallocating) || !(references & Object::countMask); }

} // namespace

void rootRetain(id object) {
  if (hasPrefix(object)) prefixOf(object).references.fetch_add(1, std::memory_order_relaxed);
}

// While dealloc runs the count is 1 again, and marked, so that it may retain and release the object.
void rootRelease(id object) {
  if (!hasPrefix(object)) return;
  std::atomic<size_t>& references = prefixOf(object).references;
  const size_t before = references.fetch_sub(1, std::memory_order_acq_rel);
  if ((before & (Object::countMask | Object::deallocating)) != 1) return;
  references.store(before | Object::deallocating, std::memory_order_relaxed);
  send<void>(object, "dealloc"_sel);
}

size_t rootRetainCount(id object) {
  return hasPrefix(object) ? prefixOf(object).references & Object::countMask : SIZE_MAX;
}

bool isDeallocating(id object) { return hasPrefix(object) && isEnding(prefixOf(object).references); }

bool rootTryRetain(id object) {
  if (!hasPrefix(object)) return true;
  std::atomic<size_t>& references = prefixOf(object).references;
  for (size_t seen = references; !isEnding(seen);)
    if (references.compare_exchange_weak(seen, seen + 1)) return true;
  return false;
}

} // namespace metalloid::objc

using namespace metalloid::objc;

id objc_retain(id object) {
  if (!object) return nullptr;
  if (object->isa->has(objc_class::ownCounting)) return send(object, "retain"_sel);
  rootRetain(object);
  return object;
}

void objc_release(id object) {
  if (object) object->isa->has(objc_class::ownCounting) ? send<void>(object, "release"_sel) : rootRelease(object);
}

id objc_autorelease(id object) {
  if (!object) return nullptr;
  if (object->isa->has(objc_class::ownCounting)) return send(object, "autorelease"_sel);
  rootAutorelease(object);
  return object;
}

id objc_retainAutorelease(id object) { return objc_autorelease(objc_retain(object)); }
id objc_retainBlock(id block) { return Block_copy(block); }

void objc_storeStrong(id* location, id object) {
  if (*location != object) objc_release(std::exchange(*location, objc_retain(object)));
}
