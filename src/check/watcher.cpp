#include "check/watcher.hpp"

#include "support/fault_guard.hpp"

namespace metalloid::check {
namespace {

// A loop that waits for a value which an access outside its bounds will never give would not end.
constexpr uint64_t maxErrors = 1 << 22;

// No object lies this near to address 0.
constexpr uint64_t nullPage = 64 * kibibyte;

bool isWrittenIn(const Window& window, Range addresses) {
  return std::ranges::any_of(window.subjects, [&](const Subject& subject) {
    const passes::PreparedKernel& kernel = subject.kernel();
    for (size_t index = 0; index < kernel.uses.size(); ++index)
      if (kernel.uses[index].written && subject.buffers[index].addresses.overlaps(addresses)) return true;
    return kernel.followsPointers;
  });
}

bool canHandOver(const Sites& sites) {
  const auto has = [&](Action action) { return std::ranges::count(sites.sites, action, &Site::action) != 0; };
  const auto isDeviceRead = [](const Site& site) {
    return site.action >= Action::AtomicRead && site.space == Space::Device && site.givesContent;
  };
  return has(Action::AtomicWrite) &&
         (has(Action::Fence) || (has(Action::ThreadgroupBarrier) && std::ranges::any_of(sites.sites, isDeviceRead)));
}

} // namespace

Scene::Scene(Window& window, uint32_t dispatch)
    : window(window), dispatch(dispatch), subject(window.subjects[dispatch]) {
  for (const Object& object : subject.sites().objects) bounds.push_back({.size = object.size});
  bounds[unknownObject] = {.before = uint64_t(1) << 62, .size = UINT64_MAX, .isWatched = 1};
  mayRace.resize(bounds.size());
  mayRace[unknownObject] = true;

  const std::span<const ir::Binding> bindings = subject.launch.bindings;
  for (size_t index = 0; index < subject.buffers.size(); ++index) {
    const auto& [addresses, written] = subject.buffers[index];
    const bool races = isWrittenIn(window, addresses);
    Bounds entry{addresses.begin, 0, addresses.size(), races || (written && !written->isComplete())};
    if (index >= bindings.size()) {
      bounds.push_back(entry);
      mayRace.push_back(races);
      continue;
    }
    entry.origin = bindings[index].address;
    entry.before = entry.origin - addresses.begin;
    entry.size = entry.before + bindings[index].length;
    bounds[firstArgumentObject + index] = entry;
    mayRace[firstArgumentObject + index] = races;
  }
  if (canHandOver(subject.sites())) handovers.emplace();
}

Watcher::Watcher(Scene& scene, const engine::GroupRunner& runner)
    : scene_(scene), runner_(runner), sites_(scene.subject.sites()), layout_(scene.window.layouts[scene.dispatch]),
      bounds_(scene.bounds), findings_(scene.window.layouts),
      ordering_(layout_, scene.handovers ? &*scene.handovers : nullptr),
      races_(ordering_, scene.window.shadow, findings_), values_(layout_, findings_, bounds_.size()) {
  observer.notify = notify;
  bounds = bounds_.data();
  for (uint32_t object = 0; object < sites_.objects.size(); ++object) {
    if (sites_.objects[object].space != Space::Threadgroup) continue;
    races_.addThreadgroupObject(object, bounds_[object].size);
    values_.addThreadgroupObject(object, bounds_[object].size);
  }
  for (uint32_t index = 0; index < scene.subject.launch.bindings.size(); ++index)
    if (const auto& written = scene.subject.buffers[index].written; written && !written->isComplete())
      values_.addHeapObject(firstArgumentObject + index, bounds_[firstArgumentObject + index].origin, *written);
}

void Watcher::watch(ir::Launch launch, Range groups) {
  launch.observerAddress = reinterpret_cast<uint64_t>(&observer);
  try {
    for (uint64_t group = groups.begin; group < groups.end && !scene_.isAbandoned; ++group) {
      races_.settle(true);
      ordering_.begin(scene_.dispatch, group);
      values_.beginThreadgroup();
      waiting_ = 0;
      absent_.fill(0);
      runner_(launch, {group, group + 1});
      if (problem_) std::rethrow_exception(problem_);
    }
  } catch (...) {
    races_.recover();
    scene_.isAbandoned = true;
    throw;
  }
}

void Watcher::notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged,
                     std::byte* lanes) {
  auto& watcher = static_cast<Watcher&>(*reinterpret_cast<KernelsView*>(self));
  try {
    // A SIMD-group that waited has something to tell only once all have gone on.
    if (watcher.waiting_ >> simdgroup & 1) watcher.releaseBarrier();
    const Site& info = watcher.sites_.sites[site];
    const Stamp action = info.action <= Action::AtomicWrite ? Stamp(info.action) : 0;
    const Stamp stamp = watcher.ordering_.now() | Stamp(site) << siteShift | action << actionShift;
    watcher.handle({info, stamp + simdgroup * ir::simdWidth, active, flagged, reinterpret_cast<uint32_t*>(lanes)});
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
  const uint32_t simdgroup = event.simdgroup();
  if (const uint32_t late = absent_[simdgroup] & event.active) {
    findings_.add({Kind::PartialBarrier, missed_[simdgroup], event.stamp + std::countr_zero(late)});
    absent_[simdgroup] &= ~late;
  }
  switch (event.site.action) {
  case Action::ThreadgroupBarrier:
  case Action::SimdgroupBarrier: return arrive(event);
  case Action::Fence: races_.settle(false); return ordering_.passFence(simdgroup);
  case Action::Shuffle:
    return findings_.add({.kind = Kind::InactiveLane,
                          .first = event.stamp + event.firstLane(),
                          .count = uint64_t(std::popcount(event.active))});
  case Action::Use:
    return forEachLane(event.active,
                       [&](unsigned lane) { values_.use(event.stamp + lane, event.operand<uint32_t>()[lane]); });
  case Action::Declare: bounds_[event.site.object].origin = event.operand<uint64_t>()[event.firstLane()]; return;
  case Action::Locate:
    return forEachLane(event.active,
                       [&](unsigned lane) { event.results[lane] = locate(event.operand<uint64_t>()[lane]); });
  default: return access(event);
  }
}

uint32_t Watcher::locate(uint64_t address) const {
  uint32_t endingHere = unknownObject;
  for (uint32_t object = firstArgumentObject; object < bounds_.size(); ++object) {
    const Bounds& entry = bounds_[object];
    if (entry.origin == 0) continue;
    if (address - entry.origin + entry.before < entry.size) return object;
    if (address - entry.origin + entry.before == entry.size) endingHere = object;
  }
  return address < nullPage ? nullObject : endingHere;
}

[[gnu::always_inline]] inline void Watcher::access(const Event& event) {
  if (event.site.action == Action::Read) std::fill_n(event.results, ir::simdWidth, 0);
  if (event.site.object == varyingObject || event.flagged != 0) return accessInParts(event);
  Access access = accessOf(event, event.site.object, event.active);
  accessWithin(event, access);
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
    const bool isBuffer = object >= firstArgumentObject && object < sites_.objects.size() &&
                          sites_.objects[object].space == Space::Device;
    values_.stray(accessOf(event, object, strays), isBuffer && bounds_[object].origin == 0, event.results);
    if (Access rest = accessOf(event, object, lanes & ~strays); rest.lanes != 0) accessWithin(event, rest);
  }
}

