#include "check/supervisor.hpp"

#include "check/checker.hpp"
#include "check/monitor.hpp"
#include "check/report/describe.hpp"
#include "check/report/report_log.hpp"
#include "support/spread.hpp"

#include <deque>
#include <set>

namespace metalloid::check {
namespace {

// As many as there are cores at work.
class Monitors {
public:
  Monitors(DispatchState& state, const engine::GroupRunner& runner)
      : state_(state), runner_(runner), findings_(state.epoch.layouts) {
    const Range grid = state.dispatch.indirectGrid;
    for (uint64_t address = grid.begin; address < grid.end; address += sizeof(uint32_t))
      if (const Stamp writer = state.epoch.shadow.writerOf(address))
        findings_.add({.kind = Kind::IndirectRace, .first = writer, .offset = int64_t(address)});
  }

  void run(const ir::Launch& launch, Range groups) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(&all_.emplace_back(state_, runner_));
    Monitor* monitor = idle_.back();
    idle_.pop_back();
    lock.unlock();
    monitor->run(launch, groups);
    lock.lock();
    idle_.push_back(monitor);
  }

  // It is called once.
  Reports reports() {
    for (const Monitor& monitor : all_) findings_.merge(monitor.findings());
    Reports reports;
    const Dispatch& dispatch = state_.dispatch;
    std::set<std::string> faulted;
    for (const Finding& finding : findings_.list()) {
      if (dispatch.mode == Mode::Advisory && !isSeenByShaderValidation(finding.kind)) continue;
      const Report report = describe(finding, state_);
      reports.add(report);
      if (finding.kind == Kind::UnboundBuffer || finding.kind == Kind::OutOfBounds) faulted.insert(report.variable);
    }
    for (const Misuse& misuse : dispatch.misuses)
      if (!faulted.contains(misuse.argument)) reports.add(describe(misuse, dispatch));
    return reports;
  }

private:
  DispatchState& state_;
  const engine::GroupRunner& runner_;
  Findings findings_;
  std::mutex mutex_;
  std::deque<Monitor> all_;
  std::vector<Monitor*> idle_;
};

// A kernel reads a constant reference without a test, so an unbound one gets zeros.
class Bindings {
public:
  Bindings(const passes::PreparedKernel& kernel, std::span<const ir::Binding> given)
      : all_(given.begin(), given.end()) {
    for (size_t index = 0; index < all_.size(); ++index) {
      const ir::Argument& argument = kernel.arguments[index];
      if (all_[index].address != 0 || !engine::isConstantReference(argument)) continue;
      const auto& zeros = zeros_.emplace_back(argument.dataSize + argument.alignment);
      all_[index].address = roundUp(reinterpret_cast<uint64_t>(zeros.data()), argument.alignment);
    }
  }

  std::span<const ir::Binding> all() const { return all_; }

private:
  std::vector<ir::Binding> all_;
  std::deque<std::vector<std::byte>> zeros_;
};

class CheckedRun : public engine::Supervisor {
public:
  CheckedRun(std::shared_ptr<Epoch> epoch, uint32_t position) : epoch_(std::move(epoch)), position_(position) {}

  void run(const ir::Launch& launch, uint64_t groups, const engine::GroupRunner& runner) override {
    // The shadow memory goes with the epoch's last dispatch.
    const std::shared_ptr<Epoch> epoch = std::move(epoch_);
    Dispatch& dispatch = epoch->dispatches[position_];
    dispatch.launch = launch;
    // An indirect dispatch with no threadgroups never runs, but the barriers before it count.
    for (size_t each = epoch->layouts.size(); each <= position_; ++each)
      for (const Range addresses : epoch->dispatches[each].ordered) epoch->shadow.forget(addresses);
    epoch->layouts.resize(position_);
    if (!epoch->layouts.emplace_back(groups, dispatch.sites().sites.size()).isPossible())
      fail("kernel '{}' has {} threadgroups, which are too many to check", dispatch.kernel().name, groups);

    const Bindings bindings(dispatch.kernel(), launch.bindings);
    ir::Launch monitored = launch;
    monitored.bindings = bindings.all();
    DispatchState state(*epoch, position_);
    Monitors monitors(state, runner);
    try {
      spread(groups, 1, [&](Range part) { monitors.run(monitored, part); });
    } catch (const std::exception&) {
      publish(monitors.reports());
      throw;
    }

    conclude(monitors.reports());
  }

private:
  std::shared_ptr<Epoch> epoch_;
  uint32_t position_;
};

} // namespace

std::shared_ptr<engine::Supervisor> makeSupervisor(std::shared_ptr<Epoch> epoch, uint32_t position) {
  return std::make_shared<CheckedRun>(std::move(epoch), position);
}

} // namespace metalloid::check
