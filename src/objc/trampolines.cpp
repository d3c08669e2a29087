#include "objc/trampolines.hpp"

#include "objc/locks.hpp"
#include "objc/machine.hpp"
#include "objc/memory/block_literal.hpp"
#include "objc/object.hpp"

#include <Block.h>
#include <objc/message.h>

#include <sys/mman.h>

#include <cstring>
#include <unordered_map>
#include <vector>

namespace metalloid::objc {
namespace {

// Pairs of pages: one of code that never changes, and one with each piece's Trampoline at the same offset.
class TrampolinePool {
public:
  // Null if the system refuses the memory.
  IMP make(IMP handler, void* payload) {
    if (free_.empty() && !grow()) return nullptr;
    Trampoline* trampoline = free_.back();
    free_.pop_back();
    *trampoline = {handler, payload};
    return reinterpret_cast<IMP>(reinterpret_cast<char*>(trampoline) - Trampoline::distance);
  }

  Trampoline* find(IMP code) const {
    char* address = reinterpret_cast<char*>(code);
    const auto holds = [&](const char* page) { return uintptr_t(address) - uintptr_t(page) < Trampoline::distance; };
    return std::ranges::any_of(pages_, holds) ? reinterpret_cast<Trampoline*>(address + Trampoline::distance) : nullptr;
  }

  void recycle(Trampoline* trampoline) {
    *trampoline = {};
    free_.push_back(trampoline);
  }

private:
  bool grow() {
    constexpr size_t size = Trampoline::distance;
    void* memory = mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    char* code = static_cast<char*>(memory);
    for (size_t offset = 0; offset < size; offset += sizeof(Trampoline))
      std::memcpy(code + offset, metalloid_objc_trampoline, sizeof(Trampoline));
    if (mprotect(code, size, PROT_READ | PROT_EXEC) != 0) return munmap(memory, 2 * size), false;
    pages_.push_back(code);
    for (Trampoline& each : std::span(reinterpret_cast<Trampoline*>(code + size), size / sizeof(Trampoline)))
      free_.push_back(&each);
    return true;
  }

  std::vector<const char*> pages_;
  std::vector<Trampoline*> free_;
};

TrampolinePool& pool() {
  static TrampolinePool trampolines;
  return trampolines;
}

Trampoline* blockTrampoline(IMP implementation) {
  Trampoline* found = pool().find(implementation);
  return found && found->payload && found->handler != metalloid_objc_widen_result ? found : nullptr;
}

// The wrapper passes on registers alone.
bool fitsRegisters(Method method) {
  const size_t arguments = 2 + std::ranges::count(std::string_view(sel_getName(method->name)), ':');
  return arguments <= std::extent_v<decltype(CallFrame::integers)> && !std::strpbrk(method->types, "{(D");
}

} // namespace

IMP withWideResult(Method method) {
  void* code = reinterpret_cast<void*>(method->implementation);
  if (method->types[0] != _C_BOOL || !isInLibrary(code) || method->implementation == _objc_msgForward ||
      !fitsRegisters(method))
    return method->implementation;
  const std::lock_guard lock(locks.trampolines);
  static std::unordered_map<void*, IMP> wrappers;
  IMP& wrapper = wrappers[code];
  if (!wrapper) wrapper = pool().make(metalloid_objc_widen_result, code);
  return wrapper ? wrapper : method->implementation;
}

} // namespace metalloid::objc

using namespace metalloid::objc;

IMP imp_implementationWithBlock(id block) {
  if (!block) return nullptr;
  auto* held = static_cast<BlockLiteral*>(_Block_copy(block));
  const std::lock_guard lock(locks.trampolines);
  return pool().make(
      held->flags & BlockLiteral::returnsInMemory ? metalloid_objc_call_block_stret : metalloid_objc_call_block, held);
}

id imp_getBlock(IMP implementation) {
  const std::lock_guard lock(locks.trampolines);
  const Trampoline* found = blockTrampoline(implementation);
  return found ? static_cast<id>(found->payload) : nullptr;
}

BOOL imp_removeBlock(IMP implementation) {
  std::unique_lock lock(locks.trampolines);
  Trampoline* found = blockTrampoline(implementation);
  if (!found) return false;
  void* block = found->payload;
  pool().recycle(found);
  lock.unlock();
  _Block_release(block);
  return true;
}
