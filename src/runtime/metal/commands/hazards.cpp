#include "metal/commands/hazards.hpp"

#include "metal/commands/validation.hpp"

namespace metalloid::runtime {
namespace {

bool isTracked(const State<MTL::Allocation>& allocation) {
  return modeOf<MTL::HazardTrackingMode>(allocation.options, OptionField::HazardTracking) !=
         MTL::HazardTrackingModeUntracked;
}

} // namespace

void Hazards::use(const State<MTL::Allocation>& allocation, Range addresses, bool writes) {
  if (check::validatesCalls()) uses_.push_back({&allocation, addresses, writes, ended_.size()});
}

void Hazards::waitFor(const MTL::Fence* fence) {
  if (const auto found = fences_.find(fence); found != fences_.end()) join(followed_, found->second);
}

void Hazards::join(Encoders& into, const Encoders& more) {
  into.resize(std::max(into.size(), more.size()));
  std::transform(more.begin(), more.end(), into.begin(), into.begin(), std::logical_or());
}

std::vector<check::Misuse> Hazards::endEncoder() {
  if (!check::validatesCalls()) {
    updated_.clear();
    return {};
  }
  std::ranges::sort(uses_);
  uses_.erase(std::unique(uses_.begin(), uses_.end()), uses_.end());
  // Metal orders whole encoders for a resource that it tracks, and so their other resources too.
  std::ranges::partition(uses_, [](const Use& use) { return isTracked(*use.allocation); });
  std::vector<check::Misuse> misuses;
  for (const Use& use : uses_) {
    const std::vector<Use>& history = history_[&use.allocation->memory];
    for (auto earlier = history.rbegin(); earlier != history.rend(); ++earlier) {
      if (follows(earlier->encoder) || !(use.writes || earlier->writes)) continue;
      if (isTracked(*use.allocation))
        join(followed_, ended_[earlier->encoder]);
      else if (use.addresses.overlaps(earlier->addresses))
        misuses.push_back(
            {.kind = "missing fence",
             .message = fmt::format("an encoder {} {}, which is untracked and which an earlier encoder {}",
                                    use.writes ? "writes" : "reads", nameOf(*use.allocation),
                                    earlier->writes ? "writes" : "reads"),
             .advice = "call updateFence in the earlier encoder and waitForFence in the later one, or "
                       "let Metal track the resource"});
    }
  }
  for (const Use& use : std::exchange(uses_, {})) history_[&use.allocation->memory].push_back(use);
  followed_.resize(ended_.size());
  followed_.push_back(true);
  for (const MTL::Fence* fence : std::exchange(updated_, {})) join(fences_[fence], followed_);
  ended_.push_back(std::exchange(followed_, {}));
  return misuses;
}

} // namespace metalloid::runtime
