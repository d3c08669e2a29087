// The observer of an instrumented kernel on one core.
#pragma once

#include "check/races.hpp"
#include "check/subject.hpp"
#include "check/values.hpp"
#include "engine/supervisor.hpp"

namespace metalloid::check {

// What all the watchers of a dispatch share.
struct Scene {
  Scene(Window& window, uint32_t dispatch);

  Window& window;
  const uint32_t dispatch;
  const Subject& subject;
  std::vector<Bounds> bounds; // of the kernel's objects, then of the declared resources
  std::vector<bool> mayRace;  // for each of those
  std::optional<Handovers> handovers;
  std::atomic<bool> isAbandoned = false;
};

class Watcher : KernelsView {
public:
  Watcher(Scene& scene, const engine::GroupRunner& runner);

  void watch(ir::Launch launch, Range groups);
  const Findings& findings() const { return findings_; }

private:
  static constexpr unsigned maxSimdgroups = ir::maxThreadsPerThreadgroup / ir::simdWidth;

  // What ir::Observer is told.
  struct Event {
    const Site& site;
    Stamp stamp; // of lane 0
    uint32_t active, flagged;
    uint32_t* results;

    uint32_t simdgroup() const { return simdgroupOf(stamp); }
    unsigned firstLane() const { return std::countr_zero(active); }
    template <class T> T* operand() const { return reinterpret_cast<T*>(results + ir::simdWidth); }
    const uint32_t* afterOffsets() const { return operand<uint32_t>() + 2 * ir::simdWidth; }
  };

  static void notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged,
                     std::byte* lanes);
  void handle(const Event& event);
  void access(const Event& event);
  Access accessOf(const Event& event, uint32_t object, uint32_t lanes) const;
  void accessInParts(const Event& event);
  void accessWithin(const Event& event, Access& access);
  void arrive(const Event& event);
  void releaseBarrier();
  uint32_t locate(uint64_t address) const;

  Scene& scene_;
  const engine::GroupRunner& runner_;
  const Sites& sites_;
  const StampLayout layout_;
  std::vector<Bounds> bounds_;
  Findings findings_;
  Ordering ordering_;
  Races races_;
  Values values_;
  std::exception_ptr problem_;

  // The threadgroup barrier at which SIMD-groups are gathering.
  uint32_t waiting_ = 0, barrierFlags_ = 0;
  Stamp firstArrival_ = 0;
  // For each SIMD-group, the lanes that missed a barrier, and have perhaps returned.
  std::array<uint32_t, maxSimdgroups> absent_{};
  std::array<Stamp, maxSimdgroups> missed_{};
};

} // namespace metalloid::check
