// The runtime's view of classes. The caller of these functions holds `locks.classes`.
#pragma once

#include "objc/abi.hpp"
#include "objc/object.hpp"
#include "support/process.hpp"

#include <pthread.h>

#include <forward_list>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace metalloid::objc {

// How far +initialize has come.
struct Initialization {
  enum Stage { notBegun, running, done };

  std::atomic<Stage> stage = notBegun;
  pthread_t thread{};
  Process process;
};

// What a program adds to a class at run time. Lists, so that nothing moves.
struct Additions {
  const char* keep(const char* text) { return texts.emplace_front(text ? text : "").c_str(); }

  std::forward_list<objc_method> methods;
  std::forward_list<objc_ivar> ivars;
  std::forward_list<int32_t> offsets;
  std::forward_list<objc_property> properties;
  std::forward_list<std::string> texts;
};

// A class and its metaclass have one each.
struct ClassInfo {
  ClassRecord* record = nullptr; // Null for a class that was made at run time.
  std::string name;
  Class instanceClass = nullptr; // The one of the pair that is no metaclass.
  std::vector<Class> subclasses;

  // In the order they came: a later method hides an earlier one of the same name.
  std::vector<Method> methods;
  std::vector<Ivar> ivars;
  std::vector<objc_property_t> properties;
  std::vector<ProtocolRecord*> protocols;
  Additions added;

  size_t instanceStart = 0; // Where its own instance variables begin.
  size_t instanceSize = 0;
  std::optional<Storage> ownStorage;
  std::optional<Storage> storage; // Its own, or its nearest ancestor's.
  IMP construct = nullptr, destruct = nullptr;

  Initialization initialization;
  bool isRegistered = false;
  int version = 0;
};

std::unordered_map<std::string_view, Class>& classesByName();

// With the metaclasses, and those that are not registered.
std::vector<Class>& allocatedClasses();

// Takes in a class that Clang wrote, with its ancestors.
void loadClass(Class cls, bool fromProgram);

// Makes a class and its metaclass in zeroed memory.
void makeClassPair(Class cls, Class metaclass, Class superclass, const char* name, uintptr_t flags);

void registerClass(Class cls);

// Turns the names in a list into selectors.
void registerSelectors(EntryList<objc_method>* methods);

void addMembers(Class cls, EntryList<objc_method>* methods, EntryList<objc_property>* properties,
                ProtocolList* protocols);

// Brings a class and its descendants up to date after a change to its methods.
void refresh(Class cls);

Method findOwnMethod(Class cls, SEL selector);
Method findMethod(Class cls, SEL selector);

} // namespace metalloid::objc
