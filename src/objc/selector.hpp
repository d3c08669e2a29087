// Selectors, and messages sent from C++.
#pragma once

#include <objc/message.h>

#include <algorithm>
#include <atomic>

namespace metalloid::objc {

// What stands before a selector's name. A selector is therefore odd, where every object is even, which lets the
// messenger see whether a result's address has pushed the arguments along.
struct SelectorHeader {
  static constexpr size_t nameOffset = 5;

  // Its slot in dispatch tables, or 0 until it is first sent, which keeps the tables short.
  std::atomic<uint32_t> slot;
};

inline SelectorHeader& headerOf(SEL selector) {
  return *reinterpret_cast<SelectorHeader*>(reinterpret_cast<char*>(selector) - SelectorHeader::nameOffset);
}

template <size_t size> struct SelectorName {
  constexpr SelectorName(const char (&name)[size]) { std::copy_n(name, size, text); }
  char text[size];
};

// C++'s @selector.
template <SelectorName name> SEL operator""_sel() {
  static constinit std::atomic<SEL> known = nullptr;
  SEL selector = known.load(std::memory_order_acquire);
  if (!selector) known.store(selector = sel_registerName(name.text), std::memory_order_release);
  return selector;
}

template <class Result = id, class... Arguments>
Result call(IMP implementation, const void* receiver, SEL selector, Arguments... arguments) {
  return reinterpret_cast<Result (*)(const void*, SEL, Arguments...)>(implementation)(receiver, selector, arguments...);
}

template <class Result = id, class... Arguments>
Result send(const void* receiver, SEL selector, Arguments... arguments) {
  return call<Result>(objc_msgSend, receiver, selector, arguments...);
}

} // namespace metalloid::objc
