#include "metal/commands/command_buffer.hpp"

#include "metal/commands/command_queue.hpp"
#include "metal/commands/diagnostics.hpp"
#include "metal/commands/log_state.hpp"
#include "metal/commands/validation.hpp"
#include "metal/resources/residency_set.hpp"
#include "support/error.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

MTL::CommandBufferError codeFor(const std::exception& problem) {
  if (dynamic_cast<const std::bad_alloc*>(&problem)) return MTL::CommandBufferErrorOutOfMemory;
  const auto* failure = dynamic_cast<const engine::Failure*>(&problem);
  if (!failure)
    return dynamic_cast<const Error*>(&problem) ? MTL::CommandBufferErrorInvalidResource
                                                : MTL::CommandBufferErrorInternal;
  switch (failure->kind()) {
  case engine::Failure::Kind::PageFault: return MTL::CommandBufferErrorPageFault;
  case engine::Failure::Kind::Timeout: return MTL::CommandBufferErrorTimeout;
  case engine::Failure::Kind::OutOfMemory: return MTL::CommandBufferErrorOutOfMemory;
  case engine::Failure::Kind::DeviceLost: return MTL::CommandBufferErrorDeviceRemoved;
  case engine::Failure::Kind::Reported: return MTL::CommandBufferErrorNotPermitted;
  default: return MTL::CommandBufferErrorInternal;
  }
}

// One use for each range, which writes if any of its uses does.
void mergeUses(std::vector<engine::Use>& uses) {
  std::ranges::sort(uses, std::greater());
  const auto isSameRange = [](const auto& left, const auto& right) {
    return left.memory == right.memory && left.range == right.range;
  };
  uses.erase(std::unique(uses.begin(), uses.end(), isSameRange), uses.end());
}

void addEventStep(MTL::CommandBuffer* commands, const char* call, Step::Kind kind, const MTL::Event* event,
                  uint64_t value) {
  with(commands, [&](CommandBuffer& self) {
    self.encode(call, [&] {
      if (self.openEncoder) fail("an encoder has not ended");
      required(event, "event");
      self.steps.push_back({.kind = kind, .event = retained(event), .value = value});
      if (kind == Step::Kind::Wait) self.hazards = {};
    });
  });
}

double timeOf(const MTL::CommandBuffer* commands, engine::Interval CommandBuffer::* which,
              double engine::Interval::* end) {
  return with(commands, [&](CommandBuffer& self) {
    if (which == &CommandBuffer::deviceTime) stateOf(self.device).timesWereRead = true;
    return self.status >= MTL::CommandBufferStatusCompleted ? self.*which.*end : 0;
  });
}

} // namespace

void Step::use(const State<MTL::Allocation>& allocation, Range bytes, bool writes, bool isChecked) {
  if (const auto* referent = allocation.referent)
    use(*referent, {0, referent->length()}, std::exchange(writes, false), isChecked);
  if (writes && !isChecked) allocation.checked.markWritten(bytes);
  if (writes && isChecked) checkedOutputs.push_back(&allocation);
  const uint64_t first = allocation.range.begin;
  (allocation.isPrivate() ? privateUses : batch.uses)
      .push_back({&allocation.memory, {first + bytes.begin, first + bytes.end}, writes});
}

Scheduler& CommandBuffer::scheduler() const { return stateOf(queue).scheduler(); }

CommandBuffer::State(MTL::CommandQueue* maker)
    : DeviceChild(maker->device()), queue(retained(maker)), logState(stateOf(maker).logState) {}

void CommandBuffer::setError(const char* call, const std::exception& problem) {
  if (error) return;
  const char* cause = causeOf(problem);
  std::string message = call ? fmt::format("{}: {}", call, cause) : cause;
  if (call) {
    if (const auto name = openEncoder ? openEncoder->label() : nullptr)
      message += fmt::format(" (in encoder '{}')", textOf(name.get()));
    if (!debugGroups.empty()) message += fmt::format(" (in debug group '{}')", fmt::join(debugGroups, "/"));
  }
  error = makeError(MTL::CommandBufferErrorDomain, codeFor(problem), message);
  const auto* failure = dynamic_cast<const engine::Failure*>(&problem);
  wasCutShortByExit = failure && failure->kind() == engine::Failure::Kind::Exiting;
  wasReported = failure && failure->kind() == engine::Failure::Kind::Reported;
  if (const auto* checked = dynamic_cast<const check::Failure*>(&problem)) {
    violations = checked->violations;
    // Later kernels are not to blame for reading what this error has kept from being written.
    for (const Step& each : steps)
      for (const auto* output : each.checkedOutputs) output->checked.markWritten({0, output->length()});
  }
  if (!call || !openEncoder || encoderInfos.empty()) return;
  stateOf(encoderInfos.back()).errorState = MTL::CommandEncoderErrorStateFaulted;
  stateOf(encoderInfos.back()).setLabel(openEncoder->label().get());
}

