// Weak references. A location is read and written under the lock of the object that it holds.
#include "objc/locks.hpp"
#include "objc/memory/counting.hpp"
#include "objc/memory/side_tables.hpp"
#include "objc/selector.hpp"

#include <objc/objc-arc.h>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>

namespace metalloid::objc {
namespace {

auto& tableFor(id object) { return stripeFor<llvm::DenseMap<id, llvm::SmallPtrSet<id*, 2>>>(object); }
std::atomic_ref<id> at(id* location) { return std::atomic_ref(*location); }

void forget(id object, id* location) {
  auto& table = tableFor(object);
  const auto found = table.find(object);
  if (found != table.end() && found->second.erase(location) && found->second.empty()) table.erase(found);
}

// Gives null for an object that is going.
id track(id object, id* location) {
  if (!object || !hasPrefix(object)) return object;
  if (object->isa->has(objc_class::ownCounting) ? !send<BOOL>(object, "allowsWeakReference"_sel)
                                                : isDeallocating(object))
    return nullptr;
  prefixOf(object).references |= Object::weaklyHeld;
  tableFor(object)[object].insert(location);
  return object;
}

} // namespace

void clearWeakReferences(id object) {
  const std::lock_guard lock(locks.weakReferences[object]);
  auto& table = tableFor(object);
  const auto found = table.find(object);
  if (found == table.end()) return;
  for (id* location : found->second) at(location) = nullptr;
  table.erase(found);
}

} // namespace metalloid::objc

using namespace metalloid::objc;

id objc_storeWeak(id* location, id object) {
  for (;;) {
    id old = at(location);
    const StripedMutex::PairLock lock(locks.weakReferences, old, object);
    if (at(location) != old) continue;
    if (old) forget(old, location);
    return at(location) = track(object, location);
  }
}

id objc_loadWeakRetained(id* location) {
  while (id object = at(location)) {
    const std::lock_guard lock(locks.weakReferences[object]);
    if (at(location) != object) continue;
    const bool isAlive = object->isa->has(objc_class::ownCounting) ? send<BOOL>(object, "retainWeakReference"_sel)
                                                                   : rootTryRetain(object);
    return isAlive ? object : nullptr;
  }
  return nullptr;
}

id objc_initWeak(id* location, id object) {
  *location = nullptr;
  return object ? objc_storeWeak(location, object) : nullptr;
}

id objc_loadWeak(id* location) { return objc_autorelease(objc_loadWeakRetained(location)); }

void objc_destroyWeak(id* location) {
  if (at(location).load()) objc_storeWeak(location, nullptr);
}

void objc_copyWeak(id* to, id* from) {
  id object = objc_loadWeakRetained(from);
  objc_initWeak(to, object);
  objc_release(object);
}

void objc_moveWeak(id* to, id* from) {
  objc_copyWeak(to, from);
  objc_destroyWeak(from);
}
