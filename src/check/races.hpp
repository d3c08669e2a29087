// Finds the races of one threadgroup at a time. It also makes the stores, since it must know what they change.
#pragma once

#include "check/cells.hpp"
#include "check/findings.hpp"
#include "check/ordering.hpp"
#include "check/routes.hpp"

namespace metalloid::check {

class Races {
public:
  Races(const Ordering& ordering, DeviceShadow& shadow, Findings& findings)
      : ordering_(ordering), device_(shadow), findings_(findings) {}

  void addThreadgroupObject(uint32_t object, uint32_t size);

  // These may set the access's `run`.
  void accessDevice(Access& access);
  void accessThreadgroup(Access& access) {
    const Routes::Step* step = routes_.follow(access);
    if (!step) return explore(access);
    access.run = step->run;
    if (access.site.action == Action::Write) storeAll(access);
  }

  // Call this before the ordering changes. With `isOver`, no access to threadgroup memory so far can race any more.
  void settle(bool isOver);

  // Lets go of what an access held when it faulted.
  void recover() { device_.leave(); }

private:
  struct Deferred {
    const Site* site;
    Stamp stamp;
    uint32_t lanes;
    std::array<uint16_t, ir::simdWidth> offsets;
  };

  // Between two barriers an object is mostly just read. So accesses get to its cells only once one of them might race.
  struct ThreadgroupObject {
    Cells cells;
    unsigned actions = 0; // since the last barrier
    std::vector<Deferred> deferred;
  };

  // One lane's access to one granule.
  struct Touch {
    const Access& access;
    unsigned lane;
    uint32_t start; // in the lane's value
    uint32_t index; // in the cells
  };

  static void storeAll(const Access& access);
  bool stampUntouched(const Access& access);
  void explore(const Access& access);
  void leaveRoute();
  void consider(const Access& access);
  void apply(const Access& access, Cells& cells);
  void applyDeferred(uint32_t object);
  template <Space space, class CellsAt> void applyLanes(const Access& access, CellsAt cellsAt);
  template <Space space> void write(Cells& cells, const Touch& touch);
  template <Space space> void share(Cells& cells, const Touch& touch);
  void report(Cells& cells, const Touch& touch, Stamp earlier, Order order);
  bool isRewrite(Cells& cells, const Touch& touch) const;

  const Ordering& ordering_;
  DeviceShadow::Cursor device_;
  Findings& findings_;
  Arena arena_;
  Routes routes_;
  uint64_t conflicts_ = 0;
  std::vector<ThreadgroupObject> objects_; // by number, up to the last one in threadgroup memory
  std::vector<uint32_t> accessed_;         // those with `actions`
};

} // namespace metalloid::check
