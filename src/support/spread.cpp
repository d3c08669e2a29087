#include "support/spread.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace metalloid {

void spread(uint64_t count, uint64_t grain, const std::function<void(Range)>& work) {
  if (count <= grain) return work({0, count});

  // Several callers have a place each, so that none waits for another's work to end.
  constexpr int callers = 4;
  static tbb::task_arena arena(tbb::info::default_concurrency() - 1 + callers, callers);
  tbb::task_group_context context(tbb::task_group_context::isolated);
  const auto runPart = [&](const tbb::blocked_range<uint64_t>& part) { work({part.begin(), part.end()}); };
  // A thread that waits here must not pick up other work, which might wait for a lock that it holds.
  arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(tbb::blocked_range<uint64_t>(0, count, grain), runPart, context); });
  });
}

} // namespace metalloid
