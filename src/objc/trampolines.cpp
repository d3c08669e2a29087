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

  void recycle(IMP code) {
    free_.push_back(reinterpret_cast<Trampoline*>(reinterpret_cast<char*>(code) + Trampoline::distance));
  }

private:
  bool grow() {
    constexpr size_t size = Trampoline::distance;
    void* memory = mmap(nullptr, 2 * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return false;
    char* code = static_cast<char*>(memory);
    for (size_t offset = 0; offset < size; offset += sizeof(Trampoline))
      std::memcpy(code + offset, metalloid_objc_trampoline, sizeof(Trampoline));
    __builtin___clear_cache(code, code + size);
    if (mprotect(code, size, PROT_READ | PROT_EXEC) != 0) return munmap(memory, 2 * size), false;
    for (Trampoline& each : std::span(reinterpret_cast<Trampoline*>(code + size), size / sizeof(Trampoline)))
      free_.push_back(&each);
    return true;
  }

  std::vector<Trampoline*> free_;
};

TrampolinePool& pool() {
  static TrampolinePool trampolines;
  return trampolines;
}

std::unordered_map<IMP, id>& blocksByImplementation() {
  static std::unordered_map<IMP, id> blocks;
  return blocks;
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
  block = Block_copy(block);
  if (!block) return nullptr;
  const bool returnsInMemory = reinterpret_cast<BlockLiteral*>(block)->flags & BlockLiteral::returnsInMemory;
  const std::lock_guard lock(locks.trampolines);
  IMP implementation =
      pool().make(returnsInMemory ? metalloid_objc_call_block_stret : metalloid_objc_call_block, block);
  if (implementation) blocksByImplementation()[implementation] = block;
  return implementation;
}

id imp_getBlock(IMP implementation) {
  const std::lock_guard lock(locks.trampolines);
  const auto found = blocksByImplementation().find(implementation);
  return found == blocksByImplementation().end() ? nullptr : found->second;
}

BOOL imp_removeBlock(IMP implementation) {
  std::unique_lock lock(locks.trampolines);
  const auto removed = blocksByImplementation().extract(implementation);
  if (removed.empty()) return false;
  pool().recycle(implementation);
  lock.unlock();
  Block_release(removed.mapped());
  return true;
}
