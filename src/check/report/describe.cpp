#include "check/report/describe.hpp"

#include "check/report/texels.hpp"
#include "ir/type_names.hpp"

#include <fmt/ranges.h>

namespace metalloid::check {
namespace {

constexpr const char* betweenDispatches =
    "call memoryBarrier on this buffer between the dispatches, or use a serial encoder";

const char* nameOf(Kind kind) {
  switch (kind) {
  case Kind::DataRace:
  case Kind::IndirectRace: return "data race";
  case Kind::OutOfBounds: return "out of bounds";
  case Kind::Uninitialized: return "uninitialized";
  case Kind::DivergentBarrier: return "divergent barrier";
  case Kind::UnboundBuffer: return "unbound buffer";
  case Kind::Trap: return "trap";
  case Kind::Lockstep: return "lockstep";
  case Kind::OutsideTexture: return "outside texture";
  case Kind::BarrierFlags: return "barrier flags";
  case Kind::PartialBarrier: return "partial barrier";
  case Kind::InactiveLane: return "inactive lane";
  case Kind::SameValue: return "same value";
  case Kind::DroppedRead: return "dropped read";
  case Kind::BarrierScope: return "barrier scope";
  case Kind::AtomicOrder: return "atomic order";
  case Kind::SkippedBarrier: return "skipped barrier";
  case Kind::Misaligned: return "misaligned access";
  case Kind::Overlap: return "overlapping arguments";
  case Kind::NotResident: return "not resident";
  }
}

// A trap fails a dispatch with no checker too.
bool isError(Kind kind, Mode mode) {
  return mode == Mode::Advisory ? kind == Kind::Trap : mode == Mode::Strict || !isWarning(kind);
}

const char* wordsFor(Action action) {
  switch (action) {
  case Action::ReadOutside:
  case Action::Read: return "read";
  case Action::WriteOutside:
  case Action::Write: return "written";
  case Action::Poll:
  case Action::AtomicLoad: return "read atomically";
  case Action::AtomicStore: return "written atomically";
  case Action::Reduction:
  case Action::FetchUpdate:
  case Action::Exchange: return "updated atomically";
  case Action::Shuffle: return "shuffled";
  case Action::Use: return "the value is used";
  case Action::Misaligned: return "accessed";
  default: return "reached";
  }
}

std::vector<Frame> callsAt(const Sites& sites, uint32_t site) {
  std::vector<Frame> calls;
  for (const uint32_t frame : sites.places[sites.sites[site].place]) {
    Frame& call = calls.emplace_back(sites.frames[frame]);
    call.function = ir::withMetalNames(call.function);
  }
  return calls;
}

ir::Extent positionOf(uint64_t index, const ir::Extent& size) {
  return {uint32_t(index % size[0]), uint32_t(index / size[0] % size[1]), uint32_t(index / size[0] / size[1])};
}

class Describer {
public:
  Describer(const Finding& finding, const DispatchState& state)
      : finding_(finding), state_(state), dispatch_(state.dispatch), layout_(state.epoch.layouts[state.position]) {}

  Report run() {
    report_ = {.isError = isError(finding_.kind, dispatch_.mode),
               .kind = nameOf(finding_.kind),
               .kernel = dispatch_.kernel().name,
               .count = finding_.count};
    if (finding_.object) nameElement(dispatch_, *finding_.object, finding_.offset);
    for (const Stamp stamp : {finding_.first, finding_.second})
      if (stamp != 0) report_.steps.push_back(stepOf(stamp));
    explain();
    return std::move(report_);
  }

private:
  Step stepOf(Stamp stamp) const {
    const Dispatch& dispatch = state_.epoch.dispatches[dispatchOf(stamp)];
    const StampLayout& layout = state_.epoch.layouts[dispatchOf(stamp)];
    const uint32_t site = layout.siteOf(stamp);
    const ir::Launch& launch = dispatch.launch;
    const ir::Extent group = positionOf(layout.groupOf(stamp), launch.groups());
    ir::Extent size{};
    for (size_t axis = 0; axis < 3; ++axis)
      size[axis] = std::min(launch.groupSize[axis], launch.threads[axis] - group[axis] * launch.groupSize[axis]);
    return {wordsFor(dispatch.sites().sites[site].action), dispatch.kernel().name, positionOf(threadOf(stamp), size),
            group, callsAt(dispatch.sites(), site)};
  }

  void nameElement(const Dispatch& dispatch, uint32_t number, int64_t rest) {
    const std::vector<Object>& objects = dispatch.sites().objects;
    object_ = number < objects.size() ? objects[number] : Object{"a buffer reached by its address", Space::Device};
    report_.variable = report_.element = object_.name;
    texture_ = BoundTexture::of(dispatch, number);
    if (texture_ && !texture_->isNull()) return nameTexel(*texture_, rest);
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
    else if (rest != 0 || number >= objects.size())
      place_ = fmt::format("byte {} of {}", rest, place_);
  }

