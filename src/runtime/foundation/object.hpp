// How the public classes are implemented. They have no members: a pointer to one points into its State, at the isa,
// and so is also an Objective-C object.
#pragma once

#include "objc/object.hpp"
#include "support/shielded.hpp"

#include <Foundation/Foundation.hpp>

#include <atomic>
#include <exception>
#include <span>
#include <string>
#include <string_view>

namespace metalloid::runtime {

using metalloid::causeOf, metalloid::explain, metalloid::shielded;

// Specialised for each public class, and derived as that class is.
template <class Public> struct State;

using Object = objc::Object;
template <class Public> using StateOf = std::conditional_t<std::is_same_v<Public, NS::Object>, Object, State<Public>>;
template <class Public> using Ref = NS::SharedPtr<Public>;

// The Objective-C class of a public class, if it has one.
template <class Public> constinit inline Class classOf = nullptr;

// A constant string, a class or a block may have no state of its own, and then has one that stands in for it.
template <class Public> StateOf<Public>& stateOf(const Public* object) {
  constexpr bool mayLackState = std::is_same_v<Public, NS::Object> || std::is_same_v<Public, NS::String>;
  return static_cast<StateOf<Public>&>(mayLackState ? objc::objectOf(object) : objc::prefixOf(object));
}

template <class Public> StateOf<Public>& stateOf(const Ref<Public>& object) { return stateOf(object.get()); }

template <class Public> Public* handleOf(State<Public>& state) { return reinterpret_cast<Public*>(&state.isa); }

template <std::same_as<NS::Object> Public = NS::Object> Public* handleOf(Object& state) {
  return reinterpret_cast<Public*>(state.handle());
}

// Null unless the object is of that class.
template <class Public> State<Public>* stateIf(const NS::Object* object) {
  return object ? dynamic_cast<State<Public>*>(&stateOf(object)) : nullptr;
}

// The state of an argument that must not be null.
template <class Public> StateOf<Public>& required(const Public* object, const char* what) {
  if (!object) fail("the {} is null", what);
  return stateOf(object);
}

// An array that the program passed. A null one stands for one null element, which is then refused or passed over.
template <class Public> std::span<Public* const> listed(Public* const* objects, NS::UInteger count) {
  static constexpr Public* none = nullptr;
  return objects || count == 0 ? std::span(objects, count) : std::span(&none, 1);
}

template <class Public, class... Arguments> Ref<Public> make(Arguments&&... arguments) {
  auto* state = new StateOf<Public>(std::forward<Arguments>(arguments)...);
  if (classOf<Public> && state->isa == objc::rootClass) state->isa = classOf<Public>;
  return NS::TransferPtr(handleOf(*state));
}

template <class Public> Ref<Public> retained(const Public* object) {
  return NS::RetainPtr(const_cast<Public*>(object));
}

template <class Public> Ref<Public> copied(const Public* object) { return NS::TransferPtr(object->copy()); }

// The two ways to hand a reference to the program.
template <class Public> Public* owned(Ref<Public> object) {
  Public* pointer = object.get();
  object.detach();
  return pointer;
}

template <class Public> Public* autoreleased(Ref<Public> object) { return owned(std::move(object))->autorelease(); }

// For the objects that the library keeps for good: no number of releases ends them.
template <class Public> Public* immortal(Ref<Public> object) {
  stateOf(object).references = Object::immortalCount;
  return owned(std::move(object));
}

// The body of a public method, which also gives zero for a null object.
template <class Public, class Body>
auto with(const Public* object, Body body, const char* call = __builtin_FUNCTION()) -> decltype(body(stateOf(object))) {
  if (!object) return zero<decltype(body(stateOf(object)))>();
  return shielded([&] { return body(stateOf(object)); }, call);
}

// The body of an `init`, which ends the object and gives null if it throws.
template <class Public, class Body> Public* initialised(Public* object, Body body, const char* call = "init") {
  if (with(object, [&](auto& self) { return body(self), true; }, call)) return object;
  object->release();
  return nullptr;
}

// Throws an Error unless there is such an element among `count`.
inline size_t checkedPlace(size_t index, size_t count) {
  if (index >= count) fail("the index is {}, and there are {} elements", index, count);
  return index;
}

// The base of a descriptor, whose copy is a separate object.
template <class Public> struct Copyable : Object {
  Object* copy() override { return objc::duplicate(static_cast<const State<Public>&>(*this)); }
};

// Until a class is told of its State, its instances come from C++ alone.
template <class Public> void bindClass(const char* name) {
  classOf<Public> = objc_getRequiredClass(name);
  objc::setStorage(classOf<Public>, {});
}

template <class Public> void bindState() {
  // Without the volatile, LLVM would run the calling constructor as it compiles, when the class is still null.
  const volatile Class& bound = classOf<Public>;
  if (bound) objc::setStorage(bound, objc::Storage::of<State<Public>>());
}

struct Labelled : Object {
  Ref<NS::String> label() const;
  void setLabel(const NS::String* label);
  std::string description() const override;

private:
  Ref<NS::String> label_;
};

} // namespace metalloid::runtime

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

