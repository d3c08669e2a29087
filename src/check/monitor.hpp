// The observer of an instrumented kernel on one core.
#pragma once

#include "check/dispatch_state.hpp"
#include "check/order/aliases.hpp"
#include "check/shadow/device_races.hpp"
#include "check/shadow/taint_tracker.hpp"
#include "check/shadow/threadgroup_races.hpp"
#include "check/shadow/trace_cache.hpp"
#include "engine/supervisor.hpp"

namespace metalloid::check {

class Monitor : SharedWithKernel {
public:
  Monitor(DispatchState& state, const engine::GroupRunner& runner);

  void run(ir::Launch launch, Range groups);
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
    ir::ExpectedEvent expected(uint32_t lanes) const {
      return {nullptr, number * ir::maxSimdgroups + simdgroup, lanes, narrowed(operand<int64_t>())};
    }
  };

  struct alignas(64) Words {
    std::array<uint32_t, ir::simdWidth> ofLanes;
  };

  static void notify(ir::Observer* self, uint32_t site, uint32_t simdgroup, uint32_t active, uint32_t flagged);
  void handle(const Event& event);
  void missTexture(const Event& event);
  void beginThreadgroup();
  uint32_t locate(uint64_t address) const;

  void access(const Event& event);
  Access accessOf(const Event& event, uint32_t object, uint32_t lanes) const;
  void accessInParts(const Event& event);
  void readAcrossEdge(const Event& event, const Access& whole);
  void accessWithin(const Event& event, const Access& access);
  void yieldIfSpinning(const Access& access);
  void accessThreadgroup(const Event& event, const Access& access);

  const Arrivals& arrivals() const { return traces_.isFollowing() ? traces_.here().arrivals : arrivals_; }
  void joinBarrier(const Event& event);
  void releaseBarrier();
  void leaveTrace();
  void flush();

  DispatchState& state_;
  const engine::GroupRunner& runner_;
  const Sites& sites_;
  const StampLayout layout_;
  std::vector<Words> operands_; // the Observer's `lanes`
  std::vector<Bounds> bounds_;
  std::map<uint32_t, Site> partSites_; // for one part of the reads that have lain across an edge
  Findings findings_;
  Ordering ordering_;
  Conflicts conflicts_;
  DeviceRaces deviceRaces_;
  ThreadgroupRaces threadgroupRaces_;
  TaintTracker taint_;
  Barriers barriers_;
  Aliases aliases_;
  Arrivals arrivals_; // unless a trace is being followed
  TraceCache traces_;
  TraceCache::Node* firstRoot_ = nullptr; // with nothing written
  Range groups_;                          // that are being monitored
  uint64_t nextGroup_ = 0;
  const uint8_t* polled_ = nullptr;
  uint32_t polls_ = 0; // of that atomic, in a row
  std::exception_ptr problem_;
};

} // namespace metalloid::check