  void nameTexel(const BoundTexture& texture, int64_t offset) {
    const std::string texel =
        texture.wordsFor(finding_.kind == Kind::OutsideTexture ? finding_.texel : texture.placeOf(offset));
    quotedVariable_ = "'" + texture.name() + "'";
    report_.element += texel;
    place_ = fmt::format("texel {} of {}", texel, quotedVariable_);
  }

  void say(std::string message, std::string advice) {
    report_.message = std::move(message);
    report_.advice = std::move(advice);
  }

  std::string flag() const {
    if (texture_) return "mem_flags::mem_texture";
    return object_.space == Space::Threadgroup ? "mem_flags::mem_threadgroup" : "mem_flags::mem_device";
  }

  std::string extent() const {
    if (*finding_.object < firstArgumentObject) return fmt::format("the address comes from {}", object_.name);
    const Bounds& bounds = state_.bounds[*finding_.object];
    const uint64_t size = bounds.size - bounds.before, stride = object_.strides.empty() ? 0 : object_.strides[0];
    const bool isWhole = stride != 0 && size % stride == 0;
    const uint64_t count = isWhole ? size / stride : size;
    const bool isNamed = *finding_.object < dispatch_.sites().objects.size();
    return fmt::format("{} is outside {}, which has {} {}{}{}", place_, isNamed ? quotedVariable_ : "that buffer",
                       count, isWhole ? "element" : "byte", count == 1 ? "" : "s",
                       bounds.before ? " after its offset" : "");
  }

  // Who made two accesses that nothing orders, and what would order them.
  std::pair<const char*, std::string> partiesAndRemedy() const {
    const Stamp first = finding_.first, second = finding_.second;
    if (dispatchOf(first) != dispatchOf(second)) return {"two dispatches of a concurrent encoder", betweenDispatches};
    const bool hasFences = state_.handovers.byFences[0].has_value();
    const auto orFences = [&](const char* scope) {
      return hasFences ? fmt::format(". A handover through an atomic needs a fence on each side, with {} and {}",
                                     flag(), scope)
                       : "";
    };
    if (layout_.groupOf(first) == layout_.groupOf(second))
      return {"two SIMD-groups", fmt::format("put threadgroup_barrier({}) between the two accesses{}", flag(),
                                             orFences("at least thread_scope_threadgroup"))};
    return {"two threadgroups", fmt::format("no barrier orders threadgroups: {}split the work into two dispatches{}",
                                            finding_.kind == Kind::DataRace
                                                ? "give each its own elements, use atomics for both accesses, or "
                                                : "",
                                            orFences("thread_scope_device"))};
  }

  void explainRace() {
    const Stamp first = finding_.first, second = finding_.second;
    if (first >> layout_.groupShift == second >> layout_.groupShift && simdgroupOf(first) == simdgroupOf(second))
      return say(fmt::format("two lanes store different values to {} at once", place_),
                 "let one lane store, or combine the values with a SIMD function or an atomic");
    const auto [parties, remedy] = partiesAndRemedy();
    say(fmt::format("{} access {} in no fixed order", parties, place_), remedy);
    if (isAtomic(actionOf(first)) != isAtomic(actionOf(second))) report_.message += ", and only one access is atomic";
  }

  void explainAtomicOrder() {
    const bool isStore =
        actionOf(finding_.first) == Action::AtomicStore || actionOf(finding_.second) == Action::AtomicStore;
    const auto [parties, remedy] = partiesAndRemedy();
    say(fmt::format("{} update and {} {} in no fixed order, so {}", parties, isStore ? "overwrite" : "read", place_,
                    isStore ? "an update may be lost" : "the value read may lack an update"),
        remedy);
  }

  void explainIndirectRace() {
    const Dispatch& writer = state_.epoch.dispatches[dispatchOf(finding_.first)];
    const uint64_t address = finding_.offset;
    const auto bindings = writer.launch.bindings;
    const auto binding =
        std::ranges::find_if(bindings, [&](const ir::Binding& each) { return address - each.address < each.length; });
    if (binding == bindings.end())
      nameElement(writer, unknownObject, finding_.offset);
    else
      nameElement(writer, firstArgumentObject + (binding - bindings.begin()), address - binding->address);
    say(fmt::format("an indirect dispatch reads its grid from {}, which an earlier dispatch of the concurrent encoder "
                    "may not have written yet",
                    place_),
        betweenDispatches);
  }

  void explainUnbound() {
    const ir::Argument& argument = dispatch_.kernel().arguments[*finding_.object - firstArgumentObject];
    const auto sayUnbound = [&](const char* what, const char* call) {
      say(fmt::format("no {} is bound to {}", what, quotedVariable_),
          fmt::format("call {} for index {}", call, argument.index));
    };
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Buffers: return sayUnbound("buffer", "setBuffer or setBytes");
    case ir::ArgumentTable::ThreadgroupMemory: return sayUnbound("threadgroup memory", "setThreadgroupMemoryLength");
    case ir::ArgumentTable::Textures: return sayUnbound("texture", "setTexture");
    case ir::ArgumentTable::Samplers: return sayUnbound("sampler", "setSamplerState");
    }
  }

