#include "objc/lookup.hpp"

#include "objc/class.hpp"
#include "objc/locks.hpp"
#include "objc/machine.hpp"
#include "objc/selector.hpp"
#include "objc/trampolines.hpp"

#include <llvm/ADT/ScopeExit.h>

#include <bit>
#include <utility>

// Clang gives every class this table to begin with.
extern "C" {
OBJC_VISIBLE metalloid::objc::DispatchTable _objc_empty_cache{}; // NOLINT(bugprone-reserved-identifier)
}

namespace metalloid::objc {
namespace {

Method findWithLock(Class cls, SEL selector) {
  const std::lock_guard lock(locks.classes);
  return findMethod(cls, selector);
}

// True if it falls to this thread. Otherwise it waits for the thread that is at it, unless a fork left that one behind.
bool claim(Initialization& initialization) {
  std::unique_lock lock(locks.classes);
  if (initialization.stage == Initialization::notBegun) {
    initialization.stage = Initialization::running;
    initialization.thread = pthread_self();
    initialization.process = {};
    return true;
  }
  if (pthread_equal(initialization.thread, pthread_self())) return false;
  if (!initialization.process.isCurrent()) initialization.stage = Initialization::done;
  lock.unlock();
  initialization.stage.wait(Initialization::running);
  return false;
}

void initialize(Class cls) {
  Initialization& initialization = cls->info->initialization;
  if (cls->superclass) initialize(cls->superclass);
  if (initialization.stage == Initialization::done || !claim(initialization)) return;
  const llvm::scope_exit finish([&] {
    initialization.stage = Initialization::done;
    initialization.stage.notify_all();
  });
  if (findWithLock(cls->isa, "initialize"_sel)) send<void>(cls, "initialize"_sel);
}

// Until then nothing is remembered, so that other threads come to `initialize` and wait.
bool isInitialized(Class cls) {
  return !cls || (cls->info->initialization.stage == Initialization::done && isInitialized(cls->superclass));
}

void remember(Class cls, SEL selector, IMP implementation) {
  static uint32_t slotsGiven = 0;
  std::atomic<uint32_t>& slot = headerOf(selector).slot;
  if (slot == 0) slot = ++slotsGiven;
  DispatchTable* table = cls->table;
  if (slot >= table->size) {
    const size_t size = std::bit_ceil(size_t(slot) + 1);
    void* memory = std::calloc(1, sizeof(DispatchTable) + size * sizeof(IMP));
    if (!memory) return;
    cls->table = table = new (memory) DispatchTable{size, table};
  }
  table->slots()[slot] = implementation;
}

IMP remembered(Class cls, SEL selector) {
  const std::span slots = cls->table.load()->slots();
  const uint32_t slot = headerOf(selector).slot;
  return slot < slots.size() ? slots[slot].load() : nullptr;
}

} // namespace

DispatchTable* emptyTable() { return &_objc_empty_cache; }

void clearTable(Class cls) {
  for (std::atomic<IMP>& slot : cls->table.load()->slots()) slot.store(nullptr, std::memory_order_relaxed);
}

void freeTables(Class cls) {
  for (DispatchTable* table = cls->table; table != emptyTable();) std::free(std::exchange(table, table->outgrown));
}

Method resolveMethod(Class cls, SEL selector) {
  if (Method method = findWithLock(cls, selector)) return method;
  Class instanceClass = cls->info->instanceClass;
  SEL resolver = cls == instanceClass ? "resolveInstanceMethod:"_sel : "resolveClassMethod:"_sel;
  if (!findWithLock(instanceClass->isa, resolver)) return nullptr;
  send<BOOL>(instanceClass, resolver, selector);
  return findWithLock(cls, selector);
}

IMP lookUp(Class cls, SEL selector) {
  if (IMP known = remembered(cls, selector)) return known;
  initialize(cls->info->instanceClass);
  resolveMethod(cls, selector);
  const std::lock_guard lock(locks.classes);
  Method method = findMethod(cls, selector);
  IMP implementation = method ? withWideResult(method) : _objc_msgForward;
  if (isInitialized(cls->info->instanceClass)) remember(cls, selector, implementation);
  return implementation;
}

IMP metalloid_objc_miss(Class cls, const CallFrame* frame) { return lookUp(cls, frame->selector()); }

} // namespace metalloid::objc
