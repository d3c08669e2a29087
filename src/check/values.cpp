#include "check/values.hpp"

#include <span>

namespace metalloid::check {
namespace {

constexpr uint32_t allParts = ~0U << token::partsShift;

template <class Size> bool areSound(const uint8_t* flags, Size size) {
  static constexpr uint8_t sound[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return size <= sizeof sound ? std::memcmp(flags, sound, size) == 0 : !std::memchr(flags, 0, size);
}

} // namespace

void Values::addThreadgroupObject(uint32_t object, uint32_t size) {
  objects_[object].ownFlags.resize(size);
  objects_[object].flags = objects_[object].ownFlags.data();
  threadgroupObjects_.push_back(object);
}

void Values::addHeapObject(uint32_t object, uint64_t origin, const Written& written) {
  objects_[object].flags = written.flagsAt(origin);
}

void Values::beginThreadgroup() {
  for (const uint32_t object : threadgroupObjects_) {
    Contents& contents = objects_[object];
    std::ranges::fill(contents.ownFlags, 0);
    contents.tokens.clear();
    contents.soundPrefix = 0;
    contents.isSound = false;
  }
}

void Values::survey() {
  for (const uint32_t object : threadgroupObjects_) {
    Contents& contents = objects_[object];
    if (contents.isSound || !contents.flags) continue;
    const void* doubtful =
        std::memchr(contents.flags + contents.soundPrefix, 0, contents.ownFlags.size() - contents.soundPrefix);
    contents.isSound = !doubtful;
    if (doubtful) contents.soundPrefix = static_cast<const uint8_t*>(doubtful) - contents.flags;
  }
}

void Values::examine(const Access& access, uint32_t* tokens) {
  const Site& site = access.site;
  const Contents& contents = objects_[access.object];
  if (uint8_t* flags = contents.isSound ? nullptr : contents.flags)
    withSize(site.size, [&](auto size) {
      if (site.usesContent)
        forEachLane(access.lanes, [&](unsigned lane) {
          if (!areSound(flags + access.offsets[lane], size)) tokens[lane] = readDoubtful(access, lane);
        });
      if (site.action != Action::Write && site.action != Action::AtomicWrite) return;
      if (access.run != 0)
        std::memset(flags + access.offsets[0], 1, access.run * size);
      else
        forEachLane(access.lanes, [&](unsigned lane) { std::memset(flags + access.offsets[lane], 1, size); });
    });
  if (site.action != Action::Write) return;
  uint32_t any = 0;
  for (const uint32_t token : std::span(access.tokens(), site.parts * ir::simdWidth)) any |= token;
  if (any != 0) forEachLane(access.lanes, [&](unsigned lane) { writeDoubtful(access, lane); });
}

uint32_t Values::readDoubtful(const Access& access, unsigned lane) {
  const Site& site = access.site;
  const Contents& contents = objects_[access.object];
  const int64_t offset = access.offsets[lane];
  uint32_t token = 0, parts = 0;
  for (uint32_t index = 0; index < site.size; ++index) {
    if (contents.flags[offset + index]) continue;
    parts |= 1U << index * site.parts / site.size;
    if (!contents.tokens.empty()) token = std::max(token, contents.tokens[offset + index]);
  }
  if (token == 0 && site.isCopy && std::memchr(contents.flags + offset, 1, site.size)) return 0;
  if (token == 0) token = tokenFor(Kind::Uninitialized, access, lane);
  if (site.parts == 0) use(access.stamp + lane, token);
  return token | parts << token::partsShift;
}

void Values::writeDoubtful(const Access& access, unsigned lane) {
  const Site& site = access.site;
  Contents& contents = objects_[access.object];
  for (uint32_t part = 0; part < site.parts; ++part) {
    const uint32_t token = access.tokens()[part * ir::simdWidth + lane] & ~allParts;
    if (token == 0) continue;
    if (site.space == Space::Device) return use(access.stamp + lane, token);
    const size_t length = site.size / site.parts, start = access.offsets[lane] + part * length;
    contents.tokens.resize(contents.ownFlags.size());
    std::fill_n(&contents.tokens[start], length, token);
    std::fill_n(&contents.flags[start], length, 0);
    contents.soundPrefix = std::min(contents.soundPrefix, start);
    contents.isSound = false;
  }
}

uint32_t Values::tokenFor(Kind kind, const Access& access, unsigned lane) {
  const Stamp stamp = access.stamp + lane;
  const uint32_t token = token::present | layout_.siteOf(stamp) << token::siteShift | threadOf(stamp);
  origins_[token] = {kind, stamp, 0, access.object, access.offsets[lane]};
  return token;
}

void Values::stray(const Access& access, bool isUnbound, uint32_t* tokens) {
  const bool isFollowed = !isUnbound && access.site.action == Action::Read && access.site.parts != 0;
  const Kind kind = isFollowed ? Kind::DroppedRead : isUnbound ? Kind::UnboundBuffer : Kind::OutOfBounds;
  forEachLane(access.lanes, [&](unsigned lane) {
    findings_.add({kind, access.stamp + lane, 0, access.object, access.offsets[lane]});
    if (isFollowed) tokens[lane] = tokenFor(Kind::OutOfBounds, access, lane) | allParts;
  });
}

void Values::use(Stamp stamp, uint32_t token) {
  const auto origin = origins_.find(token & ~allParts);
  if (origin == origins_.end()) return;
  Finding finding = origin->second;
  if (stamp != finding.first) finding.second = stamp;
  findings_.add(finding);
}

} // namespace metalloid::check
