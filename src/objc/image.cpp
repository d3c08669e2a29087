// Takes in the selectors, protocols, classes and categories of a program or a library.
#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/pool.hpp"
#include "objc/protocol.hpp"
#include "objc/selector.hpp"

#include <dlfcn.h>

#include <utility>

// The linker's names for the two ends of this library.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[], _end[];

namespace metalloid::objc {
namespace {

template <class Entry> std::span<Entry> entriesOf(metalloid_objc_section section) {
  return {reinterpret_cast<Entry*>(section.start), reinterpret_cast<Entry*>(section.stop)};
}

// The runtime keeps pointers into an image, so a dlclose must leave it in place.
void pin(const metalloid_objc_image& image) {
  Dl_info place{};
  if (dladdr(&image, &place) && !dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror(); // The program itself cannot be opened by name, and need not be.
}

void attach(const objc_category& category) {
  if (!category.target) return; // A weak import that is absent.
  loadClass(category.target, true);
  addMembers(category.target, category.instanceMethods, category.instanceProperties, category.protocols);
  addMembers(category.target->isa, category.classMethods, category.classProperties, nullptr);
  refresh(category.target);
  refresh(category.target->isa);
}

// A class's +load and those of its categories all run, so they are called and not sent.
void callLoad(Class cls, EntryList<objc_method>* classMethods) {
  for (const objc_method& method : objc::entriesOf(classMethods)) {
    if (method.name != "load"_sel) continue;
    const Pool pool;
    call<void>(method.implementation, cls, method.name);
  }
}

void callLoads(const metalloid_objc_image& image) {
  const std::span<Class> listed = entriesOf<Class>(image.objc_nlclslist);
  std::vector<Class> waiting(listed.begin(), listed.end());
  const auto loadAfterAncestors = [&](const auto& self, Class cls) -> void {
    if (cls->superclass) self(self, cls->superclass);
    if (std::erase(waiting, cls)) callLoad(cls, cls->isa->info->record->methods);
  };
  for (Class cls : listed) loadAfterAncestors(loadAfterAncestors, cls);
  for (Category category : entriesOf<Category>(image.objc_nlcatlist))
    if (category->target) callLoad(category->target, category->classMethods);
}

void load(const metalloid_objc_image& image) {
  const bool fromProgram = !isInLibrary(&image);
  if (fromProgram) pin(image);
  for (SEL& selector : entriesOf<SEL>(image.objc_selrefs)) selector = sel_registerName(sel_getName(selector));
  {
    const std::lock_guard lock(locks.classes);
    for (auto* protocol : entriesOf<ProtocolRecord*>(image.objc_protolist)) loadProtocol(protocol);
    for (auto*& protocol : entriesOf<ProtocolRecord*>(image.objc_protorefs)) protocol = loadProtocol(protocol);
    for (Class cls : entriesOf<Class>(image.objc_classlist)) loadClass(cls, fromProgram);
    for (Category category : entriesOf<Category>(image.objc_catlist)) attach(*category);
    protocolClass()->flags |= objc_class::noPrefix;
  }
  if (fromProgram) callLoads(image);
}

} // namespace

bool isInLibrary(const void* address) { return address >= __ehdr_start && address < _end; }

} // namespace metalloid::objc

void metalloid_objc_load(metalloid_objc_image* image) {
  if (!std::exchange(image->loaded, 1)) metalloid::objc::load(*image);
}
