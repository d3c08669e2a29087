#include "check/ordering.hpp"

namespace metalloid::check {

void Ordering::Barriers::pass(Stamp bound, uint32_t barrier, uint32_t flags) {
  if (flags & deviceFlag) flagged[size_t(Space::Device)] = bound;
  if (flags & threadgroupFlag) flagged[size_t(Space::Threadgroup)] = bound;
  any = bound;
  site = barrier;
}

void Ordering::begin(uint32_t dispatch, uint64_t group) {
  now_ = start_ = layout_.startOf(dispatch, group);
  end_ = layout_.startOf(dispatch, group + 1);
  group_ = {{start_, start_}, start_};
  if (std::exchange(hasSimdgroupBarriers_, false)) simdgroups_.fill({});
  fences_.clear();
}

// Returns a bound on the stamps so far. Once the clock has run out, that covers later ones too, and races are missed.
Stamp Ordering::tick() {
  const Stamp next = now_ + (Stamp(1) << layout_.clockShift);
  if (next < end_) now_ = next;
  return next;
}

uint32_t Ordering::barrierBetween(Stamp earlier, Stamp current) const {
  return earlier < group_.any ? group_.site : simdgroups_[simdgroupOf(current)].site;
}

void Ordering::passThreadgroupBarrier(uint32_t site, uint32_t flags) {
  group_.pass(tick(), site, flags);
  const bool isFence = handovers_ && (flags & deviceFlag);
  if (fences_.empty() && !isFence) return;
  Knowledge shared;
  for (Fences& fences : fences_) {
    if (isFence) takeHandovers(fences);
    merge(shared, fences.knowledge);
  }
  for (uint32_t simdgroup = 0; simdgroup < maxSimdgroups; ++simdgroup) {
    Fences& fences = fencesOf(simdgroup);
    fences.knowledge = shared;
    if (isFence) fences.last = {simdgroup, group_.any, group_.any, shared};
  }
}

void Ordering::passSimdgroupBarrier(uint32_t simdgroup, uint32_t site, uint32_t flags) {
  simdgroups_[simdgroup].pass(tick(), site, flags);
  hasSimdgroupBarriers_ = true;
}

Ordering::Fences& Ordering::fencesOf(uint32_t simdgroup) {
  fences_.resize(maxSimdgroups);
  return fences_[simdgroup];
}

// The host hears of an atomic before it is made, so what it read is looked up only now.
void Ordering::takeHandovers(Fences& fences) const {
  for (const Location& location : std::exchange(fences.read, {})) handovers_->take(location, fences.knowledge);
}

void Ordering::passFence(uint32_t simdgroup) {
  if (!handovers_) return;
  Fences& fences = fencesOf(simdgroup);
  takeHandovers(fences);
  fences.last = {simdgroup, tick(), group_.any, fences.knowledge};
}

void Ordering::passAtomic(const Access& access) {
  if (!handovers_) return;
  Fences& fences = fencesOf(simdgroupOf(access.stamp));
  const bool gives = access.site.action == Action::AtomicWrite && fences.last.ownBefore != 0;
  forEachLane(access.lanes, [&](unsigned lane) {
    const Location location{access.origin + access.offsets[lane], access.site.space == Space::Threadgroup ? start_ : 0};
    if (access.site.givesContent) fences.read.insert(location);
    if (gives) handovers_->give(location, layout_.groupOf(start_), fences.last);
  });
}

bool Ordering::consultHandovers(Stamp earlier, Stamp current) const {
  const Knowledge& knowledge = fences_[simdgroupOf(current)].knowledge;
  return !knowledge.empty() && dispatchOf(earlier) == dispatchOf(current) &&
         handovers_->covers(knowledge, layout_.groupOf(earlier), earlier);
}

} // namespace metalloid::check
