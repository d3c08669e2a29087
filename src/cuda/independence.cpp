#include "cuda/independence.hpp"

namespace metalloid::cuda {
namespace {

// It keeps the comparisons few.
constexpr size_t mostAccesses = 64;

} // namespace

bool Independence::admit(const engine::Dispatch& dispatch, const ir::Launch& launch, bool mayJoin) {
  if (!dispatch.isConcurrent) ordered_ = accesses_.size();
  const size_t first = accesses_.size();
  const passes::PreparedKernel& kernel = dispatch.pipeline->prepared();
  // Messages are logged in the order of their dispatches.
  if (kernel.followsPointers || kernel.logs || dispatch.mayReachAliases) accesses_.push_back({{0, UINT64_MAX}, true});
  // Two bindings of one buffer always overlap, since each has its last byte.
  for (size_t index = 0; index < launch.bindings.size(); ++index)
    if (const ir::Binding& binding = launch.bindings[index];
        !binding.bytes && (kernel.uses[index].read || kernel.uses[index].written))
      accesses_.push_back(
          {{binding.address - (binding.length == 0), binding.address + binding.length}, kernel.uses[index].written});

  const auto conflicts = [&](const Access& own) {
    return std::ranges::any_of(std::span(accesses_).first(ordered_), [&](const Access& other) {
      return (own.writes || other.writes) && own.range.overlaps(other.range);
    });
  };
  if (mayJoin && first < mostAccesses && std::ranges::none_of(std::span(accesses_).subspan(first), conflicts))
    return true;
  accesses_.erase(accesses_.begin(), accesses_.begin() + ptrdiff_t(first));
  ordered_ = 0;
  return false;
}

} // namespace metalloid::cuda
