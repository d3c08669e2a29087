#include "objc/dispatch/object.hpp"

#include <pthread.h>

using namespace metalloid;
using namespace metalloid::dispatch;

namespace {

// The predicate serves as a pthread_once_t, so the work is tried again after an exception or a fork cut it short.
template <class Call> void runOnce(dispatch_once_t* predicate, const Call& call) {
  static_assert(sizeof(pthread_once_t) <= sizeof *predicate && PTHREAD_ONCE_INIT == 0);
  if (!predicate) fail("the predicate is null");
  static thread_local const Call* current;
  current = &call;
  pthread_once(reinterpret_cast<pthread_once_t*>(predicate), [] { (*current)(); });
}

} // namespace

void dispatch_once(dispatch_once_t* predicate, dispatch_block_t block) {
  shielded([&] { runOnce(predicate, [&] { borrowedWorkOf(block)(); }); });
}

void dispatch_once_f(dispatch_once_t* predicate, void* context, dispatch_function_t work) {
  shielded([&] { runOnce(predicate, [&] { workOf(context, work)(); }); });
}
