#include "objc/program.hpp"

#include "objc/exception.hpp"
#include "objc/pool.hpp"
#include "support/error.hpp"

#include <cxxabi.h>

#include <csetjmp>

namespace metalloid {
namespace {

void callAndCatch(const std::function<void()>& function) try { function(); } catch (const std::exception& problem) {
  complain(std::string("a handler threw an exception: ") + problem.what());
} catch (id exception) {
  complain("a handler threw the exception " + objc::describeException(exception));
} catch (const abi::__forced_unwind&) {
  throw;
} catch (...) {
  complain("a handler threw an exception");
}

// Python calls pthread_exit in a thread that asks for its lock while it shuts down. That unwinds the stack, and glibc
// aborts if a catch ends the unwinding. But the thread has work that others wait for, so it must go on: it jumps out.
// NOLINTBEGIN(cert-err52-cpp,modernize-avoid-setjmp-longjmp)
bool returnsToThisThread(const std::function<void()>& function) {
  struct Exit {
    ~Exit() {
      if (isUnwinding) std::longjmp(back, 1);
    }
    std::jmp_buf& back;
    bool isUnwinding = true;
  };
  std::jmp_buf back;
  if (setjmp(back) != 0) return false;
  Exit exit{back};
  callAndCatch(function);
  exit.isUnwinding = false;
  return true;
}
// NOLINTEND(cert-err52-cpp,modernize-avoid-setjmp-longjmp)

} // namespace

void callProgram(const std::function<void()>& function) {
  const objc::Pool pool;
  if (!returnsToThisThread(function)) complain("a handler tried to end its thread, and was ended in its place");
}

} // namespace metalloid
