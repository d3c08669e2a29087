#include "check/watcher.hpp"

#include "support/fault_guard.hpp"

namespace metalloid::check {
namespace {

// A loop that waits for a value which an access outside its bounds will never give would not end.
constexpr uint64_t maxErrors = 1 << 22;

// No object lies this near to address 0.
constexpr uint64_t nullPage = 64 * kibibyte;

uint32_t threadsIn(const ir::Extent& size) { return size[0] * size[1] * size[2]; }

} // namespace

Watcher::Watcher(Scene& scene, const engine::GroupRunner& runner)
    : scene_(scene), runner_(runner), sites_(scene.subject.sites()), layout_(scene.window.layouts[scene.dispatch]),
      bounds_(scene.bounds), findings_(scene.window.layouts), ordering_(layout_, scene.handovers),
      conflicts_(ordering_, findings_), deviceRaces_(ordering_, conflicts_, scene.window.shadow),
      threadgroupRaces_(ordering_, conflicts_), values_(layout_, findings_, scene),
      barriers_(layout_, findings_, threadsIn(scene.subject.launch.groupSize)), routes_(observer.last),
      firstRoot_(routes_.rootFor(values_.written())) {
  observer.notify = notify;
  bounds = bounds_.data();
  for (uint32_t object = 0; object < sites_.objects.size(); ++object)
    if (sites_.objects[object].space == Space::Threadgroup) threadgroupRaces_.addObject(object, bounds_[object].size);
}

void Watcher::watch(ir::Launch launch, Range groups) {
  launch.observerAddress = reinterpret_cast<uint64_t>(&observer);
  groups_ = groups;
  nextGroup_ = groups.begin;
  try {
    if (!scene_.isAbandoned) runner_(launch, groups);
    if (problem_) std::rethrow_exception(problem_);
    deviceRaces_.beginThreadgroup();
  } catch (...) {
    deviceRaces_.recover();
    scene_.isAbandoned = true;
    throw;
  }
}

void Watcher::notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged,
                     std::byte* lanes) {
  auto& watcher = static_cast<Watcher&>(*reinterpret_cast<KernelsView*>(self));
  try {
    const Site& info = watcher.sites_.sites[site];
    if (info.action == Action::Begin) watcher.beginThreadgroup();
    // A SIMD-group that waited has something to tell only once all have gone on.
    if (watcher.gathering().waiting >> simdgroup & 1) watcher.releaseBarrier();
    const Stamp stamp = watcher.ordering_.now() | timelessStamp(site, info.action, simdgroup);
    watcher.handle({info, site, simdgroup, stamp, active, flagged, reinterpret_cast<uint32_t*>(lanes)});
    if (watcher.findings_.errorCount() < maxErrors && !watcher.scene_.isAbandoned.load(std::memory_order_relaxed))
      return;
  } catch (const std::exception&) {
    // Nothing can be thrown through the kernel's code.
    watcher.problem_ = std::current_exception();
  }
  watcher.scene_.isAbandoned = true;
  abandonGuarded();
}

[[gnu::always_inline]] inline void Watcher::handle(const Event& event) {
  barriers_.hear(event.stamp, event.active);
  switch (event.site.action) {
  case Action::ThreadgroupBarrier: return joinBarrier(event);
  case Action::SimdgroupBarrier:
    settle();
    barriers_.arrive(event.stamp, event.active);
    return ordering_.passSimdgroupBarrier(event.simdgroup, event.number, event.word(0));
  case Action::Fence: settle(); return ordering_.passFence(event.simdgroup, event.number, event.word(0), event.word(1));
  case Action::Shuffle:
    return findings_.add({.kind = Kind::InactiveLane,
                          .first = event.stamp + event.firstLane(),
                          .count = uint64_t(std::popcount(event.active))});
  case Action::Use:
    return forEachLane(event.active,
                       [&](unsigned lane) { values_.use(event.stamp + lane, event.operand<uint32_t>()[lane]); });
  // Threadgroup memory stays where it is for one run.
  case Action::Begin: event.results[event.firstLane()] = nextGroup_ == groups_.begin + 1; return;
  case Action::Declare: bounds_[event.site.object].origin = event.operand<uint64_t>()[event.firstLane()]; return;
  case Action::Locate:
    return forEachLane(event.active,
                       [&](unsigned lane) { event.results[lane] = locate(event.operand<uint64_t>()[lane]); });
  default: return access(event);
  }
}

void Watcher::beginThreadgroup() {
  threadgroupRaces_.forget();
  deviceRaces_.beginThreadgroup();
  ordering_.begin(scene_.dispatch, nextGroup_++);
  values_.beginThreadgroup();
  barriers_.beginThreadgroup();
  routes_.enter(firstRoot_);
}

// Where one object ends and the next begins, it is the next.
uint32_t Watcher::locate(uint64_t address) const {
  uint32_t endingHere = unknownObject;
  const auto holds = [&](uint32_t object) {
    const Bounds& entry = bounds_[object];
    if (entry.origin == 0) return false;
    if (address - entry.origin + entry.before == entry.size && endingHere == unknownObject) endingHere = object;
    return address - entry.origin + entry.before < entry.size;
  };
  const uint32_t named = sites_.objects.size();
  for (uint32_t object = firstArgumentObject; object < named; ++object)
    if (holds(object)) return object;
  const uint32_t next =
      std::ranges::upper_bound(bounds_.begin() + named, bounds_.end(), address, {}, &Bounds::origin) - bounds_.begin();
  if (next > named && holds(next - 1)) return next - 1;
  return address < nullPage ? nullObject : endingHere;
}

