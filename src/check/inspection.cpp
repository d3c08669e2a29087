#include "check/inspection.hpp"

#include "check/describe.hpp"
#include "check/journal.hpp"
#include "check/watcher.hpp"
#include "engine/failure.hpp"
#include "support/spread.hpp"

#include <deque>

namespace metalloid::check {
namespace {

// As many as there are cores at work.
class Watchers {
public:
  Watchers(Scene& scene, const engine::GroupRunner& runner)
      : scene_(scene), runner_(runner), findings_(scene.window.layouts) {
    const Range grid = scene.subject.indirectGrid;
    for (uint64_t address = grid.begin; address < grid.end; address += sizeof(uint32_t))
      if (const Stamp writer = scene.window.shadow.writerOf(address))
        findings_.add({.kind = Kind::IndirectRace, .first = writer, .offset = int64_t(address)});
  }

  void watch(const ir::Launch& launch, Range groups) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) idle_.push_back(&all_.emplace_back(scene_, runner_));
    Watcher* watcher = idle_.back();
    idle_.pop_back();
    lock.unlock();
    watcher->watch(launch, groups);
    lock.lock();
    idle_.push_back(watcher);
  }

  // It is called once.
  Reports reports() {
    for (const Watcher& watcher : all_) findings_.merge(watcher.findings());
    Reports reports;
    for (const Finding& finding : findings_.list()) reports.add(describe(finding, scene_));
    return reports;
  }

private:
  Scene& scene_;
  const engine::GroupRunner& runner_;
  Findings findings_;
  std::mutex mutex_;
  std::deque<Watcher> all_;
  std::vector<Watcher*> idle_;
};

// A kernel reads a constant reference without a test, so an unbound one gets zeros.
class Bindings {
public:
  Bindings(const passes::PreparedKernel& kernel, std::span<const ir::Binding> given)
      : all_(given.begin(), given.end()) {
    for (size_t index = 0; index < all_.size(); ++index) {
      const ir::Argument& argument = kernel.arguments[index];
      if (all_[index].address != 0 || argument.kind != ir::ArgumentKind::ConstantBuffer || !argument.isReference)
        continue;
      const auto& zeros = zeros_.emplace_back(argument.dataSize + argument.alignment);
      all_[index].address = roundUp(reinterpret_cast<uint64_t>(zeros.data()), argument.alignment);
    }
  }

  std::span<const ir::Binding> all() const { return all_; }

private:
  std::vector<ir::Binding> all_;
  std::deque<std::vector<std::byte>> zeros_;
};

class Inspection : public engine::Supervisor {
public:
  Inspection(std::shared_ptr<Window> window, uint32_t dispatch) : window_(std::move(window)), dispatch_(dispatch) {}

  void run(const ir::Launch& launch, uint64_t groups, const engine::GroupRunner& runner) override {
    // The shadow memory goes with the window's last dispatch.
    const std::shared_ptr<Window> window = std::move(window_);
    Subject& subject = window->subjects[dispatch_];
    subject.launch = launch;
    // An indirect dispatch with no threadgroups never runs, but the barriers before it count.
    for (size_t index = window->layouts.size(); index <= dispatch_; ++index)
      for (const Range addresses : window->subjects[index].ordered) window->shadow.forget(addresses);
    window->layouts.resize(dispatch_);
    if (!window->layouts.emplace_back(groups, subject.sites().sites.size()).isPossible())
      fail("kernel '{}' has {} threadgroups, which are too many to check", subject.kernel().name, groups);

    const Bindings bindings(subject.kernel(), launch.bindings);
    ir::Launch watched = launch;
    watched.bindings = bindings.all();
    Scene scene(*window, dispatch_);
    Watchers watchers(scene, runner);
    try {
      spread(groups, 1, [&](Range part) { watchers.watch(watched, part); });
    } catch (const std::exception&) {
      publish(watchers.reports());
      throw;
    }

    const Reports reports = watchers.reports();
    publish(reports);
    std::string errors;
    for (const Report& report : reports.all())
      if (report.isError) errors += report.text();
    if (!errors.empty()) throw engine::Failure(engine::Failure::Kind::Reported, errors);
  }

private:
  std::shared_ptr<Window> window_;
  uint32_t dispatch_;
};

} // namespace

std::shared_ptr<engine::Supervisor> Inspector::supervise(Subject subject) {
  if (!window_ || window_->subjects.size() == maxDispatches) window_ = std::make_shared<Window>();
  subject.ordered = std::exchange(ordered_, {});
  window_->subjects.push_back(std::move(subject));
  return std::make_shared<Inspection>(window_, window_->subjects.size() - 1);
}

} // namespace metalloid::check
