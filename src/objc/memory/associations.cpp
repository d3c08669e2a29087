// Values that a program attaches to objects.
#include "objc/locks.hpp"
#include "objc/memory/counting.hpp"
#include "objc/memory/side_tables.hpp"
#include "objc/selector.hpp"

#include <objc/objc-arc.h>

#include <unordered_map>

namespace metalloid::objc {
namespace {

struct Association {
  bool isAtomic() const { return policy & 01400; }
  bool copies() const { return (policy & 3) == OBJC_ASSOCIATION_COPY_NONATOMIC; }
  bool owns() const { return policy & OBJC_ASSOCIATION_RETAIN_NONATOMIC; }

  // Outside the lock, since it may run a dealloc.
  void drop() const {
    if (owns()) objc_release(value);
  }

  id value = nullptr;
  objc_AssociationPolicy policy = OBJC_ASSOCIATION_ASSIGN;
};

using Associations = std::unordered_map<const void*, Association>;

std::unordered_map<id, Associations>& table() {
  static std::unordered_map<id, Associations> all;
  return all;
}

// False if there were none.
bool removeAll(id object) {
  std::unique_lock lock(locks.associations);
  const auto removed = table().extract(object);
  lock.unlock();
  if (removed.empty()) return false;
  for (const auto& [key, association] : removed.mapped()) association.drop();
  return true;
}

} // namespace

// A value's dealloc may attach another.
void dropAssociations(id object) {
  while (removeAll(object)) {
  }
}

} // namespace metalloid::objc

using namespace metalloid::objc;

void objc_setAssociatedObject(id object, const void* key, id value, objc_AssociationPolicy policy) {
  if (!object) return;
  Association association{value, policy};
  if (association.owns()) association.value = association.copies() ? send(value, "copy"_sel) : objc_retain(value);
  if (hasPrefix(object)) prefixOf(object).references |= Object::hasAssociations;
  {
    const std::lock_guard lock(locks.associations);
    Associations& associations = table()[object];
    std::swap(associations[key], association);
    if (!value) associations.erase(key);
  }
  association.drop();
}

id objc_getAssociatedObject(id object, const void* key) {
  std::unique_lock lock(locks.associations);
  const auto associations = table().find(object);
  if (associations == table().end()) return nullptr;
  const auto found = associations->second.find(key);
  if (found == associations->second.end()) return nullptr;
  if (!found->second.isAtomic()) return found->second.value;
  id value = objc_retain(found->second.value);
  lock.unlock();
  return handOver(value, __builtin_return_address(0));
}

void objc_removeAssociatedObjects(id object) { removeAll(object); }
