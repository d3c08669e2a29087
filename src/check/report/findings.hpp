// What the checker has seen in one dispatch, before it is put into words.
#pragma once

#include "check/order/stamp.hpp"

#include <array>
#include <map>
#include <optional>
#include <vector>

namespace metalloid::check {

enum class Kind : uint8_t {
  DataRace,
  OutOfBounds,
  Uninitialized,
  DivergentBarrier,
  UnboundBuffer,
  Trap,
  IndirectRace, // between a store and the reading of a grid at the address in `offset`
  // Warnings.
  Lockstep,
  OutsideTexture,
  BarrierFlags,
  PartialBarrier,
  InactiveLane,
  SameValue,
  DroppedRead,
  BarrierScope,
  AtomicOrder,
  SkippedBarrier,
  Misaligned,
  Overlap,
  NotResident,
};

constexpr bool isWarning(Kind kind) { return kind >= Kind::Lockstep; }

struct TexelPlace {
  std::array<int32_t, 3> position{};
  int32_t slice = 0, level = 0;
};

constexpr bool isSeenByShaderValidation(Kind kind) {
  return kind == Kind::OutOfBounds || kind == Kind::DroppedRead || kind == Kind::UnboundBuffer || kind == Kind::Trap ||
         kind == Kind::NotResident || kind == Kind::OutsideTexture;
}

// The first time that something happened at a site or a pair of them, and how often it did.
struct Finding {
  Kind kind = Kind::DataRace;
  Stamp first = 0, second = 0; // the second is 0 if there is only one
  std::optional<uint32_t> object;
  int64_t offset = 0;
  TexelPlace texel;         // for OutsideTexture
  uint32_t barrier = 0;     // the site, for BarrierFlags
  uint32_t otherObject = 0; // that of the first access, for Overlap
  uint64_t count = 1;
};

class Findings {
public:
  // `layouts` has one for each dispatch that a stamp may name.
  explicit Findings(const std::vector<StampLayout>& layouts) : layouts_(layouts) {}

  void add(const Finding& finding);
  void merge(const Findings& other);

  uint64_t errorCount() const { return errors_; }

  // Without those that only repeat what another says.
  std::vector<Finding> list() const;

private:
  using Key = std::tuple<Kind, uint64_t, uint64_t, uint32_t>;

  uint64_t siteOf(Stamp stamp) const;

  const std::vector<StampLayout>& layouts_;
  std::map<Key, Finding> all_;
  std::pair<const Key, Finding>* last_ = nullptr;
  uint64_t errors_ = 0;
};

} // namespace metalloid::check
