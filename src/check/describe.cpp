#include "check/describe.hpp"

#include <fmt/format.h>

namespace metalloid::check {
namespace {

constexpr const char* kindNames[] = {"data race",      "out of bounds", "uninitialized", "divergent barrier",
                                     "unbound buffer", "lockstep",      "barrier flags", "partial barrier",
                                     "inactive lane",  "same value",    "dropped read"};

constexpr const char* actionNames[] = {
    "read",     "written",           "read atomically", "written atomically",  "reached", "reached", "fenced",
    "shuffled", "the value is used", "started",         "an address is loaded"};

std::vector<Frame> callsAt(const Sites& sites, uint32_t site) {
  std::vector<Frame> calls;
  for (const uint32_t frame : sites.places[sites.sites[site].place]) calls.push_back(sites.frames[frame]);
  return calls;
}

ir::Extent positionOf(uint64_t index, const ir::Extent& size) {
  return {uint32_t(index % size[0]), uint32_t(index / size[0] % size[1]), uint32_t(index / size[0] / size[1])};
}

class Describer {
public:
  Describer(const Finding& finding, const Scene& scene)
      : finding_(finding), scene_(scene), subject_(scene.subject), layout_(scene.window.layouts[scene.dispatch]) {}

  Report run() {
    report_ = {.isError = !isWarning(finding_.kind) || subject_.isStrict,
               .kind = kindNames[size_t(finding_.kind)],
               .kernel = subject_.kernel().name,
               .count = finding_.count};
    if (finding_.object) nameElement(*finding_.object);
    for (const Stamp stamp : {finding_.first, finding_.second})
      if (stamp != 0) report_.steps.push_back(stepOf(stamp));
    explain();
    return std::move(report_);
  }

private:
  Step stepOf(Stamp stamp) const {
    const Subject& subject = scene_.window.subjects[dispatchOf(stamp)];
    const StampLayout& layout = scene_.window.layouts[dispatchOf(stamp)];
    const uint32_t site = layout.siteOf(stamp);
    const ir::Launch& launch = subject.launch;
    const ir::Extent group = positionOf(layout.groupOf(stamp), launch.groups());
    ir::Extent size{};
    for (size_t axis = 0; axis < 3; ++axis)
      size[axis] = std::min(launch.groupSize[axis], launch.threads[axis] - group[axis] * launch.groupSize[axis]);
    return {actionNames[size_t(subject.sites().sites[site].action)], subject.kernel().name,
            positionOf(threadOf(stamp), size), group, callsAt(subject.sites(), site)};
  }

  void nameElement(uint32_t number) {
    const std::vector<Object>& objects = subject_.sites().objects;
    object_ = number < objects.size() ? objects[number] : Object{"a declared resource", Space::Device};
    report_.variable = report_.element = object_.name;
    int64_t rest = finding_.offset;
    for (const int64_t stride : object_.strides) {
      if (stride == 0) break;
      const int64_t index = rest / stride - (rest % stride < 0);
      report_.element += fmt::format("[{}]", index);
      rest -= index * stride;
    }
    const bool hasName = number >= firstArgumentObject && number < objects.size();
    quotedVariable_ = hasName ? "'" + object_.name + "'" : object_.name;
    place_ = hasName ? "'" + report_.element + "'" : object_.name;
    if (number == unknownObject)
      place_ += fmt::format(" at {:#x}", rest);
    else if (rest != 0)
      place_ = fmt::format("byte {} of {}", rest, place_);
  }

  void say(std::string message, std::string advice) {
    report_.message = std::move(message);
    report_.advice = std::move(advice);
  }

  std::string flag() const {
    return object_.space == Space::Threadgroup ? "mem_flags::mem_threadgroup" : "mem_flags::mem_device";
  }

  std::string extent() const {
    if (*finding_.object < firstArgumentObject) return fmt::format("the address comes from {}", object_.name);
    const Bounds& bounds = scene_.bounds[*finding_.object];
    const uint64_t size = bounds.size - bounds.before, stride = object_.strides.empty() ? 0 : object_.strides[0];
    const bool isWhole = stride != 0 && size % stride == 0;
    const uint64_t count = isWhole ? size / stride : size;
    return fmt::format("{} is outside {}, which has {} {}{}{}", place_, quotedVariable_, count,
                       isWhole ? "element" : "byte", count == 1 ? "" : "s", bounds.before ? " after its offset" : "");
  }

