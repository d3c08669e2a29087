// The observer of an instrumented kernel on one core.
#pragma once

#include "check/device_races.hpp"
#include "check/routes.hpp"
#include "check/scene.hpp"
#include "check/threadgroup_races.hpp"
#include "check/values.hpp"
#include "engine/supervisor.hpp"

namespace metalloid::check {

class Watcher : KernelsView {
public:
  Watcher(Scene& scene, const engine::GroupRunner& runner);

  void watch(ir::Launch launch, Range groups);
  const Findings& findings() const { return findings_; }

private:
  // What ir::Observer is told.
  struct Event {
    const Site& site;
    uint32_t number, simdgroup;
    Stamp stamp; // of lane 0
    uint32_t active, flagged;
    uint32_t* results;

    unsigned firstLane() const { return std::countr_zero(active); }
    template <class T> T* operand() const { return reinterpret_cast<T*>(results + ir::simdWidth); }
    const uint32_t* afterOffsets() const { return operand<uint32_t>() + 2 * ir::simdWidth; }
    // Of an event whose operands are words that do not vary.
    uint32_t word(unsigned index) const { return operand<uint32_t>()[index * ir::simdWidth + firstLane()]; }
    ir::Cue cue(uint32_t lanes) const {
      return {nullptr, number * ir::maxSimdgroups + simdgroup, lanes, narrowed(operand<int64_t>())};
    }
  };

  static void notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged,
                     std::byte* lanes);
  void handle(const Event& event);
  void beginThreadgroup();
  uint32_t locate(uint64_t address) const;

  void access(const Event& event);
  Access accessOf(const Event& event, uint32_t object, uint32_t lanes) const;
  void accessInParts(const Event& event);
  void accessWithin(const Event& event, const Access& access);
  void accessThreadgroup(const Event& event, const Access& access);

  const Gathering& gathering() const { return routes_.isFollowing() ? routes_.here().gathering : gathering_; }
  void joinBarrier(const Event& event);
  void releaseBarrier();
  void leaveRoute();
  void settle();

  Scene& scene_;
  const engine::GroupRunner& runner_;
  const Sites& sites_;
  const StampLayout layout_;
  std::vector<Bounds> bounds_;
  Findings findings_;
  Ordering ordering_;
  Conflicts conflicts_;
  DeviceRaces deviceRaces_;
  ThreadgroupRaces threadgroupRaces_;
  Values values_;
  Barriers barriers_;
  Gathering gathering_; // unless a route is being followed
  Routes routes_;
  Routes::Step* firstRoot_ = nullptr; // with nothing written
  Range groups_;                      // that are being watched
  uint64_t nextGroup_ = 0;
  std::exception_ptr problem_;
};

} // namespace metalloid::check