void CommandBuffer::refuse(const char* call, const std::exception& problem) {
  // It is too late to fail work that may be done already.
  if (isCommitted())
    explain(call, causeOf(problem));
  else
    setError(call, problem);
}

Step& CommandBuffer::step() {
  if (building_) return *building_;
  if (steps.empty() || steps.back().kind != Step::Kind::Run || steps.back().build) steps.emplace_back();
  return steps.back();
}

void CommandBuffer::defer(const char* call, Step::Turn turn, std::function<void()> build) {
  steps.push_back({.build = std::move(build), .call = call, .turn = turn});
}

void CommandBuffer::build(Step& deferred) {
  if (!deferred.build) return;
  // After a failure nothing more is built, so this need not be undone.
  building_ = &deferred;
  try {
    deferred.build();
  } catch (const engine::Failure&) {
    throw;
  } catch (const Error& problem) {
    fail("{}: {}", deferred.call, problem.what());
  }
  building_ = nullptr;
  seal({&deferred, 1});
}

void CommandBuffer::hold(DeviceChild& object, const char* what) {
  if (object.device != device) fail("the {} belongs to another device", what);
  held.push_back(retained(handleOf<NS::Object>(object)));
  if (!retainsReferences && openEncoder && check::validatesCalls()) unretained.push_back(held.back().get());
}

State<MTL::Buffer>& CommandBuffer::temporaryBuffer(uint64_t length) {
  const Ref<MTL::Buffer> buffer = makeBuffer(device, nullptr, length, MTL::ResourceStorageModeShared);
  temporaries.emplace_back(buffer);
  return stateOf(buffer);
}

// Programs may rely on nothing running before the commit, unless they chose an Apple GPU.
bool CommandBuffer::mayStartEarly() const {
  const State<MTL::Device>& owner = stateOf(device);
  const auto isOutOfReach = [](const engine::Use& use) { return !use.writes && use.memory->isConstant(); };
  return owner.appleGpu && owner.engine.facts().kind == engine::DeviceKind::Cuda && !owner.timesWereRead &&
         !takesTimestamps && !error && encoderInfos.empty() && steps.size() == 1 && !steps[0].followsPointers &&
         !steps[0].batch.isIndirect && std::ranges::all_of(steps[0].batch.uses, isOutOfReach);
}

bool CommandBuffer::startEarlyIfDue() {
  // Each part costs a launch, and must be there before the device is done with those before it.
  constexpr size_t shortestPart = 16, longestPart = 80;
  if (waitsForCommit_ || status != MTL::CommandBufferStatusEnqueued ||
      batch().commands.size() < std::clamp(commandsStartedEarly_ / 2, shortestPart, longestPart))
    return false;
  Step& rest = steps.back();
  mergeUses(rest.batch.uses);
  mergeUses(rest.privateUses);
  waitsForCommit_ = !mayStartEarly() || !scheduler().startEarly(*this, rest);
  if (!waitsForCommit_) commandsStartedEarly_ += rest.earlyParts.back().batch.commands.size();
  return !waitsForCommit_;
}

uint64_t CommandBuffer::logAddress() {
  if (!logState) logState = retained(defaultLogState());
  const size_t size = stateOf(logState).bufferSize;
  if (!log) {
    log = makeBuffer(device, nullptr, size, MTL::ResourceStorageModeShared);
    void* header = log->contents();
    if (!header) throw std::bad_alloc();
    new (header) ir::LogHeader{.capacity = uint32_t(size - sizeof(ir::LogHeader))};
    completedHandlers.insert(completedHandlers.begin(), [this](MTL::CommandBuffer*) {
      stateOf(logState).deliver(ir::formatLog({static_cast<const std::byte*>(log->contents()), log->length()}));
    });
  }
  use(stateOf(log), {0, size}, true);
  return stateOf(log).address;
}

void CommandBuffer::seal(std::span<Step> some) {
  if (std::ranges::any_of(some, &Step::followsPointers))
    for (const auto& sets : {residencySets, stateOf(queue).residencySetsNow()})
      for (const auto& set : sets)
        for (const auto& allocation : stateOf(set).committedAllocations()) {
          auto& state = stateOf(allocation);
          hold(state, "allocation in a residency set");
          for (Step& step : some)
            if (!state.isPrivate() && step.followsPointers)
              step.batch.uses.push_back({&state.memory, state.range, true});
        }
  for (Step& step : some) mergeUses(step.batch.uses);
}

void CommandBuffer::commit() {
  hostTime.start = engine::secondsNow();
  encode("commit", [this] {
    if (openEncoder) fail("an encoder has not ended");
    check::report(releasedResources(*this));
    seal(steps);
  });
  if (!isCommitted()) scheduler().commit(*this);
}

void CommandBuffer::report(const std::vector<check::Misuse>& misuses) try {
  check::report(misuses);
} catch (const check::Failure& failure) {
  setError(nullptr, failure);
}

