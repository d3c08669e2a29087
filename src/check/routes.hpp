// Threadgroups mostly repeat one another's accesses to threadgroup memory. So each sequence of such accesses and of
// arrivals that led from one barrier to the next with nothing to report is kept, and needs no second proof. The routes
// that start with the same bytes written make a tree, whose steps are the cues that the kernel follows by itself.
#pragma once

#include "check/barriers.hpp"
#include "ir/observer.hpp"

#include <deque>
#include <string>
#include <vector>

namespace metalloid::check {

class Routes {
public:
  struct Step : ir::Cue {
    uint32_t object = 0;
    Gathering gathering; // as the step leaves it
    Step *previous = nullptr, *firstNext = nullptr, *sibling = nullptr;
    Step* beyond = nullptr;               // the root that it led to, if the barrier was released after it
    const std::string* written = nullptr; // of a root
    uint32_t nextCount = 0;

    uint32_t site() const { return key / ir::maxSimdgroups; }
    uint32_t simdgroup() const { return key % ir::maxSimdgroups; }
  };

  // `last` is the Observer's.
  explicit Routes(const ir::Cue*& last);
  Routes(const Routes&) = delete;

  // While a threadgroup follows a route, nothing else keeps track of its threadgroup memory or its arrivals.
  bool isFollowing() const { return last_ != &nowhere_; }
  const Step& here() const { return *static_cast<const Step*>(last_); }

  // The root of the routes that start with these bytes written, or null if there are too many roots.
  Step* rootFor(const std::string& written);

  // At a barrier, or as a threadgroup starts. With a null root, the threadgroup is on its own until the next.
  void enter(Step* root);
  // The same where the route that was followed to this barrier is known to go on. Returns whether it is.
  bool cross() {
    const Step* root = here().beyond;
    if (root) last_ = root;
    return root != nullptr;
  }
  // Before `enter` at a barrier: the route that was just taken leads to this root.
  void link(Step* root) {
    if (end_) end_->beyond = root;
  }

  // Whether a known route goes on with this event.
  bool follow(const ir::Cue& event, uint32_t object);

  // Stops following, and returns the root and the steps from there.
  std::vector<const Step*> leave();

  // After `leave`, one of these follows each event: it may be passed over next time, or the route ends before it.
  void extend(const ir::Cue& event, uint32_t object, const Gathering& gathering);
  void abandon() { end_ = nullptr; }

private:
  const ir::Cue*& last_;
  Step nowhere_;
  Step* end_ = nullptr; // of the route that is being laid
  std::map<std::string, Step> roots_;
  std::deque<Step> steps_;
};

} // namespace metalloid::check
