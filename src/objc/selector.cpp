#include "objc/selector.hpp"

#include "objc/locks.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringRef.h>

#include <cstring>

using namespace metalloid::objc;

namespace {

llvm::DenseSet<llvm::StringRef>& names() {
  static llvm::DenseSet<llvm::StringRef> all;
  return all;
}

SEL selectorAt(const char* name) { return reinterpret_cast<SEL>(const_cast<char*>(name)); }

} // namespace

SEL sel_registerName(const char* name) {
  if (!name) return nullptr;
  const llvm::StringRef text(name);
  const std::lock_guard lock(locks.selectors);
  if (const auto found = names().find(text); found != names().end()) return selectorAt(found->begin());
  char* header = new char[SelectorHeader::nameOffset + text.size() + 1]();
  char* copy = header + SelectorHeader::nameOffset;
  std::memcpy(copy, name, text.size() + 1);
  names().insert({copy, text.size()});
  return selectorAt(copy);
}

SEL sel_getUid(const char* name) { return sel_registerName(name); }
const char* sel_getName(SEL selector) { return selector ? reinterpret_cast<const char*>(selector) : "<null selector>"; }
BOOL sel_isEqual(SEL first, SEL second) { return first == second; }

BOOL sel_isMapped(SEL selector) {
  const std::lock_guard lock(locks.selectors);
  const auto found = names().find(sel_getName(selector));
  return found != names().end() && selectorAt(found->begin()) == selector;
}
