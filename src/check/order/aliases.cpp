#include "check/order/aliases.hpp"

#include "support/range.hpp"

namespace metalloid::check {
namespace {

// A compiler moves accesses only a short way.
constexpr size_t rememberedStores = 16;

} // namespace

Aliases::Aliases(std::span<const Bounds> bounds, Findings& findings) : findings_(findings), overlaps_(bounds.size()) {
  const auto addressesOf = [&](size_t object) {
    const uint64_t first = bounds[object].origin - bounds[object].before;
    return Range{first, bounds[object].origin == 0 ? first : first + bounds[object].size};
  };
  for (size_t object = firstArgumentObject; object < bounds.size(); ++object)
    for (size_t other = firstArgumentObject; other < object; ++other)
      if (addressesOf(object).overlaps(addressesOf(other))) overlaps_[object] = overlaps_[other] = true;
}

void Aliases::forgetAll() {
  for (std::vector<Store>& stores : stores_) stores.clear();
}

void Aliases::compare(const Access& access) {
  if (isAtomic(access.site.action)) return;
  Store own{access.stamp, access.lanes, access.object, access.site.size, {}};
  forEachLane(own.lanes, [&](unsigned lane) { own.addresses[lane] = access.origin + access.offsets[lane]; });
  std::vector<Store>& stores = stores_[simdgroupOf(access.stamp)];
  for (const Store& earlier : stores)
    forEachLane(earlier.object == own.object ? 0 : earlier.lanes & own.lanes, [&](unsigned lane) {
      const uint64_t first = earlier.addresses[lane], second = own.addresses[lane];
      if (Range{first, first + earlier.size}.overlaps({second, second + own.size}))
        findings_.add({.kind = Kind::Overlap,
                       .first = earlier.stamp + lane,
                       .second = own.stamp + lane,
                       .object = own.object,
                       .offset = access.offsets[lane],
                       .otherObject = earlier.object});
    });
  if (access.site.action != Action::Write) return;
  if (stores.size() == rememberedStores) stores.erase(stores.begin());
  stores.push_back(own);
}

} // namespace metalloid::check
