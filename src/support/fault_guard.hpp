// Turns a crash of a kernel or of Clang into a value, and passes every other signal on to the program's own handler.
#pragma once

#include <cstdint>
#include <optional>

namespace metalloid {

struct Fault {
  bool isAccess = false; // else the code trapped
  uint64_t address = 0;
};

// Installs the handlers, in front of any that the program has installed since the last call.
void catchFaults();

// `code` must not throw. A fault abandons it: what it owns is never freed, and what it has locked stays locked.
std::optional<Fault> guarded(void (*code)(const void*), const void* argument);

// From inside `guarded` code, makes that call return with no fault.
[[noreturn]] void abandonGuarded();

template <class Code> std::optional<Fault> guarded(const Code& code) {
  return guarded([](const void* closure) { (*static_cast<const Code*>(closure))(); }, &code);
}

} // namespace metalloid
