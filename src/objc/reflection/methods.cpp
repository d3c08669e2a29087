// Inspects, adds and replaces methods.
#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/lookup.hpp"
#include "objc/reflection/lists.hpp"
#include "objc/selector.hpp"

#include <utility>

using namespace metalloid::objc;

namespace {

void addMethod(Class cls, SEL name, IMP implementation, const char* types) {
  ClassInfo& info = *cls->info;
  info.methods.push_back(&info.added.methods.emplace_front(name, info.added.keep(types), implementation));
  refresh(cls);
}

// A method does not know its class.
void refreshOwnerOf(Method method) {
  for (Class cls : allocatedClasses())
    if (std::ranges::count(cls->info->methods, method)) refresh(cls);
}

} // namespace

Method class_getInstanceMethod(Class cls, SEL name) { return cls && name ? resolveMethod(cls, name) : nullptr; }
Method class_getClassMethod(Class cls, SEL name) {
  return cls ? class_getInstanceMethod(cls->info->instanceClass->isa, name) : nullptr;
}

IMP class_getMethodImplementation(Class cls, SEL name) { return cls && name ? lookUp(cls, name) : nullptr; }
IMP class_getMethodImplementation_stret(Class cls, SEL name) { return class_getMethodImplementation(cls, name); }

BOOL class_respondsToSelector(Class cls, SEL name) { return cls && name && lookUp(cls, name) != _objc_msgForward; }

Method* class_copyMethodList(Class cls, unsigned* count) {
  const std::lock_guard lock(locks.classes);
  return copyList<Method>(cls ? cls->info->methods : std::vector<Method>(), count);
}

BOOL class_addMethod(Class cls, SEL name, IMP implementation, const char* types) {
  const std::lock_guard lock(locks.classes);
  if (!cls || !name || !implementation || findOwnMethod(cls, name)) return false;
  addMethod(cls, name, implementation, types);
  return true;
}

IMP class_replaceMethod(Class cls, SEL name, IMP implementation, const char* types) {
  const std::lock_guard lock(locks.classes);
  if (!cls || !name || !implementation) return nullptr;
  Method method = findOwnMethod(cls, name);
  if (!method) return addMethod(cls, name, implementation, types), nullptr;
  std::swap(method->implementation, implementation);
  refresh(cls);
  return implementation;
}

SEL method_getName(Method method) { return method ? method->name : nullptr; }
const char* method_getTypeEncoding(Method method) { return method ? method->types : nullptr; }
objc_method_description* method_getDescription(Method method) {
  return reinterpret_cast<objc_method_description*>(method);
}

IMP method_getImplementation(Method method) {
  const std::lock_guard lock(locks.classes);
  return method ? method->implementation : nullptr;
}

IMP method_setImplementation(Method method, IMP implementation) {
  if (!method || !implementation) return nullptr;
  const std::lock_guard lock(locks.classes);
  std::swap(method->implementation, implementation);
  refreshOwnerOf(method);
  return implementation;
}

void method_exchangeImplementations(Method first, Method second) {
  if (!first || !second) return;
  const std::lock_guard lock(locks.classes);
  std::swap(first->implementation, second->implementation);
  refreshOwnerOf(first);
  refreshOwnerOf(second);
}