// After a signal, the program may know that the work is done before the command buffer has completed.
void CommandBuffer::validateReferences() {
  if (!unretained.empty() && !error && std::ranges::count(steps, Step::Kind::Signal, &Step::kind) == 0)
    report(releasedResources(*this));
}

void CommandBuffer::printError() {
  if (wasCutShortByExit || wasReported) return;
  const auto name = label();
  complain(fmt::format("{} failed: {}",
                       name ? fmt::format("command buffer '{}'", textOf(name.get())) : "a command buffer",
                       textOf(error->localizedDescription())));
}

void CommandBuffer::dropResources() {
  steps = std::vector<Step>();
  held = std::vector<Ref<NS::Object>>();
  temporaries.clear();
  unretained.clear();
  residencySets.clear();
  completedHandlers.clear();
  log = nullptr;
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;
using Commands = metalloid::runtime::CommandBuffer;

NS::String* const MTL::CommandBufferErrorDomain = immortal(makeString("MTLCommandBufferErrorDomain"));

METALLOID_DEVICE_CHILD(MTL::CommandBuffer)
METALLOID_GETTER(MTL::CommandBuffer, MTL::CommandQueue*, commandQueue, self.queue.get())
METALLOID_GETTER(MTL::CommandBuffer, bool, retainedReferences, self.retainsReferences)
METALLOID_GETTER(MTL::CommandBuffer, MTL::CommandBufferErrorOption, errorOptions, self.errorOptions)
METALLOID_GETTER(MTL::CommandBuffer, MTL::CommandBufferStatus, status, self.status)
METALLOID_GETTER(MTL::CommandBuffer, NS::Error*, error,
                 self.status == CommandBufferStatusError ? self.error.get() : nullptr)

NS::Error* Metalloid::encodingError(const MTL::CommandBuffer* commandBuffer) {
  return with(commandBuffer, [](Commands& self) { return self.isCommitted() ? nullptr : self.error.get(); });
}

double MTL::CommandBuffer::GPUStartTime() const {
  return timeOf(this, &Commands::deviceTime, &engine::Interval::start);
}
double MTL::CommandBuffer::GPUEndTime() const { return timeOf(this, &Commands::deviceTime, &engine::Interval::end); }
double MTL::CommandBuffer::kernelStartTime() const {
  return timeOf(this, &Commands::hostTime, &engine::Interval::start);
}
double MTL::CommandBuffer::kernelEndTime() const { return timeOf(this, &Commands::hostTime, &engine::Interval::end); }

void MTL::CommandBuffer::encodeWait(const Event* event, uint64_t value) {
  addEventStep(this, "encodeWait", Step::Kind::Wait, event, value);
}

void MTL::CommandBuffer::encodeSignalEvent(const Event* event, uint64_t value) {
  addEventStep(this, "encodeSignalEvent", Step::Kind::Signal, event, value);
}

void MTL::CommandBuffer::useResidencySet(const ResidencySet* set) {
  with(this, [&](Commands& self) {
    self.encode("useResidencySet", [&] {
      required(set, "set");
      self.residencySets.push_back(retained(set));
    });
  });
}

void MTL::CommandBuffer::useResidencySets(const ResidencySet* const sets[], NS::UInteger count) {
  for (const ResidencySet* set : listed(sets, count)) useResidencySet(set);
}

void MTL::CommandBuffer::pushDebugGroup(const NS::String* name) {
  with(this, [&](Commands& self) { self.debugGroups.emplace_back(textOf(name)); });
}

void MTL::CommandBuffer::popDebugGroup() {
  with(this, [](Commands& self) {
    if (!self.debugGroups.empty()) self.debugGroups.pop_back();
  });
}

void MTL::CommandBuffer::addScheduledHandler(const HandlerFunction& handler) {
  with(this,
       [&](Commands& self) { self.encode("addScheduledHandler", [&] { self.scheduledHandlers.push_back(handler); }); });
}

void MTL::CommandBuffer::addCompletedHandler(const HandlerFunction& handler) {
  with(this,
       [&](Commands& self) { self.encode("addCompletedHandler", [&] { self.completedHandlers.push_back(handler); }); });
}

void MTL::CommandBuffer::enqueue() {
  with(this, [](Commands& self) { self.scheduler().enqueue(self); });
}

// A handler may release the program's last reference while these three run.

void MTL::CommandBuffer::commit() {
  const auto keepAlive = retained(this);
  with(this, [](Commands& self) { self.commit(); });
}

void MTL::CommandBuffer::waitUntilScheduled() {
  const auto keepAlive = retained(this);
  with(this, [](Commands& self) { self.scheduler().waitUntilScheduled(self); });
}

void MTL::CommandBuffer::waitUntilCompleted() {
  const auto keepAlive = retained(this);
  with(this, [](Commands& self) { self.scheduler().waitUntilCompleted(self); });
}
