#include "cpu/spread.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace metalloid::cpu {

std::optional<Fault> spread(uint64_t count, uint64_t grain, const std::function<std::optional<Fault>(Range)>& work) {
  if (count <= grain) return work({0, count});

  // In an arena of its own, a waiting thread never picks up the program's tasks, which might wait for this one.
  static tbb::task_arena arena;
  tbb::task_group_context context(tbb::task_group_context::isolated);
  std::optional<Fault> first;
  const auto runPart = [&](const tbb::blocked_range<uint64_t>& part) {
    const std::optional<Fault> fault = work({part.begin(), part.end()});
    if (fault && context.cancel_group_execution()) first = fault;
  };
  arena.execute([&] { tbb::parallel_for(tbb::blocked_range<uint64_t>(0, count, grain), runPart, context); });
  return first;
}

} // namespace metalloid::cpu
