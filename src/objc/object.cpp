// Makes and ends objects.
#include "objc/object.hpp"

#include "objc/class.hpp"
#include "objc/exception.hpp"
#include "objc/memory/side_tables.hpp"
#include "objc/plain_object.hpp"
#include "objc/selector.hpp"

#include <objc/objc-arc.h>

#include <cxxabi.h>
#include <fmt/format.h>

#include <cstring>

extern objc_class rootClassRecord asm("OBJC_CLASS_$_NSObject");

namespace metalloid::objc {
namespace {

void destroyIvars(id object, Class cls) {
  for (; cls && cls->has(objc_class::hasStructors); cls = cls->superclass)
    if (cls->info->destruct) call<void>(cls->info->destruct, object, ".cxx_destruct"_sel);
}

void constructIvars(id object, Class cls) {
  if (!cls || !cls->has(objc_class::hasStructors)) return;
  constructIvars(object, cls->superclass);
  try {
    if (cls->info->construct) call(cls->info->construct, object, ".cxx_construct"_sel);
  } catch (...) {
    destroyIvars(object, cls->superclass);
    throw;
  }
}

} // namespace

const Class rootClass = &rootClassRecord; // NOLINT(misc-misplaced-const)
Object* (*newString)(std::string_view text) = nullptr;

// A copy that C++ makes has no room for a subclass's instance variables.
Object::Object(const Object& other) : isa(other.isa) {
  while (isa->has(objc_class::fromProgram)) isa = isa->superclass;
}

std::string Object::description() const {
  if (isa->has(objc_class::fromProgram)) return fmt::format("<{}: {}>", class_getName(isa), fmt::ptr(handle()));
  const std::unique_ptr<char, decltype(&std::free)> type(
      abi::__cxa_demangle(typeid(*this).name(), nullptr, nullptr, nullptr), std::free);
  // The public class is the argument of State.
  const std::string_view name = type ? type.get() : "";
  const size_t first = name.find('<') + 1;
  return fmt::format("<{}: {}>", name.substr(first, name.rfind('>') - first), fmt::ptr(handle()));
}

Object* Object::copy() {
  ++references;
  return this;
}

Object* instantiate(Class cls, size_t size, Object* (*construct)(void* memory, const void* source),
                    const void* source) {
  size = std::max(size, prefixSize + cls->info->instanceSize);
  std::unique_ptr<void, void (*)(void*)> memory(std::memset(::operator new(size), 0, size), Object::operator delete);
  std::unique_ptr<Object> object(construct(memory.get(), source));
  std::ignore = memory.release();
  object->isa = cls;
  constructIvars(object->handle(), cls);
  return object.release();
}

id makeString(std::string_view text) { return objc_autorelease(newString(text)->handle()); }

std::string descriptionOf(id object) {
  id text = send(object, "description"_sel);
  return text ? objectOf(text).description() : "(null)";
}

} // namespace metalloid::objc

using namespace metalloid::objc;

id class_createInstance(Class cls, size_t extraBytes) {
  if (!cls) return nullptr;
  static constexpr Storage plain = Storage::of<PlainObject>();
  const Storage& storage = cls->info->storage ? *cls->info->storage : plain;
  if (!storage.construct || cls->has(objc_class::noPrefix))
    raise("NSInvalidArgumentException", fmt::format("an instance of {} cannot be made with alloc", class_getName(cls)));
  const auto construct = [](void* memory, const void* kind) {
    return static_cast<const Storage*>(kind)->construct(memory);
  };
  try {
    return instantiate(cls, prefixSize + class_getInstanceSize(cls) + extraBytes, construct, &storage)->handle();
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

id object_dispose(id object) {
  if (!object || !hasPrefix(object)) return nullptr;
  Object& prefix = prefixOf(object);
  destroyIvars(object, prefix.isa);
  if (prefix.references.load(std::memory_order_relaxed) & Object::hasAssociations) dropAssociations(object);
  if (prefix.references.load(std::memory_order_relaxed) & Object::weaklyHeld) clearWeakReferences(object);
  delete &prefix;
  return nullptr;
}

// Clang calls these in place of the messages.
OBJC_EXPORT id objc_alloc(Class cls) { return send(cls, "alloc"_sel); }
OBJC_EXPORT id objc_allocWithZone(Class cls) { return send(cls, "allocWithZone:"_sel, nullptr); }
OBJC_EXPORT id objc_alloc_init(Class cls) { return send(objc_alloc(cls), "init"_sel); }
