#include "check/monitor.hpp"

#include "support/fault_guard.hpp"

#include <thread>

namespace metalloid::check {
namespace {

// A loop that waits for a value which an access outside its bounds will never give would not end.
constexpr uint64_t maxErrors = 1 << 22;

// No object lies this near to address 0.
constexpr uint64_t nullPage = 64 * kibibyte;

constexpr uint32_t pollsBeforeYielding = 256;

constexpr uint64_t smallestPage = 4 * kibibyte;

// For each lane: the result, an offset, an object, and a store's data and labels.
size_t mostWordsIn(const Sites& sites) {
  uint32_t size = 0;
  for (const Site& site : sites.sites) size = std::max(size, site.size);
  return 1 + 2 + 1 + (size + 3) / 4 + label::maxParts;
}

uint32_t threadsIn(const ir::Extent& size) { return size[0] * size[1] * size[2]; }

} // namespace

Monitor::Monitor(DispatchState& state, const engine::GroupRunner& runner)
    : state_(state), runner_(runner), sites_(state.dispatch.sites()), layout_(state.epoch.layouts[state.position]),
      operands_(mostWordsIn(sites_)), bounds_(state.bounds), findings_(state.epoch.layouts),
      ordering_(layout_, state.handovers), conflicts_(ordering_, findings_),
      deviceRaces_(ordering_, conflicts_, state.epoch.shadow), threadgroupRaces_(ordering_, conflicts_),
      taint_(layout_, findings_, state), barriers_(layout_, findings_, threadsIn(state.dispatch.launch.groupSize)),
      aliases_(std::span(state.bounds).first(firstArgumentObject + state.dispatch.buffers.size()), findings_),
      traces_(observer.last), firstRoot_(traces_.rootFor(taint_.written())) {
  observer.notify = notify;
  observer.lanes = reinterpret_cast<std::byte*>(operands_.data());
  bounds = bounds_.data();
  for (uint32_t object = 0; object < sites_.objects.size(); ++object)
    if (sites_.objects[object].space == Space::Threadgroup) threadgroupRaces_.addObject(object, bounds_[object].size);
}

void Monitor::run(ir::Launch launch, Range groups) {
  launch.observerAddress = reinterpret_cast<uint64_t>(&observer);
  groups_ = groups;
  nextGroup_ = groups.begin;
  try {
    if (!state_.isAbandoned) runner_(launch, groups);
    if (problem_) std::rethrow_exception(problem_);
    deviceRaces_.beginThreadgroup();
  } catch (...) {
    deviceRaces_.recover();
    state_.isAbandoned = true;
    throw;
  }
}

void Monitor::notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged) {
  auto& monitor = static_cast<Monitor&>(*reinterpret_cast<SharedWithKernel*>(self));
  try {
    const Site& info = monitor.sites_.sites[site];
    if (info.action == Action::Begin) monitor.beginThreadgroup();
    // A SIMD-group that waited has something to tell only once all have gone on.
    if (monitor.arrivals().waiting >> simdgroup & 1) monitor.releaseBarrier();
    const Stamp stamp = monitor.ordering_.now() | timelessStamp(site, info.action, simdgroup);
    monitor.handle({info, site, simdgroup, stamp, active, flagged, reinterpret_cast<uint32_t*>(self->lanes)});
    const bool goesOn = monitor.findings_.errorCount() < maxErrors || monitor.state_.dispatch.mode == Mode::Advisory;
    if (goesOn && !monitor.state_.isAbandoned.load(std::memory_order_relaxed)) return;
  } catch (const std::exception&) {
    // Nothing can be thrown through the kernel's code.
    monitor.problem_ = std::current_exception();
  }
  monitor.state_.isAbandoned = true;
  abandonGuarded();
}

