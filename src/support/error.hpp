// Failures inside the library. They are thrown, and the public API turns them into NS::Error.
#pragma once

#include <fmt/format.h>

#include <source_location>
#include <stdexcept>
#include <string_view>

namespace metalloid {

// Something that the user can mend. The message is complete as it stands.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

template <class... Values> [[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
  throw Error(fmt::format(message, std::forward<Values>(values)...));
}

// A fault of Metalloid's own. The message names the place in its source.
[[noreturn]] void internalError(std::string_view what, std::source_location where = std::source_location::current());

// Writes a line to standard error, for what no result can carry.
void complain(std::string_view message);

// Makes LLVM throw where it would end the process: std::bad_alloc, or an internal error.
void throwOnFatalErrors();

inline void invariant(bool holds, std::string_view what, std::source_location where = std::source_location::current()) {
  if (!holds) internalError(what, where);
}

} // namespace metalloid
