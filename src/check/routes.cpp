#include "check/routes.hpp"

#include <algorithm>
#include <utility>

namespace metalloid::check {
namespace {

constexpr size_t maxRoots = 32, maxSteps = 8192, maxBranches = 32;

// Every cue that the kernel can reach is one of the routes' own steps.
Routes::Step* stepOf(const ir::Cue* cue) { return static_cast<Routes::Step*>(const_cast<ir::Cue*>(cue)); }

} // namespace

Routes::Routes(const ir::Cue*& last) : last_(last) { last_ = nowhere_.next = &nowhere_; }

Routes::Step* Routes::rootFor(const std::string& written) {
  auto found = roots_.find(written);
  if (found == roots_.end()) {
    if (roots_.size() == maxRoots) return nullptr;
    found = roots_.try_emplace(written).first;
    found->second.next = &nowhere_;
    found->second.written = &found->first;
  }
  return &found->second;
}

void Routes::enter(Step* root) {
  last_ = root ? root : &nowhere_;
  end_ = nullptr;
}

bool Routes::follow(const ir::Cue& event, uint32_t object) {
  const auto matches = [&](const Step& step) {
    return step.key == event.key && step.active == event.active && step.object == object && step.values == event.values;
  };
  Step* from = stepOf(last_);
  Step* next = stepOf(from->next);
  if (!matches(*next))
    for (next = from->firstNext; next && !matches(*next);) next = next->sibling;
  if (next) last_ = from->next = next;
  return next != nullptr;
}

std::vector<const Routes::Step*> Routes::leave() {
  end_ = stepOf(std::exchange(last_, &nowhere_));
  std::vector<const Step*> steps;
  for (const Step* step = end_; step; step = step->previous) steps.push_back(step);
  std::ranges::reverse(steps);
  return steps;
}

void Routes::extend(const ir::Cue& event, uint32_t object, const Gathering& gathering) {
  if (!end_ || end_->nextCount == maxBranches || steps_.size() == maxSteps) return abandon();
  Step& step = steps_.emplace_back(Step{event, object, gathering, end_, nullptr, end_->firstNext});
  step.next = &nowhere_;
  ++end_->nextCount;
  end_->next = end_->firstNext = &step;
  end_ = &step;
}

} // namespace metalloid::check