  void explainRace() {
    const Stamp first = finding_.first, second = finding_.second;
    const auto unordered = [&](const char* who) { return fmt::format("{} access {} in no fixed order", who, place_); };
    if (dispatchOf(first) != dispatchOf(second))
      say(unordered("two dispatches of a concurrent encoder"),
          "call memoryBarrier between the dispatches, or use a serial encoder");
    else if (layout_.groupOf(first) != layout_.groupOf(second))
      say(unordered("two threadgroups"), "no barrier orders threadgroups: give each its own elements, use atomics for "
                                         "both accesses, or split the work into two dispatches");
    else if (simdgroupOf(first) != simdgroupOf(second))
      say(unordered("two SIMD-groups"), fmt::format("put threadgroup_barrier({}) between the two accesses", flag()));
    else
      say(fmt::format("two lanes store different values to {} at once", place_),
          "let one lane store, or combine the values with a SIMD function or an atomic");
    if ((actionOf(first) >= Action::AtomicRead) != (actionOf(second) >= Action::AtomicRead))
      report_.message += ", and only one access is atomic";
  }

  void noteUse() {
    if (finding_.second != 0 && actionOf(finding_.second) == Action::Write)
      report_.steps[1].action = "the value is stored";
  }

  void explain() {
    switch (finding_.kind) {
    case Kind::DataRace: return explainRace();
    case Kind::OutOfBounds:
      noteUse();
      return say(extent(), "test the index before the access, or make the memory large enough for it");
    case Kind::Uninitialized:
      noteUse();
      return say(fmt::format("nothing has written {}, and its value matters", place_),
                 object_.space == Space::Threadgroup
                     ? "threadgroup memory starts undefined in each threadgroup: write it before a barrier"
                     : "a heap's memory starts undefined: fill the buffer first");
    case Kind::DivergentBarrier:
      return say("SIMD-groups of one threadgroup wait at different barriers",
                 "move the barrier out of the branch, so that all threads reach the same one");
    case Kind::UnboundBuffer:
      return say(fmt::format("no buffer is bound to {}", quotedVariable_),
                 fmt::format("call setBuffer or setBytes for index {}",
                             subject_.kernel().arguments[*finding_.object - firstArgumentObject].index));
    case Kind::Lockstep:
      return say(fmt::format("only lockstep orders the accesses of two lanes to {}", place_),
                 fmt::format("put simdgroup_barrier({}) between the two accesses", flag()));
    case Kind::BarrierFlags:
      report_.steps.insert(
          report_.steps.begin(),
          {.action = "the barrier", .kernel = report_.kernel, .calls = callsAt(subject_.sites(), finding_.barrier)});
      return say(fmt::format("a barrier that is mem_none for its memory orders two accesses to {}", place_),
                 fmt::format("give the barrier {}", flag()));
    case Kind::PartialBarrier:
      report_.steps[1].action = "without it, this is reached";
      return say("only some lanes of a SIMD-group reach a barrier",
                 "move the barrier out of the branch, or let the other threads return");
    case Kind::InactiveLane:
      return say("a shuffle reads from a lane that is not active",
                 "shuffle before the branch, or choose a lane that takes it too");
    case Kind::SameValue:
      return say(fmt::format("several threads store the same value to {}", place_),
                 "let one thread store, or use atomic_store_explicit");
    case Kind::DroppedRead:
      return say(extent() + ", but the value is dropped", "test or clamp the index before the read");
    }
  }

  const Finding& finding_;
  const Scene& scene_;
  const Subject& subject_;
  const StampLayout& layout_;
  Object object_;
  std::string quotedVariable_, place_;
  Report report_;
};

} // namespace

Report describe(const Finding& finding, const Scene& scene) { return Describer(finding, scene).run(); }

} // namespace metalloid::check
