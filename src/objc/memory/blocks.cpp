// Blocks and __block variables. A block on the heap is an Object, and is counted like any other.
#include "objc/memory/block_literal.hpp"
#include "objc/object.hpp"

#include <Block.h>
#include <objc/objc-arc.h>

#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
void* _NSConcreteGlobalBlock[32];
void* _NSConcreteStackBlock[32];
OBJC_VISIBLE void* _NSConcreteMallocBlock[32];
}
// NOLINTEND(bugprone-reserved-identifier)

using namespace metalloid::objc;

namespace {

[[gnu::constructor(afterLoading)]] void makeBlockClasses() {
  makeClassAt(_NSConcreteGlobalBlock, "NSBlock", "__NSGlobalBlock__", objc_class::noPrefix);
  makeClassAt(_NSConcreteStackBlock, "NSBlock", "__NSStackBlock__", objc_class::noPrefix);
  makeClassAt(_NSConcreteMallocBlock, "NSBlock", "__NSMallocBlock__", 0);
}

// What a block has captured. Any other kind comes from a __block variable's helper, which holds no reference.
enum CaptureKind { capturedObject = 3, capturedBlock = 7, capturedVariable = 8, capturedWeakVariable = 24 };

// A __block variable follows this, on the stack until a block that captures it is copied.
struct Variable {
  bool isOnHeap() const { return flags & BlockLiteral::onHeap; }
  bool hasHelpers() const { return flags & BlockLiteral::hasHelpers; }

  Variable* share() {
    if (current->isOnHeap()) {
      std::atomic_ref(current->references).fetch_add(1, std::memory_order_relaxed);
      return current;
    }
    auto* moved = static_cast<Variable*>(std::memcpy(::operator new(size), this, size));
    moved->references = 2; // The block's, and the stack frame's.
    moved->flags |= BlockLiteral::onHeap;
    moved->current = current = moved;
    if (hasHelpers()) move(moved, this);
    return moved;
  }

  void release() {
    if (!isOnHeap() || std::atomic_ref(references).fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    if (hasHelpers()) dispose(this);
    ::operator delete(this);
  }

  size_t references; // Clang leaves this word unused.
  Variable* current;
  uint32_t flags;
  uint32_t size;
  void (*move)(Variable* to, Variable* from);
  void (*dispose)(Variable* variable);
};

} // namespace

void* _Block_copy(const void* block) {
  auto* source = static_cast<BlockLiteral*>(const_cast<void*>(block));
  if (!source || source->flags & BlockLiteral::global) return source;
  if (source->flags & BlockLiteral::onHeap) return objc_retain(reinterpret_cast<id>(source));

  const size_t size = source->descriptor->size;
  auto* heapClass = reinterpret_cast<Class>(_NSConcreteMallocBlock);
  auto* copy = reinterpret_cast<BlockLiteral*>(class_createInstance(heapClass, size - sizeof(Class)));
  if (!copy) return nullptr;
  std::memcpy(copy, source, size);
  copy->isa = heapClass;
  copy->flags |= BlockLiteral::onHeap;
  if (source->flags & BlockLiteral::hasHelpers) source->descriptor->copy(copy, source);
  return copy;
}

void _Block_release(const void* block) {
  if (block && static_cast<const BlockLiteral*>(block)->flags & BlockLiteral::onHeap)
    objc_release(static_cast<id>(const_cast<void*>(block)));
}

void _Block_object_assign(void* destination, const void* object, int kind) {
  void* value = const_cast<void*>(object);
  switch (kind) {
  case capturedObject: value = objc_retain(static_cast<id>(value)); break;
  case capturedBlock: value = _Block_copy(value); break;
  case capturedVariable:
  case capturedWeakVariable: value = static_cast<Variable*>(value)->share(); break;
  default: break;
  }
  *static_cast<void**>(destination) = value;
}

void _Block_object_dispose(const void* object, int kind) {
  switch (kind) {
  case capturedObject: return objc_release(static_cast<id>(const_cast<void*>(object)));
  case capturedBlock: return _Block_release(object);
  case capturedVariable:
  case capturedWeakVariable: return static_cast<const Variable*>(object)->current->release();
  default: return;
  }
}
