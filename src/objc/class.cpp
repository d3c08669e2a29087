#include "objc/class.hpp"

#include "objc/locks.hpp"
#include "objc/lookup.hpp"
#include "objc/protocol.hpp"
#include "objc/selector.hpp"
#include "support/sizes.hpp"

namespace metalloid::objc {
namespace {

// Moves a class's instance variables past those of a superclass that is larger than the compiler knew.
void slideIvars(ClassInfo& info, size_t superclassSize) {
  if (info.instanceStart >= superclassSize) return;
  size_t alignment = 1;
  for (Ivar ivar : info.ivars) alignment = std::max(alignment, size_t(1) << ivar->log2Alignment);
  const size_t distance = roundUp(superclassSize - info.instanceStart, alignment);
  for (Ivar ivar : info.ivars) *ivar->offset += int32_t(distance);
  info.instanceStart += distance;
  info.instanceSize += distance;
}

void layOut(Class cls) {
  ClassInfo& info = *cls->info;
  info.storage = info.ownStorage;
  if (cls->superclass) {
    slideIvars(info, cls->superclass->info->instanceSize);
    if (!info.storage) info.storage = cls->superclass->info->storage;
  }
  if (info.ownStorage) info.instanceSize = std::max(info.instanceSize, info.ownStorage->size - prefixSize);
}

// The library's root classes count as the runtime does. Any other method of these names is an override.
bool overridesCounting(Class cls) {
  const auto isOverridden = [&](SEL selector) {
    Method method = findOwnMethod(cls, selector);
    return method && (cls->superclass || !isInLibrary(reinterpret_cast<void*>(method->implementation)));
  };
  return std::ranges::any_of(std::array{"retain"_sel, "release"_sel, "autorelease"_sel, "retainCount"_sel,
                                        "retainWeakReference"_sel, "allowsWeakReference"_sel},
                             isOverridden);
}

IMP ownImplementation(Class cls, SEL selector) {
  Method method = findOwnMethod(cls, selector);
  return method ? method->implementation : nullptr;
}

void updateFlags(Class cls) {
  uintptr_t flags = cls->superclass ? cls->superclass->flags & (objc_class::ownCounting | objc_class::hasStructors) : 0;
  if (overridesCounting(cls)) flags |= objc_class::ownCounting;
  if (cls->info->construct || cls->info->destruct) flags |= objc_class::hasStructors;
  cls->flags |= flags;
}

void attach(Class cls, Class instanceClass, const char* name, uintptr_t flags) {
  cls->info = new ClassInfo{.record = cls->record, .name = name, .instanceClass = instanceClass};
  cls->flags = flags | objc_class::loaded | (cls == instanceClass ? 0 : objc_class::meta | objc_class::noPrefix);
  if (cls->superclass) cls->superclass->info->subclasses.push_back(cls);
  allocatedClasses().push_back(cls);
}

void readRecord(Class cls) {
  ClassInfo& info = *cls->info;
  const ClassRecord& record = *info.record;
  info.instanceStart = record.instanceStart;
  info.instanceSize = record.instanceSize;
  for (objc_ivar& ivar : entriesOf(record.ivars)) info.ivars.push_back(&ivar);
  addMembers(cls, record.methods, record.properties, record.protocols);
  info.construct = ownImplementation(cls, ".cxx_construct"_sel);
  info.destruct = ownImplementation(cls, ".cxx_destruct"_sel);
  if (!cls->has(objc_class::meta)) layOut(cls), updateFlags(cls);
}

template <class Visit> void forClassAndDescendants(Class cls, const Visit& visit) {
  visit(cls);
  for (Class subclass : cls->info->subclasses) forClassAndDescendants(subclass, visit);
}

} // namespace

std::unordered_map<std::string_view, Class>& classesByName() {
  static std::unordered_map<std::string_view, Class> classes;
  return classes;
}

std::vector<Class>& allocatedClasses() {
  static std::vector<Class> classes;
  return classes;
}

void loadClass(Class cls, bool fromProgram) {
  if (cls->has(objc_class::loaded)) return;
  if (cls->superclass) loadClass(cls->superclass, fromProgram);
  const char* name = cls->record->name;
  for (Class each : {cls, cls->isa}) {
    attach(each, cls, name, fromProgram ? objc_class::fromProgram : 0);
    readRecord(each);
  }
  registerClass(cls);
}

void makeClassPair(Class cls, Class metaclass, Class superclass, const char* name, uintptr_t flags) {
  cls->isa = metaclass;
  cls->superclass = superclass;
  metaclass->isa = superclass ? superclass->isa->isa : metaclass;
  metaclass->superclass = superclass ? superclass->isa : cls;
  for (Class each : {cls, metaclass}) {
    each->table = emptyTable();
    attach(each, cls, name, flags);
  }
  cls->info->instanceStart = cls->info->instanceSize = superclass ? superclass->info->instanceSize : sizeof(Class);
  metaclass->info->instanceSize = sizeof(objc_class);
  layOut(cls);
  updateFlags(cls);
}

void registerClass(Class cls) {
  cls->info->isRegistered = true;
  classesByName().emplace(cls->info->name, cls);
}

void registerSelectors(EntryList<objc_method>* methods) {
  for (objc_method& method : entriesOf(methods)) method.name = sel_registerName(sel_getName(method.name));
}

void addMembers(Class cls, EntryList<objc_method>* methods, EntryList<objc_property>* properties,
                ProtocolList* protocols) {
  registerSelectors(methods);
  for (objc_method& method : entriesOf(methods)) cls->info->methods.push_back(&method);
  for (objc_property& property : entriesOf(properties)) cls->info->properties.push_back(&property);
  for (ProtocolRecord* protocol : entriesOf(protocols)) cls->info->protocols.push_back(loadProtocol(protocol));
}

void refresh(Class cls) {
  forClassAndDescendants(cls, [](Class each) {
    clearTable(each);
    if (!each->has(objc_class::meta)) updateFlags(each);
  });
}

Method findOwnMethod(Class cls, SEL selector) {
  const std::vector<Method>& methods = cls->info->methods;
  const auto found = std::ranges::find(methods.rbegin(), methods.rend(), selector, &objc_method::name);
  return found == methods.rend() ? nullptr : *found;
}

Method findMethod(Class cls, SEL selector) {
  for (; cls; cls = cls->superclass)
    if (Method method = findOwnMethod(cls, selector)) return method;
  return nullptr;
}

void setStorage(Class cls, const Storage& storage) {
  const std::lock_guard lock(locks.classes);
  cls->info->ownStorage = storage;
  forClassAndDescendants(cls, [](Class each) {
    if (!each->has(objc_class::meta)) layOut(each);
  });
}

void makeClassAt(void* (&memory)[32], const char* superclass, const char* name, uintptr_t flags) {
  Class parent = objc_getRequiredClass(superclass);
  const std::lock_guard lock(locks.classes);
  auto* cls = reinterpret_cast<Class>(memory);
  makeClassPair(cls, cls + 1, parent, name, flags);
  registerClass(cls);
}

} // namespace metalloid::objc
