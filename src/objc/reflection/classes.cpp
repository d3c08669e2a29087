// Finds, inspects and builds classes.
#include "objc/class.hpp"
#include "objc/exception.hpp"
#include "objc/locks.hpp"
#include "objc/lookup.hpp"
#include "objc/reflection/lists.hpp"
#include "support/sizes.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <utility>

using namespace metalloid::objc;

namespace {

std::vector<Class> allClasses() {
  const std::lock_guard lock(locks.classes);
  std::vector<Class> classes;
  for (const auto& [name, cls] : classesByName()) classes.push_back(cls);
  return classes;
}

} // namespace

Class object_getClass(id object) { return object ? object->isa : nullptr; }
Class object_setClass(id object, Class cls) { return object && cls ? std::exchange(object->isa, cls) : nullptr; }
BOOL object_isClass(id object) { return class_isMetaClass(object_getClass(object)); }
const char* object_getClassName(id object) { return class_getName(object_getClass(object)); }

void* object_getIndexedIvars(id object) {
  return object ? reinterpret_cast<char*>(object) + class_getInstanceSize(object->isa) : nullptr;
}

const char* class_getName(Class cls) { return cls ? cls->info->name.c_str() : "nil"; }
Class class_getSuperclass(Class cls) { return cls ? cls->superclass : nullptr; }
BOOL class_isMetaClass(Class cls) { return cls && cls->has(objc_class::meta); }
size_t class_getInstanceSize(Class cls) { return cls ? metalloid::roundUp(cls->info->instanceSize, sizeof(id)) : 0; }
int class_getVersion(Class cls) { return cls ? cls->info->version : 0; }

void class_setVersion(Class cls, int version) {
  if (cls) cls->info->version = version;
}

const char* class_getImageName(Class cls) {
  Dl_info place{};
  return cls && dladdr(cls, &place) ? place.dli_fname : nullptr;
}

Class objc_getClass(const char* name) {
  if (!name) return nullptr;
  const std::lock_guard lock(locks.classes);
  const auto found = classesByName().find(name);
  return found == classesByName().end() ? nullptr : found->second;
}

Class objc_lookUpClass(const char* name) { return objc_getClass(name); }
Class objc_getMetaClass(const char* name) { return object_getClass(reinterpret_cast<id>(objc_getClass(name))); }

Class objc_getRequiredClass(const char* name) {
  if (Class cls = objc_getClass(name)) return cls;
  raise("NSInternalInconsistencyException", fmt::format("there is no class {}", name ? name : "(null)"));
}

int objc_getClassList(Class* buffer, int capacity) {
  const std::vector<Class> classes = allClasses();
  if (buffer) std::copy_n(classes.begin(), std::clamp(capacity, 0, int(classes.size())), buffer);
  return int(classes.size());
}

Class* objc_copyClassList(unsigned* count) { return copyList<Class>(allClasses(), count); }

Class objc_allocateClassPair(Class superclass, const char* name, size_t extraBytes) {
  const std::lock_guard lock(locks.classes);
  if (!name || classesByName().contains(name) || (superclass && !superclass->info->isRegistered)) return nullptr;
  const auto allocate = [&] { return static_cast<Class>(std::calloc(1, sizeof(objc_class) + extraBytes)); };
  Class cls = allocate();
  makeClassPair(cls, allocate(), superclass, name, objc_class::fromProgram);
  return cls;
}

void objc_registerClassPair(Class cls) {
  const std::lock_guard lock(locks.classes);
  if (cls) registerClass(cls);
}

// Only a class from objc_allocateClassPair that has no subclass can go.
void objc_disposeClassPair(Class cls) {
  const std::lock_guard lock(locks.classes);
  if (!cls || cls->info->record || !cls->has(objc_class::fromProgram)) return;
  if (std::ranges::any_of(cls->info->subclasses, [&](Class subclass) { return subclass != cls->isa; })) return;
  std::erase_if(classesByName(), [&](const auto& entry) { return entry.second == cls; });
  for (Class each : {cls->isa, cls}) {
    if (each->superclass) std::erase(each->superclass->info->subclasses, each);
    std::erase(allocatedClasses(), each);
    freeTables(each);
    delete each->info;
    std::free(each);
  }
}
