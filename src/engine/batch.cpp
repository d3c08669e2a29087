#include "engine/batch.hpp"

#include "support/error.hpp"

namespace metalloid::engine {

std::optional<Dispatch> resolve(const Batch& batch, Dispatch dispatch, const ir::Extent& groups) {
  if (std::ranges::count(groups, 0) != 0) return std::nullopt;
  for (size_t axis = 0; axis < 3; ++axis)
    if (__builtin_mul_overflow(groups[axis], dispatch.groupSize[axis], &dispatch.threads[axis]))
      fail("dispatchThreadgroups: the indirect buffer asks for {} threadgroups of {} threads on one axis, which holds "
           "at most {} threads",
           groups[axis], dispatch.groupSize[axis], UINT32_MAX);
  dispatch.code = &dispatch.pipeline->codeFor(batch.launchOf(dispatch));
  return dispatch;
}

} // namespace metalloid::engine