[[gnu::always_inline]] inline void Watcher::access(const Event& event) {
  if (event.site.action == Action::Read) std::fill_n(event.results, ir::simdWidth, 0);
  if (event.site.object == varyingObject || event.flagged != 0) return accessInParts(event);
  accessWithin(event, accessOf(event, event.site.object, event.active));
}

[[gnu::always_inline]] inline Access Watcher::accessOf(const Event& event, uint32_t object, uint32_t lanes) const {
  const int64_t* offsets = event.operand<int64_t>();
  const uint32_t* words = event.afterOffsets() + (event.site.object == varyingObject ? ir::simdWidth : 0);
  return {event.site, event.stamp, lanes, object, bounds_[object].origin, offsets, words};
}

// One object at a time, and those lanes apart that are out of its bounds.
void Watcher::accessInParts(const Event& event) {
  const auto objectIn = [&](unsigned lane) {
    return event.site.object == varyingObject ? event.afterOffsets()[lane] : event.site.object;
  };
  for (uint32_t left = event.active; left != 0;) {
    const uint32_t object = objectIn(std::countr_zero(left));
    uint32_t lanes = 0;
    forEachLane(left, [&](unsigned lane) { lanes |= uint32_t(objectIn(lane) == object) << lane; });
    left &= ~lanes;
    // Threadgroup memory is all in known objects.
    const bool isLost = event.site.space == Space::Threadgroup && object == unknownObject;
    const uint32_t strays = isLost ? lanes : lanes & event.flagged;
    values_.stray(accessOf(event, object, strays), scene_.isUnbound(object), event.results);
    if (lanes != strays) accessWithin(event, accessOf(event, object, lanes & ~strays));
  }
}

[[gnu::always_inline]] inline void Watcher::accessWithin(const Event& event, const Access& access) {
  const Site& site = event.site;
  if (site.space == Space::Thread) return;
  if (site.space == Space::Threadgroup) {
    accessThreadgroup(event, access);
  } else {
    if (site.action != Action::Read || scene_.mayRace[access.object]) deviceRaces_.access(access);
    values_.access(access, event.results);
  }
  if (isAtomic(site.action)) ordering_.passAtomic(access);
}

void Watcher::accessThreadgroup(const Event& event, const Access& access) {
  const ir::Cue cue = event.cue(access.lanes);
  const bool isRoutine = !access.storesTokens() && !(isAtomic(access.site.action) && ordering_.hasFences());
  if (isRoutine && routes_.follow(cue, access.object)) {
    if (access.site.action == Action::Write) access.storeAll();
    return;
  }
  leaveRoute();
  const uint64_t before = conflicts_.count() + values_.doubtfulReads();
  threadgroupRaces_.access(access);
  values_.access(access, event.results);
  if (isRoutine && conflicts_.count() + values_.doubtfulReads() == before)
    routes_.extend(cue, access.object, gathering_);
  else
    routes_.abandon();
}

void Watcher::joinBarrier(const Event& event) {
  const ir::Cue cue = event.cue(event.active);
  if (routes_.follow(cue, 0)) return;
  leaveRoute();
  if (barriers_.join(gathering_, event.stamp, event.active, cue.values[event.firstLane()]) && !barriers_.hasAbsentees())
    routes_.extend(cue, 0, gathering_);
  else
    routes_.abandon();
}

void Watcher::releaseBarrier() {
  const Gathering released = gathering();
  if (!(released.flags & flagOf(Space::Threadgroup))) {
    settle();
  } else if (!routes_.cross()) {
    leaveRoute();
    threadgroupRaces_.forget();
    values_.survey();
    Routes::Step* root = barriers_.hasAbsentees() ? nullptr : routes_.rootFor(values_.written());
    routes_.link(root);
    routes_.enter(root);
  }
  gathering_ = {};
  if (released.flags & flagOf(Space::Device)) deviceRaces_.passBarrier();
  ordering_.passThreadgroupBarrier(layout_.siteOf(released.first), released.flags);
}

// Catches up with the steps that were passed over.
void Watcher::leaveRoute() {
  if (!routes_.isFollowing()) return;
  const std::vector<const Routes::Step*> steps = routes_.leave();
  values_.setWritten(*steps.front()->written);
  gathering_ = steps.back()->gathering;
  for (const Routes::Step* step : std::span(steps).subspan(1)) {
    const Site& site = sites_.sites[step->site()];
    if (!isAccess(site.action)) continue;
    const auto offsets = widened(step->values);
    const Stamp stamp = ordering_.now() | timelessStamp(step->site(), site.action, step->simdgroup());
    const Access access{site, stamp, step->active, step->object, 0, offsets.data()};
    threadgroupRaces_.access(access);
    values_.markWritten(access);
  }
}

// The ordering is about to change in a way that no route records.
void Watcher::settle() {
  leaveRoute();
  routes_.abandon();
  threadgroupRaces_.settle();
}

} // namespace metalloid::check
