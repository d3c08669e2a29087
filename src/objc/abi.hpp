// The records that Clang writes for Apple's runtime.
#pragma once

#include <objc/runtime.h>

#include <atomic>
#include <span>

struct objc_method {
  SEL name; // A plain string until its image is loaded.
  const char* types;
  IMP implementation;
};

struct objc_ivar {
  int32_t* offset; // On x86-64 it is the lower half of a word.
  const char* name;
  const char* type;
  uint32_t log2Alignment;
  uint32_t size;
};

struct objc_property {
  const char* name;
  const char* attributes;
};

namespace metalloid::objc {

template <class Entry> struct EntryList {
  uint32_t entrySize;
  uint32_t count;
};

template <class Entry> std::span<Entry> entriesOf(EntryList<Entry>* list) {
  return list ? std::span(reinterpret_cast<Entry*>(list + 1), list->count) : std::span<Entry>();
}

struct ProtocolRecord;

struct ProtocolList {
  size_t count;
};

inline std::span<ProtocolRecord*> entriesOf(ProtocolList* list) {
  return list ? std::span(reinterpret_cast<ProtocolRecord**>(list + 1), list->count) : std::span<ProtocolRecord*>();
}

struct ProtocolRecord {
  Class isa;
  const char* name;
  ProtocolList* protocols;
  EntryList<objc_method>* methods[2][2]; // By whether they are optional, and then whether they are the class's.
  EntryList<objc_property>* properties;
  uint32_t size;
  uint32_t flags;
  const char** extendedTypes;
  const char* demangledName;
  EntryList<objc_property>* classProperties;
};

struct ClassRecord {
  static constexpr uint32_t usesArc = 1 << 7;

  uint32_t flags;
  uint32_t instanceStart;
  uint32_t instanceSize;
  const uint8_t* strongLayout;
  const char* name;
  EntryList<objc_method>* methods;
  ProtocolList* protocols;
  EntryList<objc_ivar>* ivars;
  const uint8_t* weakLayout;
  EntryList<objc_property>* properties;
};

struct ClassInfo;
struct DispatchTable;

} // namespace metalloid::objc

struct objc_category {
  const char* name;
  Class target;
  metalloid::objc::EntryList<objc_method>* instanceMethods;
  metalloid::objc::EntryList<objc_method>* classMethods;
  metalloid::objc::ProtocolList* protocols;
  metalloid::objc::EntryList<objc_property>* instanceProperties;
  metalloid::objc::EntryList<objc_property>* classProperties;
};

struct objc_class {
  enum Flag : uintptr_t {
    loaded = 1 << 0,
    meta = 1 << 1,
    // Its instances are no `Object`s, and are never freed: classes, protocols, and the compiler's strings and blocks.
    noPrefix = 1 << 2,
    // It overrides retain, release or one of their kin, so those are sent as messages.
    ownCounting = 1 << 3,
    // It is not one of the library's.
    fromProgram = 1 << 4,
    // It or an ancestor has instance variables to construct or destroy.
    hasStructors = 1 << 5,
  };

  bool has(uintptr_t anyOf) const { return flags.load(std::memory_order_relaxed) & anyOf; }

  Class isa;
  Class superclass;
  std::atomic<metalloid::objc::DispatchTable*> table;
  std::atomic<uintptr_t> flags; // Clang leaves this word zero.
  union {
    metalloid::objc::ClassRecord* record; // Until the class is loaded.
    metalloid::objc::ClassInfo* info;
  };
};