#define METALLOID_JOIN_(left, right) left##right
#define METALLOID_JOIN(left, right) METALLOID_JOIN_(left, right)

// Makes the Objective-C class `Name` the class of every State<Public>, and makes its +alloc create one.
#define METALLOID_OBJC_CLASS(Public, Name) METALLOID_OBJC_CLASS_OF_HANDLE(Public, Name) METALLOID_OBJC_STATE(Public)

// The two halves of that. Only the second needs to see the State, and METALLOID_ALLOC includes it.
#define METALLOID_OBJC_CLASS_OF_HANDLE(Public, Name)                                                                   \
  [[gnu::constructor(::metalloid::objc::afterLoading)]] static void METALLOID_JOIN(bindClass, __COUNTER__)() {         \
    ::metalloid::runtime::bindClass<Public>(#Name);                                                                    \
  }

#define METALLOID_OBJC_STATE(Public)                                                                                   \
  [[gnu::constructor(::metalloid::objc::afterLoading + 1)]] static void METALLOID_JOIN(bindState, __COUNTER__)() {     \
    ::metalloid::runtime::bindState<Public>();                                                                         \
  }

// These define a method with no parameters as an expression of `self`, the object's state. A getter is const.
#define METALLOID_METHOD(Class, Type, signature, ...)                                                                  \
  Type Class::signature {                                                                                              \
    return with(this, []([[maybe_unused]] auto& self) -> Type { return __VA_ARGS__; });                                \
  }

#define METALLOID_GETTER(Class, Type, name, ...) METALLOID_METHOD(Class, Type, name() const, __VA_ARGS__)

// These define a getter and a setter for the field of the state that is named as the getter is.
#define METALLOID_PROPERTY(Class, Type, name, setName)                                                                 \
  METALLOID_GETTER(Class, Type, name, self.name)                                                                       \
  void Class::setName(Type value) {                                                                                    \
    with(this, [&](auto& self) { self.name = value; });                                                                \
  }

// `keep` is `retained` or `copied`.
#define METALLOID_OBJECT_PROPERTY(Class, Type, name, setName, keep)                                                    \
  METALLOID_GETTER(Class, Type*, name, self.name.get())                                                                \
  void Class::setName(const Type* value) {                                                                             \
    with(this, [&](auto& self) { self.name = keep(value); });                                                          \
  }

#define METALLOID_LABEL(Class)                                                                                         \
  METALLOID_GETTER(Class, NS::String*, label, autoreleased(self.label()))                                              \
  void Class::setLabel(const NS::String* label) {                                                                      \
    with(this, [&](auto& self) { self.setLabel(label); });                                                             \
  }

#define METALLOID_ALLOC(Class)                                                                                         \
  METALLOID_OBJC_STATE(Class)                                                                                          \
  Class* Class::alloc() {                                                                                              \
    return shielded([] { return owned(make<Class>()); });                                                              \
  }

#define METALLOID_ALLOC_AND_INIT(Class)                                                                                \
  METALLOID_ALLOC(Class)                                                                                               \
  Class* Class::init() { return this; }

// NOLINTEND(bugprone-macro-parentheses)