  void explainOutsideTexture() {
    if (texture_ && texture_->isNull()) return explainUnbound();
    const Action action = dispatch_.sites().sites[layout_.siteOf(finding_.first)].action;
    const char* effect = action == Action::ReadOutside ? "the read gives zeros" : "the write is dropped";
    const auto& [position, slice, level] = finding_.texel;
    say(texture_ ? fmt::format("{} is outside its {}, so {}", place_, texture_->extent(), effect)
                 : fmt::format("texel ({}) in slice {} at level {} is outside a texture of an argument buffer, so {}",
                               fmt::join(position, ", "), slice, level, effect),
        "Metal allows this, but if it is not meant, test the position against get_width() and get_height()");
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
                 : texture_ ? "Metal does not promise what a new texture holds: write the texel first"
                            : "a heap's memory starts undefined: fill the buffer first");
    case Kind::DivergentBarrier:
      return say("SIMD-groups of one threadgroup wait at different barriers",
                 "move the barrier out of the branch, so that all threads reach the same one");
    case Kind::UnboundBuffer: return explainUnbound();
    case Kind::OutsideTexture: return explainOutsideTexture();
    case Kind::Trap:
      return say("a thread reaches __builtin_trap or __builtin_debugtrap",
                 "a trap ends the dispatch, so look at the condition that leads to it");
    case Kind::IndirectRace: return explainIndirectRace();
    case Kind::Lockstep:
      return say(fmt::format("only lockstep orders the accesses of two lanes to {}", place_),
                 fmt::format("put simdgroup_barrier({}) between the two accesses", flag()));
    case Kind::BarrierFlags:
      report_.steps.insert(
          report_.steps.begin(),
          {.action = "the barrier", .kernel = report_.kernel, .calls = callsAt(dispatch_.sites(), finding_.barrier)});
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
    case Kind::BarrierScope:
      return say(fmt::format("two threadgroups hand over {} with a barrier in place of a fence", place_),
                 "a barrier orders memory for its own threadgroup only: put atomic_thread_fence(mem_flags::mem_device, "
                 "memory_order_seq_cst) before the atomic that signals, and after the one that reads the signal");
    case Kind::AtomicOrder: return explainAtomicOrder();
    case Kind::SkippedBarrier:
      report_.steps[1].action = "without it, this is reached";
      return say("a whole SIMD-group skips a barrier, and goes on working",
                 "let all threads reach the barrier equally often, or let those that are not needed return");
    case Kind::Misaligned:
      return say(fmt::format("{} is accessed as a type that needs an alignment of {}, which its address lacks", place_,
                             dispatch_.sites().sites[layout_.siteOf(finding_.first)].size),
                 "a Mac may round the address down: align the data, or cast to a packed type of smaller elements");
    case Kind::Overlap:
      return say(fmt::format("a thread accesses {} after it wrote the same memory through '{}'", place_,
                             dispatch_.sites().objects[finding_.otherObject].name),
                 "Apple's compiler takes arguments not to overlap, and may swap the two: use one argument for both");
    case Kind::NotResident:
      return say("the kernel follows a pointer to a buffer that is not resident", residencyAdvice);
    case Kind::DroppedRead:
      return say(extent() + ", but the value is dropped", "test or clamp the index before the read");
    }
  }

  const Finding& finding_;
  const DispatchState& state_;
  const Dispatch& dispatch_;
  const StampLayout& layout_;
  Object object_;
  std::optional<BoundTexture> texture_;
  std::string quotedVariable_, place_;
  Report report_;
};

} // namespace

Report describe(const Finding& finding, const DispatchState& state) { return Describer(finding, state).run(); }

Report describe(const Misuse& misuse, Mode mode) {
  return {.isError = mode == Mode::Strict,
          .kind = misuse.kind,
          .kernel = misuse.kernel,
          .variable = misuse.argument,
          .element = misuse.argument,
          .message = misuse.message,
          .advice = misuse.advice,
          .count = 1};
}

Report describe(const Misuse& misuse, const Dispatch& dispatch) {
  Report report = describe(misuse, dispatch.mode);
  const Sites& sites = dispatch.sites();
  const auto use = std::ranges::find_if(sites.sites, [&](const Site& site) {
    return isAccess(site.action) && site.object != varyingObject && sites.objects[site.object].name == misuse.argument;
  });
  if (use != sites.sites.end())
    report.steps.push_back(
        {.action = "used here", .kernel = report.kernel, .calls = callsAt(sites, use - sites.sites.begin())});
  return report;
}

} // namespace metalloid::check