[[gnu::always_inline]] inline void Watcher::accessWithin(const Event& event, Access& access) {
  const Site& site = event.site;
  if (site.space == Space::Thread) return;
  if (site.space == Space::Threadgroup)
    races_.accessThreadgroup(access);
  else if (site.action != Action::Read || scene_.mayRace[access.object])
    races_.accessDevice(access);
  values_.access(access, event.results);
  if (site.action >= Action::AtomicRead) ordering_.passAtomic(access);
}

[[gnu::always_inline]] inline void Watcher::arrive(const Event& event) {
  const uint32_t simdgroup = event.simdgroup(), flags = event.operand<uint32_t>()[event.firstLane()];
  const Stamp arrival = event.stamp + event.firstLane();
  absent_[simdgroup] = ~event.active;
  missed_[simdgroup] = arrival;
  if (event.site.action == Action::SimdgroupBarrier) {
    races_.settle(false);
    return ordering_.passSimdgroupBarrier(simdgroup, layout_.siteOf(arrival), flags);
  }
  if (waiting_ == 0) {
    firstArrival_ = arrival;
    barrierFlags_ = flags;
  } else if (layout_.siteOf(arrival) != layout_.siteOf(firstArrival_)) {
    findings_.add({Kind::DivergentBarrier, firstArrival_, arrival});
  }
  barrierFlags_ &= flags;
  waiting_ |= 1U << simdgroup;
}

void Watcher::releaseBarrier() {
  races_.settle(barrierFlags_ & Ordering::threadgroupFlag);
  ordering_.passThreadgroupBarrier(layout_.siteOf(firstArrival_), barrierFlags_);
  values_.survey();
  waiting_ = 0;
}

} // namespace metalloid::check