[[gnu::always_inline]] inline void Monitor::handle(const Event& event) {
  barriers_.noteEvent(event.stamp, event.active);
  switch (event.site.action) {
  case Action::ThreadgroupBarrier: return joinBarrier(event);
  case Action::SimdgroupBarrier:
    flush();
    aliases_.forget(event.simdgroup);
    barriers_.arrive(event.stamp, event.active);
    return ordering_.passSimdgroupBarrier(event.simdgroup, event.number, event.word(0));
  case Action::Fence:
    flush();
    aliases_.forget(event.simdgroup);
    return ordering_.passFence(event.simdgroup, event.number, event.word(0), event.word(1));
  case Action::Shuffle:
    return findings_.add({.kind = Kind::InactiveLane,
                          .first = event.stamp + std::countr_zero(event.flagged),
                          .count = uint64_t(std::popcount(event.flagged))});
  case Action::Use:
    return forEachLane(event.flagged,
                       [&](unsigned lane) { taint_.use(event.stamp + lane, event.operand<uint32_t>()[lane]); });
  case Action::ReadOutside:
  case Action::WriteOutside: return missTexture(event);
  case Action::Misaligned: {
    const unsigned lane = std::countr_zero(event.flagged);
    return findings_.add({.kind = Kind::Misaligned,
                          .first = event.stamp + lane,
                          .object = event.afterOffsets()[lane],
                          .offset = event.operand<int64_t>()[lane],
                          .count = uint64_t(std::popcount(event.flagged))});
  }
  case Action::Trap:
    // Other threads might wait for this one for ever.
    state_.isAbandoned = true;
    return findings_.add({.kind = Kind::Trap, .first = event.stamp + event.firstLane()});
  // Threadgroup memory stays where it is for one run.
  case Action::Begin: event.results[event.firstLane()] = nextGroup_ == groups_.begin + 1; return;
  case Action::Declare: bounds_[event.site.object].origin = event.operand<uint64_t>()[event.firstLane()]; return;
  case Action::Locate:
    return forEachLane(event.active,
                       [&](unsigned lane) { event.results[lane] = locate(event.operand<uint64_t>()[lane]); });
  default: return access(event);
  }
}

void Monitor::missTexture(const Event& event) {
  const unsigned lane = std::countr_zero(event.flagged);
  const auto operand = [&](unsigned index) { return event.operand<int32_t>()[index * ir::simdWidth + lane]; };
  findings_.add({.kind = Kind::OutsideTexture,
                 .first = event.stamp + lane,
                 .object = operand(0),
                 .texel = {{operand(1), operand(2), operand(3)}, operand(4), operand(5)},
                 .count = uint64_t(std::popcount(event.flagged))});
}

void Monitor::beginThreadgroup() {
  threadgroupRaces_.forget();
  deviceRaces_.beginThreadgroup();
  ordering_.begin(state_.position, nextGroup_++);
  taint_.beginThreadgroup();
  barriers_.beginThreadgroup();
  aliases_.forgetAll();
  traces_.enter(firstRoot_);
  polls_ = 0;
}

// Where one object ends and the next begins, it is the next.
uint32_t Monitor::locate(uint64_t address) const {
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

[[gnu::always_inline]] inline void Monitor::access(const Event& event) {
  barriers_.noteAccess(event.stamp + event.firstLane());
  if (event.site.action == Action::Read) std::fill_n(event.results, ir::simdWidth, 0);
  if (event.site.object == varyingObject || event.flagged != 0) return accessInParts(event);
  accessWithin(event, accessOf(event, event.site.object, event.active));
}

[[gnu::always_inline]] inline Access Monitor::accessOf(const Event& event, uint32_t object, uint32_t lanes) const {
  const int64_t* offsets = event.operand<int64_t>();
  const uint32_t* words = event.afterOffsets() + (event.site.object == varyingObject ? ir::simdWidth : 0);
  return {event.site, event.stamp, lanes, object, bounds_[object].origin, offsets, words};
}

// One object at a time, and those lanes apart that are out of its bounds.
void Monitor::accessInParts(const Event& event) {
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
    const uint32_t outside = isLost ? lanes : lanes & event.flagged;
    taint_.accessOutside(accessOf(event, object, outside), state_.isUnbound(object), event.results);
    if (event.site.action == Action::Read && event.site.parts > 1 && event.site.space != Space::Thread && !isLost)
      forEachLane(outside, [&](unsigned lane) { readAcrossEdge(event, accessOf(event, object, 1U << lane)); });
    if (lanes != outside) accessWithin(event, accessOf(event, object, lanes & ~outside));
  }
}

// One lane's vector may lie partly within its object. Those parts are read, unless the rest might fault.
void Monitor::readAcrossEdge(const Event& event, const Access& whole) {
  const unsigned lane = std::countr_zero(whole.lanes);
  const Bounds& bounds = bounds_[whole.object];
  const uint64_t address = whole.origin + whole.offsets[lane], size = whole.site.size / whole.site.parts;
  if (address / smallestPage != (address + whole.site.size - 1) / smallestPage) return;
  for (unsigned part = 0; part < whole.site.parts; ++part) {
    std::array<int64_t, ir::simdWidth> offsets{};
    offsets[lane] = int64_t(uint64_t(whole.offsets[lane]) + part * size);
    if (bounds.size < size || offsets[lane] + bounds.before > bounds.size - size) continue;
    Site& site = partSites_.try_emplace(event.number, whole.site).first->second;
    site.size = size;
    site.parts = 1;
    const Access access{site, whole.stamp, whole.lanes, whole.object, whole.origin, offsets.data()};
    if (site.space == Space::Threadgroup) {
      flush();
      threadgroupRaces_.access(access);
    } else if (state_.mayRace[access.object]) {
      deviceRaces_.access(access);
    }
    std::array<uint32_t, ir::simdWidth> labels{};
    taint_.access(access, labels.data());
    if (labels[lane] == 0) event.results[lane] &= ~(1U << (label::partsShift + part));
  }
}

