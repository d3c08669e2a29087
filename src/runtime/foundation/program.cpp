#include "foundation/program.hpp"

#include "foundation/object.hpp"
#include "support/error.hpp"

namespace metalloid::runtime {

void callProgram(const std::function<void()>& function) {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  try {
    function();
  } catch (const std::exception& problem) {
    complain(std::string("a handler threw an exception: ") + problem.what());
  } catch (...) {
    complain("a handler threw an exception");
  }
}

} // namespace metalloid::runtime
