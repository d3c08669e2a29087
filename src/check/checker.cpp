#include "check/checker.hpp"

#include "check/addresses.hpp"
#include "check/report/describe.hpp"
#include "check/report/report_log.hpp"
#include "check/supervisor.hpp"
#include "engine/device.hpp"
#include "support/error.hpp"

namespace metalloid::check {

void report(const std::vector<Misuse>& misuses) {
  if (misuses.empty()) return;
  Reports reports;
  for (const Misuse& misuse : misuses) reports.add(describe(misuse, mode()));
  conclude(reports);
}

Allocation::~Allocation() {
  if (isAddressable_) removeAddressable(addresses_);
}

void Allocation::startUninitialized() {
  if (mode() != Mode::Off) initialized_ = std::make_shared<InitializedBytes>(addresses_);
}

void Allocation::markWritten(Range bytes) const {
  if (initialized_) initialized_->mark({addresses_.begin + bytes.begin, addresses_.begin + bytes.end});
}

void Allocation::markAddressable() {
  if (!isAddressable_.exchange(true)) addAddressable(addresses_);
  markWritten({0, addresses_.size()});
}

Pipeline::Pipeline(engine::Device& device, const ir::Library& library, const ir::KernelInfo& info,
                   std::vector<ir::ConstantValue> constants)
    : device_(device), library_(library), info_(info), constants_(std::move(constants)) {}

Pipeline::~Pipeline() = default;

CheckedPipeline& Pipeline::instrumented() {
  if (device_.facts().kind != engine::DeviceKind::Cpu)
    fail("the checker runs on the device 'cpu', and this is '{}'", device_.facts().identifier);
  const std::lock_guard lock(mutex_);
  if (!instrumented_) instrumented_ = std::make_unique<CheckedPipeline>(device_, library_, info_, constants_);
  return *instrumented_;
}

void Pipeline::precompile(const ir::Extent& groupSize) { instrumented().pipeline.precompile(groupSize); }

void Encoder::supervise(engine::Dispatch& dispatch, const engine::Batch& batch, Pipeline& pipeline, Mode mode,
                        const BufferAt& bufferAt, std::vector<Misuse> misuses, Resident resident) {
  CheckedPipeline& twin = pipeline.instrumented();
  Dispatch checked{.checked = &twin, .mode = mode, .misuses = std::move(misuses), .resident = std::move(resident)};
  const std::span bindings = batch.launchOf(dispatch).bindings;
  for (size_t index = 0; index < bindings.size(); ++index) {
    const ir::Binding& binding = bindings[index];
    Buffer& whole = checked.buffers.emplace_back();
    if (binding.address == 0) continue;
    const Allocation* buffer = bufferAt(checked.kernel().arguments[index]);
    whole = buffer ? Buffer{buffer->addresses_, buffer->initialized_}
                   : Buffer{{binding.address, binding.address + binding.length}};
  }
  if (const uint64_t grid = dispatch.indirectAddress) checked.indirectGrid = {grid, grid + sizeof(ir::Extent)};
  checked.ordered = std::exchange(ordered_, {});

  if (!isConcurrent_ || !epoch_ || epoch_->dispatches.size() == maxDispatches) epoch_ = std::make_shared<Epoch>();
  epoch_->dispatches.push_back(std::move(checked));
  dispatch.pipeline = &twin.pipeline;
  dispatch.supervisor = makeSupervisor(epoch_, epoch_->dispatches.size() - 1);
}

void Encoder::passBarrier() {
  epoch_ = nullptr;
  ordered_.clear();
}

void Encoder::passBarrier(const Allocation& buffer) {
  if (epoch_) ordered_.push_back(buffer.addresses_);
}

} // namespace metalloid::check
