#include "check/order/barriers.hpp"

namespace metalloid::check {

Barriers::Barriers(const StampLayout& layout, Findings& findings, uint32_t threadsInAGroup)
    : layout_(layout), findings_(findings) {
  for (uint32_t first = 0; first < threadsInAGroup; first += ir::simdWidth)
    simdgroups_[first / ir::simdWidth].lanes =
        ~0U >> (ir::simdWidth - std::min(threadsInAGroup - first, ir::simdWidth));
}

void Barriers::setAbsent(uint32_t simdgroup, uint32_t lanes) {
  simdgroups_[simdgroup].absent = lanes;
  incomplete_ = (incomplete_ & ~(1U << simdgroup)) | uint32_t(lanes != 0) << simdgroup;
}

void Barriers::reportLate(Stamp stamp, uint32_t active) {
  const Simdgroup& own = simdgroups_[simdgroupOf(stamp)];
  const uint32_t late = own.absent & active;
  if (late == 0) return;
  findings_.add({Kind::PartialBarrier, own.missed, stamp + std::countr_zero(late)});
  setAbsent(simdgroupOf(stamp), own.absent & ~late);
}

void Barriers::arrive(Stamp stamp, uint32_t active) {
  Simdgroup& own = simdgroups_[simdgroupOf(stamp)];
  own.missed = stamp + std::countr_zero(active);
  setAbsent(simdgroupOf(stamp), own.lanes & ~active);
}

bool Barriers::join(Arrivals& arrivals, Stamp stamp, uint32_t active, uint32_t flags) {
  arrive(stamp, active);
  const Stamp arrival = stamp + std::countr_zero(active), now = stamp >> layout_.clockShift << layout_.clockShift;
  if (arrivals.waiting == 0) arrivals = {0, flags, uint32_t(arrival - now)};
  arrivals.waiting |= 1U << simdgroupOf(stamp);
  arrivals.flags &= flags;
  if (layout_.siteOf(arrival) == layout_.siteOf(arrivals.first)) return true;
  findings_.add({Kind::DivergentBarrier, now + arrivals.first, arrival});
  return false;
}

// To have returned is allowed, and to have worked past the barrier is not.
void Barriers::release(const Arrivals& arrivals, Stamp now, const Sites& sites) {
  const auto blockOf = [&](Stamp stamp) { return sites.sites[layout_.siteOf(stamp)].block; };
  for (uint32_t ended = heardOf_ & ~arrivals.waiting; ended != 0; ended &= ended - 1)
    if (const Stamp last = simdgroups_[std::countr_zero(ended)].lastAccess;
        sites.sequels[blockOf(arrivals.first)][blockOf(last)])
      findings_.add({Kind::SkippedBarrier, now + arrivals.first, last});
}

} // namespace metalloid::check
