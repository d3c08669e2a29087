#include "objc/program.hpp"

#include "objc/exception.hpp"
#include "objc/pool.hpp"
#include "support/error.hpp"

namespace metalloid {

void callProgram(const std::function<void()>& function) {
  const objc::Pool pool;
  try {
    function();
  } catch (const std::exception& problem) {
    complain(std::string("a handler threw an exception: ") + problem.what());
  } catch (id exception) {
    complain("a handler threw the exception " + objc::describeException(exception));
  } catch (...) {
    complain("a handler threw an exception");
  }
}

} // namespace metalloid
