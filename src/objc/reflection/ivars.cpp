// Inspects, adds, reads and writes instance variables.
#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/reflection/lists.hpp"
#include "support/sizes.hpp"

#include <objc/objc-arc.h>

#include <cstring>

using namespace metalloid::objc;

namespace {

enum class Ownership { none, strong, weak };

// Each byte of a layout has the number of words to pass over, and then the number that it covers.
bool covers(const uint8_t* layout, size_t word) {
  for (size_t start = 0; layout && *layout; ++layout) {
    start += *layout >> 4;
    if (word < start) return false;
    start += *layout & 15;
    if (word < start) return true;
  }
  return false;
}

// Only a class that was compiled with ARC says how it holds its objects.
Ownership ownershipOf(id object, Ivar ivar, Ownership unknown) {
  Class cls = object->isa;
  while (cls && !std::ranges::count(cls->info->ivars, ivar)) cls = cls->superclass;
  const ClassRecord* record = cls ? cls->info->record : nullptr;
  if (!record) return unknown;
  const size_t word = (*ivar->offset - metalloid::roundUp(cls->info->instanceStart, sizeof(id))) / sizeof(id);
  if (covers(record->weakLayout, word)) return Ownership::weak;
  if (!(record->flags & ClassRecord::usesArc)) return unknown;
  return covers(record->strongLayout, word) ? Ownership::strong : Ownership::none;
}

id* fieldOf(id object, Ivar ivar) { return reinterpret_cast<id*>(reinterpret_cast<char*>(object) + *ivar->offset); }

void store(id object, Ivar ivar, id value, Ownership unknown) {
  if (!object || !ivar) return;
  switch (ownershipOf(object, ivar, unknown)) {
  case Ownership::none: *fieldOf(object, ivar) = value; break;
  case Ownership::strong: objc_storeStrong(fieldOf(object, ivar), value); break;
  case Ownership::weak: objc_storeWeak(fieldOf(object, ivar), value); break;
  }
}

} // namespace

const char* ivar_getName(Ivar ivar) { return ivar ? ivar->name : nullptr; }
const char* ivar_getTypeEncoding(Ivar ivar) { return ivar ? ivar->type : nullptr; }
ptrdiff_t ivar_getOffset(Ivar ivar) { return ivar ? *ivar->offset : 0; }

Ivar class_getInstanceVariable(Class cls, const char* name) {
  for (; cls && name; cls = cls->superclass)
    for (Ivar ivar : cls->info->ivars)
      if (ivar->name && std::strcmp(ivar->name, name) == 0) return ivar;
  return nullptr;
}

Ivar* class_copyIvarList(Class cls, unsigned* count) {
  return copyList<Ivar>(cls ? cls->info->ivars : std::vector<Ivar>(), count);
}

BOOL class_addIvar(Class cls, const char* name, size_t size, uint8_t log2Alignment, const char* types) {
  if (!cls || cls->has(objc_class::meta) || cls->info->isRegistered || class_getInstanceVariable(cls, name) ||
      size > UINT32_MAX || log2Alignment >= 32)
    return false;
  const std::lock_guard lock(locks.classes);
  ClassInfo& info = *cls->info;
  Additions& added = info.added;
  int32_t& offset = added.offsets.emplace_front(metalloid::roundUp(info.instanceSize, size_t(1) << log2Alignment));
  info.ivars.push_back(&added.ivars.emplace_front(&offset, added.keep(name), added.keep(types), log2Alignment, size));
  info.instanceSize = offset + size;
  return true;
}

id object_getIvar(id object, Ivar ivar) {
  if (!object || !ivar) return nullptr;
  id* field = fieldOf(object, ivar);
  return ownershipOf(object, ivar, Ownership::none) == Ownership::weak ? objc_loadWeak(field) : *field;
}

void object_setIvar(id object, Ivar ivar, id value) { store(object, ivar, value, Ownership::none); }
void object_setIvarWithStrongDefault(id object, Ivar ivar, id value) { store(object, ivar, value, Ownership::strong); }

Ivar object_getInstanceVariable(id object, const char* name, void** value) {
  Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
  if (value) *value = object_getIvar(object, ivar);
  return ivar;
}

Ivar object_setInstanceVariable(id object, const char* name, void* value) {
  Ivar ivar = class_getInstanceVariable(object_getClass(object), name);
  object_setIvar(object, ivar, static_cast<id>(value));
  return ivar;
}
