// Finds the method for a message, and remembers it where the messenger looks.
#pragma once

#include "objc/abi.hpp"

namespace metalloid::objc {

// A class's implementations follow this, by the slots of their selectors. The messenger reads it with no lock.
struct DispatchTable {
  std::span<std::atomic<IMP>> slots() { return {reinterpret_cast<std::atomic<IMP>*>(this + 1), size}; }

  size_t size;
  DispatchTable* outgrown; // Kept, since another thread may still be reading it.
};

DispatchTable* emptyTable();

// The caller of these two holds `locks.classes`.
void clearTable(Class cls);
void freeTables(Class cls);

// Null if the class has no such method, even after +resolveInstanceMethod: or +resolveClassMethod:.
Method resolveMethod(Class cls, SEL selector);

// Initializes the class first. The result is `_objc_msgForward` if there is no method.
IMP lookUp(Class cls, SEL selector);

} // namespace metalloid::objc
