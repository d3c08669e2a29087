// No exception leaves the library.
#pragma once

#include "support/error.hpp"

namespace metalloid {

// NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): zero is the answer even where no enumerator names it
template <class Result> Result zero() { return Result(); }

// What to tell the user of an exception.
inline const char* causeOf(const std::exception& problem) {
  return dynamic_cast<const std::bad_alloc*>(&problem) ? "the host is out of memory" : problem.what();
}

// Says on standard error why a call failed, where nothing that it returns can. This allocates nothing, since the cause
// may be that there is no memory.
inline void explain(const char* call, const char* cause) { std::fprintf(stderr, "Metalloid: %s: %s\n", call, cause); }

// The body of a public function. An exception is explained, and becomes a result of zero.
template <class Body> auto shielded(Body body, const char* call = __builtin_FUNCTION()) -> decltype(body()) {
  try {
    return body();
  } catch (const std::exception& problem) {
    explain(call, causeOf(problem));
    return zero<decltype(body())>();
  }
}

} // namespace metalloid
