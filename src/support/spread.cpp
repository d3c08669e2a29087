#include "support/spread.hpp"

#include "support/address_space.hpp"
#include "support/process.hpp"
#include "support/quota.hpp"
#include "support/thread.hpp"
#include "support/thread_sanitizer.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace metalloid {
namespace {

// Tells the sanitizer of one thread's side of a fork and a join, which both are named by addresses.
class Ordering {
public:
  using Note = void (*)(void*);
  Ordering(Note atFork, Note atJoin, char* names) : atJoin_(atJoin), names_(names) {
    if (atFork) atFork(names_);
  }
  ~Ordering() {
    if (atJoin_) atJoin_(names_ + 1);
  }

private:
  Note atJoin_;
  char* names_;
};

// oneTBB ends the process if a worker cannot start another, or allocate its own state.
unsigned workersWithinLimits() {
  constexpr size_t stateSize = 8 * mebibyte;
  const size_t stackSize = tbb::global_control::active_value(tbb::global_control::thread_stack_size);
  unsigned workers = usableCores() - 1;
  while (workers > 0 && !canMap(2 * workers * (stackSize + stateSize))) workers /= 2;
  return startableThreads(workers, stackSize);
}

} // namespace

void spread(uint64_t count, uint64_t grain, const std::function<void(Range)>& work) {
  if (count <= grain) return work({0, count});
  // A fork may have caught a worker with one of oneTBB's locks held.
  static const Process withWorkers;
  if (!withWorkers.isCurrent()) return work({0, count});
  static const unsigned workers = workersWithinLimits();
  if (workers == 0) return work({0, count});

  // Several callers have a place each, so that none waits for another's work to end.
  constexpr int callers = 4;
  static tbb::task_arena arena(int(workers) + callers, callers);
  tbb::task_group_context context(tbb::task_group_context::isolated);
  char names[2];
  const Ordering ofCaller(__tsan_release, __tsan_acquire, names);
  const auto runPart = [&](const tbb::blocked_range<uint64_t>& part) {
    const Ordering ofWorker(__tsan_acquire, __tsan_release, names);
    work({part.begin(), part.end()});
  };
  // A thread that waits here must not pick up other work, which might wait for a lock that it holds.
  arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(tbb::blocked_range<uint64_t>(0, count, grain), runPart, context); });
  });
}

} // namespace metalloid
