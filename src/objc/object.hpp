// The object model that C++ and Objective-C share. An `id` points at the `isa` of an Object.
#pragma once

#include "objc/abi.hpp"

#include <memory>
#include <string>
#include <string_view>

namespace metalloid::objc {

// The bytes of an Object that come before its `isa`.
constexpr size_t prefixSize = 16;

extern const Class rootClass; // NOLINT(misc-misplaced-const): the pointer is what stays the same

struct Object {
  // The top bits of `references`.
  static constexpr size_t weaklyHeld = size_t(1) << 63, hasAssociations = size_t(1) << 62,
                          deallocating = size_t(1) << 61, countMask = deallocating - 1;

  // A count that no number of releases ends.
  static constexpr size_t immortalCount = size_t(1) << 48;

  Object() = default;
  Object(const Object& other);
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;

  // With no size, since instance variables may follow the object.
  static void operator delete(void* memory) { ::operator delete(memory); } // NOLINT(misc-new-delete-overloads)

  // NSObject's methods of these names call these.
  virtual size_t hash() const { return reinterpret_cast<size_t>(handle()); }
  virtual bool equals(const Object& other) const { return this == &other; }
  virtual std::string description() const;

  // A new reference to a copy. An immutable object is its own copy.
  virtual Object* copy();

  // True where it is the other way round: the class is all Objective-C, and the functions above send messages.
  virtual bool sendsMessages() const { return false; }

  id handle() const { return isa ? reinterpret_cast<id>(const_cast<Class*>(&isa)) : handleOfStandIn(); }

  std::atomic<size_t> references = 1;
  Class isa = rootClass;

private:
  id handleOfStandIn() const;
};

inline Class isaOf(const void* object) { return *static_cast<const Class*>(object); }
inline bool hasPrefix(const void* object) { return !isaOf(object)->has(objc_class::noPrefix); }

// For an object that is known to have a prefix.
inline Object& prefixOf(const void* object) {
  return *reinterpret_cast<Object*>(static_cast<char*>(const_cast<void*>(object)) - prefixSize);
}

// An Object that lasts for good, and answers for a class, a protocol, a constant string or a block outside the heap.
Object& standInFor(const void* object);

inline Object& objectOf(const void* object) { return hasPrefix(object) ? prefixOf(object) : standInFor(object); }

// Which kind of Object the instances of a class are.
struct Storage {
  template <class State> static constexpr Storage of() {
    if constexpr (std::is_default_constructible_v<State>)
      return {sizeof(State), [](void* memory) -> Object* { return ::new (memory) State(); }};
    else
      return {sizeof(State), nullptr};
  }

  size_t size = prefixSize;
  Object* (*construct)(void* memory) = nullptr; // Null if +alloc cannot make one.
};

// Constructors of this priority run after the library's classes are loaded, and before its static initializers.
constexpr int afterLoading = 102;

// Its subclasses inherit it.
void setStorage(Class cls, const Storage& storage);

// Makes a class and its metaclass under a symbol that compiled code uses as an `isa`.
void makeClassAt(void* (&memory)[32], const char* superclass, const char* name, uintptr_t flags);

// A new instance, in which `construct` makes the Object.
Object* instantiate(Class cls, size_t size, Object* (*construct)(void* memory, const void* source), const void* source);

// A copy of the state, of the same class, whose instance variables are new.
template <class State> Object* duplicate(const State& state) {
  const auto construct = [](void* memory, const void* source) -> Object* {
    return ::new (memory) State(*static_cast<const State*>(source));
  };
  return instantiate(state.isa, sizeof(State), construct, &state);
}

// Foundation supplies this, so that the runtime can make strings.
extern Object* (*newString)(std::string_view text);

// An autoreleased NSString.
id makeString(std::string_view text);

// What the object's -description says, which for a string is its text.
std::string descriptionOf(id object);

bool isInLibrary(const void* address);

} // namespace metalloid::objc
