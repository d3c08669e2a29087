#include "check/races.hpp"

#include <cstring>
#include <numeric>
#include <span>

namespace metalloid::check {
namespace {

constexpr size_t maxDeferred = 4096;

uint8_t storedByte(const Access& access, unsigned lane, uint32_t index) {
  return access.words[index / 4 * ir::simdWidth + lane] >> 8 * (index % 4);
}

uint8_t* addressOf(const Access& access, unsigned lane) {
  return reinterpret_cast<uint8_t*>(access.origin + access.offsets[lane]);
}

template <class Size> void store(const Access& access, unsigned lane, Size size) {
  uint8_t* to = addressOf(access, lane);
  for (uint32_t word = 0; word < size / 4; ++word)
    std::memcpy(to + 4 * word, &access.words[word * ir::simdWidth + lane], 4);
  for (uint32_t index = size / 4 * 4; index < size; ++index) to[index] = storedByte(access, lane, index);
}

} // namespace

void Races::addThreadgroupObject(uint32_t object, uint32_t size) {
  objects_.resize(object + 1);
  objects_[object].cells = Cells(arena_, size);
}

// A store conflicts with every access, so its stamp stands for all those before it.
template <Space space> [[gnu::always_inline]] inline void Races::write(Cells& cells, const Touch& touch) {
  const Stamp stamp = touch.access.stamp + touch.lane;
  const unsigned layers = cells.layers();
  for (unsigned layer = 0; layer < layers; ++layer) {
    const Stamp earlier = cells.at(layer, touch.index);
    if (space == Space::Threadgroup ? !ordering_.isRecent(earlier) : earlier == 0) continue;
    if (const Order order = ordering_.between(earlier, stamp, space); order != Order::Specified)
      report(cells, touch, earlier, order);
  }
  (layers == 0 ? cells.grow(touch.index) : cells.at(0, touch.index)) = stamp;
  for (unsigned layer = 1; layer < layers; ++layer) cells.at(layer, touch.index) = 0;
}

// Of several threads that do the same, the two farthest apart are kept: no third is far from a thread that is near
// both.
template <Space space> [[gnu::always_inline]] inline void Races::share(Cells& cells, const Touch& touch) {
  const Stamp stamp = touch.access.stamp + touch.lane;
  const unsigned rivals = rivalsOf(actionOf(stamp)), layers = cells.layers();
  Stamp *vacant = nullptr, *firstPeer = nullptr, *secondPeer = nullptr;
  bool isCovered = false;
  for (unsigned layer = 0; layer < layers; ++layer) {
    Stamp& earlier = cells.at(layer, touch.index);
    if (space == Space::Threadgroup ? !ordering_.isRecent(earlier) : earlier == 0) {
      vacant = &earlier;
      continue;
    }
    const Order order = ordering_.between(earlier, stamp, space);
    if (actionOf(earlier) != actionOf(stamp)) {
      if (order != Order::Specified && (rivals & bitOf(actionOf(earlier)))) report(cells, touch, earlier, order);
      isCovered |= space == Space::Device && actionOf(earlier) == Action::Write &&
                   threadOf(earlier) == threadOf(stamp) && ordering_.isSameTime(earlier, stamp);
    } else if (order <= Order::Unflagged) {
      *(vacant = &earlier) = 0;
    } else {
      (firstPeer ? secondPeer : firstPeer) = &earlier;
    }
  }
  if (isCovered) return;
  if (!secondPeer)
    (vacant ? *vacant : cells.grow(touch.index)) = stamp;
  else if (ordering_.distance(*firstPeer, stamp) > ordering_.distance(*firstPeer, *secondPeer))
    *secondPeer = stamp;
}

// `cellsAt` gives the cells for an offset, the place in them, and how many bytes they cover from there.
template <Space space, class CellsAt> void Races::applyLanes(const Access& access, CellsAt cellsAt) {
  const auto visit = [&](unsigned lane, uint32_t size, auto each) __attribute__((always_inline)) {
    for (uint32_t start = 0; start < size;) {
      const auto [cells, place, room] = cellsAt(access.offsets[lane] + start);
      const uint32_t length = std::min(size - start, room), end = start + length;
      cells->align(place | length);
      for (uint32_t index = cells->indexOf(place); start < end; start += cells->granule())
        each(*cells, Touch{access, lane, start, index++});
    }
  };
  if (access.site.action == Action::Write)
    return withSize(access.site.size, [&](auto size) {
      forEachLane(access.lanes, [&](unsigned lane) __attribute__((always_inline)) {
        visit(lane, size, [&](Cells& cells, const Touch& touch) { write<space>(cells, touch); });
        if (access.words) store(access, lane, size);
      });
    });
  // Two lanes can speak for all that read one place.
  int64_t previous = INT64_MIN;
  unsigned repeats = 0;
  forEachLane(access.lanes, [&](unsigned lane) __attribute__((always_inline)) {
    repeats = std::exchange(previous, access.offsets[lane]) == access.offsets[lane] ? repeats + 1 : 0;
    if (repeats < 2)
      visit(lane, access.site.size, [&](Cells& cells, const Touch& touch) { share<space>(cells, touch); });
  });
}

void Races::storeAll(const Access& access) {
  if (access.run != 0 && access.site.size == 4)
    std::memcpy(addressOf(access, 0), access.words, 4 * access.run);
  else
    withSize(access.site.size,
             [&](auto size) { forEachLane(access.lanes, [&](unsigned lane) { store(access, lane, size); }); });
}

// The usual access to a buffer is to a run of elements that no thread has touched.
bool Races::stampUntouched(const Access& access) {
  const uint64_t address = access.origin + access.offsets[0];
  const uint32_t place = address % DeviceShadow::pageSize, size = access.site.size;
  if (access.run == 0 || place + access.run * size > DeviceShadow::pageSize) return false;
  Cells& cells = device_.enter(address);
  cells.align(place | size);
  if (cells.granule() != size || cells.layers() > 1) return false;
  const std::span stamps(cells.layers() == 0 ? &cells.grow(cells.indexOf(place)) : &cells.at(0, cells.indexOf(place)),
                         access.run);
  if (std::reduce(stamps.begin(), stamps.end(), Stamp(0), std::bit_or()) != 0) return false;
  std::iota(stamps.begin(), stamps.end(), access.stamp);
  if (access.site.action == Action::Write) storeAll(access);
  return true;
}

void Races::accessDevice(Access& access) {
  access.run = runOf(access);
  if (stampUntouched(access)) return device_.leave();
  applyLanes<Space::Device>(access, [&](int64_t offset) {
    const uint64_t address = access.origin + offset;
    const uint32_t place = address % DeviceShadow::pageSize;
    return std::tuple(&device_.enter(address), place, DeviceShadow::pageSize - place);
  });
  device_.leave();
}

void Races::apply(const Access& access, Cells& cells) {
  applyLanes<Space::Threadgroup>(access, [&](int64_t offset) { return std::tuple(&cells, uint32_t(offset), ~0U); });
}

void Races::explore(const Access& access) {
  leaveRoute();
  const uint64_t before = conflicts_;
  consider(access);
  if (conflicts_ == before)
    routes_.extend(access, ordering_.now());
  else
    routes_.forget();
}

// The stores on the route have been made, and so come with no data.
void Races::leaveRoute() {
  const std::vector<const Routes::Step*> steps = routes_.leave();
  for (size_t index = steps.size(); index-- > 0;) {
    const Routes::Step& step = *steps[index];
    consider({*step.site, ordering_.now() + step.stamp, step.lanes, step.object, 0, step.offsets.data()});
  }
}

void Races::consider(const Access& access) {
  ThreadgroupObject& object = objects_[access.object];
  if (object.actions == 0) accessed_.push_back(access.object);
  object.actions |= bitOf(access.site.action);
  if ((object.actions & rivalsOf(access.site.action)) || object.deferred.size() == maxDeferred) {
    applyDeferred(access.object);
    return apply(access, object.cells);
  }
  Deferred& deferred = object.deferred.emplace_back(Deferred{&access.site, access.stamp, access.lanes});
  std::copy_n(access.offsets, ir::simdWidth, deferred.offsets.begin());
}

void Races::applyDeferred(uint32_t object) {
  for (const Deferred& deferred : objects_[object].deferred) {
    std::array<int64_t, ir::simdWidth> offsets{};
    std::ranges::copy(deferred.offsets, offsets.begin());
    apply({*deferred.site, deferred.stamp, deferred.lanes, object, 0, offsets.data()}, objects_[object].cells);
  }
  objects_[object].deferred.clear();
}

void Races::settle(bool isOver) {
  if (!isOver) {
    leaveRoute();
    routes_.forget();
    for (const uint32_t object : accessed_) applyDeferred(object);
    return;
  }
  for (const uint32_t object : accessed_) {
    objects_[object].deferred.clear();
    objects_[object].actions = 0;
  }
  accessed_.clear();
  routes_.restart();
}

// Whether it stores what another thread has just stored there, so that no reader can tell which came first.
bool Races::isRewrite(Cells& cells, const Touch& touch) const {
  const Access& access = touch.access;
  if (access.site.action != Action::Write) return false;
  for (uint32_t index = touch.start; index < touch.start + cells.granule(); ++index)
    if (addressOf(access, touch.lane)[index] != storedByte(access, touch.lane, index)) return false;
  for (unsigned layer = 0; layer < cells.layers(); ++layer) {
    const Stamp earlier = cells.at(layer, touch.index);
    if (actionOf(earlier) == Action::Write && (access.site.space == Space::Device || ordering_.isRecent(earlier)) &&
        ordering_.between(earlier, access.stamp + touch.lane, access.site.space) >= Order::Lockstep)
      return true;
  }
  return false;
}

void Races::report(Cells& cells, const Touch& touch, Stamp earlier, Order order) {
  const Access& access = touch.access;
  ++conflicts_;
  const int64_t offset = access.offsets[touch.lane] + touch.start;
  Finding finding{Kind::DataRace, earlier, access.stamp + touch.lane, access.object, offset};
  if (order == Order::Unflagged) {
    finding.kind = Kind::BarrierFlags;
    finding.barrier = ordering_.barrierBetween(earlier, finding.second);
  } else if (isRewrite(cells, touch)) {
    if (actionOf(earlier) != Action::Write) return;
    finding.kind = Kind::SameValue;
  } else if (order == Order::Lockstep) {
    const Stamp other = earlier - access.stamp;
    const bool isAtOnce = other < touch.lane && (access.lanes >> other & 1) &&
                          uint64_t(offset - access.offsets[other]) < access.site.size;
    if (!isAtOnce) finding.kind = Kind::Lockstep;
  }
  findings_.add(finding);
}

} // namespace metalloid::check
