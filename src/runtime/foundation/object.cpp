#include "foundation/object.hpp"

#include "foundation/values.hpp"
#include "objc/selector.hpp"

#include <objc/objc-arc.h>

#include <fmt/format.h>

#include <mutex>

namespace metalloid::runtime {
namespace {

std::mutex labelMutex;

[[gnu::constructor(objc::afterLoading)]] void supplyStrings() {
  objc::newString = [](std::string_view text) -> Object* { return &stateOf(owned(makeString(text))); };
}

id idOf(const NS::Object* object) { return reinterpret_cast<id>(const_cast<NS::Object*>(object)); }

// A program's class may override the method, and so gets the message. The library's own answer from their state.
template <class Result, class Body, class... Arguments>
Result ask(const NS::Object* object, SEL selector, Body body, Arguments... arguments) {
  if (object && objc::isaOf(object)->has(objc_class::fromProgram | objc_class::meta))
    return objc::send<Result>(object, selector, arguments...);
  return with(object, body, sel_getName(selector));
}

} // namespace

Ref<NS::String> Labelled::label() const {
  const std::lock_guard lock(labelMutex);
  return label_;
}

void Labelled::setLabel(const NS::String* label) {
  Ref<NS::String> copy = copied(label);
  const std::lock_guard lock(labelMutex);
  std::swap(label_, copy);
}

std::string Labelled::description() const {
  const Ref<NS::String> name = label();
  return name ? fmt::format("{} {}", Object::description(), textOf(name.get())) : Object::description();
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;
using metalloid::objc::operator""_sel;

NS::Object* NS::Object::retain() { return reinterpret_cast<Object*>(objc_retain(idOf(this))); }
void NS::Object::release() { objc_release(idOf(this)); }

NS::Object* NS::Object::autorelease() {
  shielded([&] { objc_autorelease(idOf(this)); });
  return this;
}

NS::UInteger NS::Object::retainCount() const { return metalloid::objc::send<UInteger>(this, "retainCount"_sel); }

NS::UInteger NS::Object::hash() const {
  return ask<UInteger>(this, "hash"_sel, [](auto& self) { return self.hash(); });
}

bool NS::Object::isEqual(const Object* other) const {
  return ask<bool>(this, "isEqual:"_sel, [&](auto& self) { return other && self.equals(stateOf(other)); }, other);
}

NS::String* NS::Object::description() const {
  return ask<String*>(this, "description"_sel, [](auto& self) { return autoreleased(makeString(self.description())); });
}

NS::String* NS::Object::debugDescription() const { return description(); }

NS::Object* NS::Object::copyObject() const {
  return ask<Object*>(this, "copy"_sel, [](auto& self) {
    auto* copy = self.copy();
    return copy ? handleOf(*copy) : nullptr;
  });
}
