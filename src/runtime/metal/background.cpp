#include "metal/background.hpp"

#include "objc/dispatch/semaphore.hpp"
#include "objc/dispatch/task_queue.hpp"
#include "support/quota.hpp"

namespace metalloid::runtime {

void runInBackground(std::function<void()> compile, std::function<void()> report) {
  static const unsigned cores = usableCores();
  static Semaphore idleCores(cores);
  // A handler may wait for another compilation, so there are many more threads than cores.
  static const TaskQueue queue(cores + 64);
  queue.post([compile = std::move(compile), report = std::move(report)] {
    idleCores.take();
    shielded(std::cref(compile));
    idleCores.give();
    report();
  });
}

} // namespace metalloid::runtime
