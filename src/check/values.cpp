#include "check/values.hpp"

namespace metalloid::check {
namespace {

constexpr uint32_t allParts = ~0U << token::partsShift;

// After this many bad reads in a threadgroup, a token names only the last that its thread made at its site.
constexpr size_t maxOwnTokens = 1 << 14;

template <class Size> bool areSound(const uint8_t* flags, Size size) {
  static constexpr uint8_t sound[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  return size <= sizeof sound ? std::memcmp(flags, sound, size) == 0 : !std::memchr(flags, 0, size);
}

} // namespace

Values::Values(const StampLayout& layout, Findings& findings, const Scene& scene)
    : layout_(layout), findings_(findings), objects_(scene.bounds.size()) {
  const std::vector<Object>& objects = scene.subject.sites().objects;
  for (uint32_t object = 0; object < objects.size(); ++object) {
    if (objects[object].space != Space::Threadgroup) continue;
    objects_[object] = {.start = uint32_t(written_.size()), .size = uint32_t(scene.bounds[object].size)};
    written_.append(objects_[object].size, 0);
    threadgroupObjects_.push_back(object);
  }
  for (const uint32_t object : threadgroupObjects_)
    objects_[object].flags = reinterpret_cast<uint8_t*>(&written_[objects_[object].start]);
  for (uint32_t index = 0; index < scene.subject.launch.bindings.size(); ++index)
    if (const auto& heap = scene.subject.buffers[index].written; heap && !heap->isComplete())
      objects_[firstArgumentObject + index] = {heap->flagsAt(scene.bounds[firstArgumentObject + index].origin), true};
}

void Values::beginThreadgroup() {
  tokens_.clear();
  origins_.clear();
  if (!sharedTokens_.empty()) sharedTokens_.clear();
}

void Values::setWritten(const std::string& written) {
  std::ranges::copy(written, written_.begin());
  survey();
}

void Values::survey() {
  for (const uint32_t object : threadgroupObjects_) {
    Contents& contents = objects_[object];
    contents.isDoubtful = !areSound(contents.flags, contents.size);
  }
}

void Values::examine(const Access& access, uint32_t* tokens) {
  const uint8_t* flags = objects_[access.object].flags;
  if (access.site.usesContent)
    withSize(access.site.size, [&](auto size) {
      forEachLane(access.lanes, [&](unsigned lane) {
        if (!areSound(flags + access.offsets[lane], size)) tokens[lane] = readDoubtful(access, lane);
      });
    });
  markWritten(access);
}

void Values::markWritten(const Access& access) {
  const Contents& contents = objects_[access.object];
  if (!contents.isDoubtful || !writes(access.site.action)) return;
  withSize(access.site.size, [&, flags = contents.flags](auto size) {
    forEachLane(access.lanes, [&](unsigned lane) { std::memset(flags + access.offsets[lane], 1, size); });
  });
}

uint32_t Values::readDoubtful(const Access& access, unsigned lane) {
  const Site& site = access.site;
  const Contents& contents = objects_[access.object];
  const int64_t offset = access.offsets[lane];
  uint32_t token = 0, parts = 0;
  for (uint32_t index = 0; index < site.size; ++index) {
    if (contents.flags[offset + index]) continue;
    parts |= 1U << index * site.parts / site.size;
    if (site.space == Space::Threadgroup && !tokens_.empty())
      token = std::max(token, tokens_[contents.start + offset + index]);
  }
  ++doubtfulReads_;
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
    tokens_.resize(written_.size());
    std::fill_n(&tokens_[contents.start + start], length, token);
    std::fill_n(&contents.flags[start], length, 0);
    contents.isDoubtful = true;
  }
}

uint32_t Values::tokenFor(Kind kind, const Access& access, unsigned lane) {
  const Stamp stamp = access.stamp + lane;
  uint32_t token = origins_.size() + 1;
  if (token > maxOwnTokens)
    token = sharedTokens_.try_emplace(stamp % (Stamp(1) << layout_.clockShift), token).first->second;
  if (token > origins_.size()) origins_.emplace_back();
  origins_[token - 1] = {kind, stamp, 0, access.object, access.offsets[lane]};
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
  const uint32_t index = (token & ~allParts) - 1;
  if (index >= origins_.size()) return;
  Finding finding = origins_[index];
  if (stamp != finding.first) finding.second = stamp;
  findings_.add(finding);
}

} // namespace metalloid::check
