#include "check/handovers.hpp"

#include <algorithm>
#include <mutex>

namespace metalloid::check {

void merge(Knowledge& into, const Knowledge& more) {
  for (const auto& [location, count] : more) {
    size_t& known = into[location];
    known = std::max(known, count);
  }
}

void Handovers::give(Location location, uint64_t group, const std::shared_ptr<const Fence>& fence) {
  const std::lock_guard lock(mutex_);
  std::vector<Given>& given = byGroup_[group];
  // A thread that spins on a lock has nothing new to give, in either of its scopes.
  if (std::any_of(given.end() - std::min<ptrdiff_t>(std::ssize(given), 2), given.end(),
                  [&](const Given& each) { return each.location == location && each.fence == fence; }))
    return;
  Knowledge& offered = offered_[location];
  merge(offered, fence->knowledge);
  given.push_back({location, offered[location]++, fence});
}

void Handovers::take(Location location, Knowledge& knowledge) const {
  const std::shared_lock lock(mutex_);
  if (const auto found = offered_.find(location); found != offered_.end()) merge(knowledge, found->second);
}

bool Handovers::covers(const Knowledge& knowledge, uint64_t group, Stamp stamp) const {
  const std::shared_lock lock(mutex_);
  const auto found = byGroup_.find(group);
  return found != byGroup_.end() && std::any_of(found->second.rbegin(), found->second.rend(), [&](const Given& given) {
           const auto known = knowledge.find(given.location);
           return known != knowledge.end() && given.number < known->second &&
                  stamp < given.fence->before[simdgroupOf(stamp)];
         });
}

} // namespace metalloid::check
