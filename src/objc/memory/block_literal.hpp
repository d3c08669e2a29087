// A block, as Clang's specification lays it out.
#pragma once

#include <objc/objc.h>

namespace metalloid::objc {

struct BlockLiteral {
  enum Flag : uint32_t { onHeap = 1 << 24, hasHelpers = 1 << 25, global = 1 << 28, returnsInMemory = 1 << 29 };

  struct Descriptor {
    size_t reserved;
    size_t size;
    // Only with `hasHelpers`.
    void (*copy)(BlockLiteral* to, const BlockLiteral* from);
    void (*dispose)(const BlockLiteral* block);
  };

  Class isa;
  uint32_t flags;
  uint32_t reserved;
  IMP invoke;
  const Descriptor* descriptor;
};

} // namespace metalloid::objc