[[gnu::always_inline]] inline void Monitor::accessWithin(const Event& event, const Access& access) {
  const Site& site = event.site;
  if (site.space == Space::Thread) return;
  if (site.space == Space::Threadgroup) {
    accessThreadgroup(event, access);
  } else {
    if (site.action != Action::Read || state_.mayRace[access.object]) deviceRaces_.access(access);
    taint_.access(access, event.results);
    aliases_.access(access);
    if (!state_.isResident[access.object])
      findings_.add({.kind = Kind::NotResident, .first = access.stamp + std::countr_zero(access.lanes)});
  }
  if (isAtomic(site.action)) ordering_.passAtomic(access);
  if (site.space == Space::Device && (site.action == Action::Poll || site.action == Action::Exchange))
    yieldIfSpinning(access);
}

// The threadgroup that it waits for may have lost its core, or need the lock that each poll takes.
void Monitor::yieldIfSpinning(const Access& access) {
  const uint8_t* atomic = access.addressOf(std::countr_zero(access.lanes));
  polls_ = std::exchange(polled_, atomic) == atomic ? polls_ + 1 : 0;
  if (polls_ % pollsBeforeYielding == pollsBeforeYielding - 1) std::this_thread::yield();
}

void Monitor::accessThreadgroup(const Event& event, const Access& access) {
  const ir::ExpectedEvent expected = event.expected(access.lanes);
  const bool isPredictable = !access.storesLabels() && !(isAtomic(access.site.action) && ordering_.hasFences());
  if (isPredictable && traces_.follow(expected, access.object)) {
    if (access.site.action == Action::Write) access.storeAll();
    return;
  }
  leaveTrace();
  const uint64_t before = conflicts_.count() + taint_.taintedReads();
  threadgroupRaces_.access(access);
  taint_.access(access, event.results);
  if (isPredictable && conflicts_.count() + taint_.taintedReads() == before)
    traces_.extend(expected, access.object, arrivals_);
  else
    traces_.abandon();
}

void Monitor::joinBarrier(const Event& event) {
  const ir::ExpectedEvent expected = event.expected(event.active);
  if (traces_.follow(expected, 0)) return;
  leaveTrace();
  if (barriers_.join(arrivals_, event.stamp, event.active, expected.values[event.firstLane()]) &&
      !barriers_.hasAbsentLanes())
    traces_.extend(expected, 0, arrivals_);
  else
    traces_.abandon();
}

void Monitor::releaseBarrier() {
  const Arrivals released = arrivals();
  barriers_.release(released, ordering_.now(), sites_);
  aliases_.forgetAll();
  if (!(released.flags & flagOf(Space::Threadgroup))) {
    flush();
  } else if (!traces_.cross()) {
    leaveTrace();
    threadgroupRaces_.forget();
    taint_.scanObjects();
    TraceCache::Node* root = barriers_.hasAbsentLanes() ? nullptr : traces_.rootFor(taint_.written());
    traces_.link(root);
    traces_.enter(root);
  }
  arrivals_ = {};
  if (released.flags & flagOf(Space::Device)) deviceRaces_.passBarrier();
  ordering_.passThreadgroupBarrier(layout_.siteOf(released.first), released.flags);
}

// Catches up with the nodes that were passed over.
void Monitor::leaveTrace() {
  if (!traces_.isFollowing()) return;
  const std::vector<const TraceCache::Node*> nodes = traces_.leave();
  taint_.setWritten(*nodes.front()->written);
  arrivals_ = nodes.back()->arrivals;
  for (const TraceCache::Node* node : std::span(nodes).subspan(1)) {
    const Site& site = sites_.sites[node->site()];
    if (!isAccess(site.action)) continue;
    const auto offsets = widened(node->values);
    const Stamp stamp = ordering_.now() | timelessStamp(node->site(), site.action, node->simdgroup());
    const Access access{site, stamp, node->active, node->object, 0, offsets.data()};
    threadgroupRaces_.access(access);
    taint_.markWritten(access);
  }
}

// The ordering is about to change in a way that no trace records.
void Monitor::flush() {
  leaveTrace();
  traces_.abandon();
  threadgroupRaces_.flush();
}

} // namespace metalloid::check
