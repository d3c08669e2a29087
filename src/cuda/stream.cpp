#include "cuda/stream.hpp"

#include "cuda/copy_rows.hpp"
#include "cuda/independence.hpp"
#include "cuda/matmul/multiplier.hpp"
#include "cuda/memory.hpp"
#include "cuda/replay.hpp"
#include "cuda/trap_flag.hpp"
#include "engine/trap.hpp"
#include "support/stack.hpp"

#include <thread>

namespace metalloid::cuda {
namespace {

// The driver and cuBLAS load code as it is first launched.
constexpr size_t stackForLaunches = 256 * kibibyte;

// The GPU starts on a long batch while the host goes through the rest.
constexpr size_t firstPart = 32, longestPart = 256, fewestInALongBatch = 3 * firstPart;

// Up to here the driver puts the bytes in the command itself, and does not wait for the stream.
constexpr uint64_t largestUpload = 32 * kibibyte;

coherence::Mirror& mirrorOf(const engine::Use& use) { return static_cast<Memory*>(use.memory)->mirror(); }

const engine::Copy* soleCopyOf(const engine::Batch& batch) {
  const auto* copy = batch.commands.size() == 1 ? std::get_if<engine::Copy>(batch.commands.data()) : nullptr;
  return copy && copy->rows == 1 ? copy : nullptr;
}

// Whether the batch is nothing but a copy over all of that memory.
bool isReplacedBy(const engine::Batch& batch, const engine::Use& use) {
  const auto* copy = soleCopyOf(batch);
  return copy && use.writes && copy->to == use.memory->address() && copy->from != copy->to &&
         copy->size == mirrorOf(use).size();
}

// The program's own bytes, if the batch is nothing but a small copy from them to another buffer.
const std::byte* uploadedBy(const engine::Batch& batch, const engine::Use& use) {
  const auto* copy = soleCopyOf(batch);
  if (!copy || use.writes || copy->size > largestUpload) return nullptr;
  const uint64_t offset = copy->from - use.memory->address();
  const std::byte* view = offset < mirrorOf(use).size() ? mirrorOf(use).currentBorrowedView() : nullptr;
  return view ? view + offset : nullptr;
}

// Spins at first, and then naps for a small share of the time waited. The driver's own wait would keep a core busy,
// and could not be left when the program exits.
void waitFor(Handle event) {
  constexpr double spinSeconds = 0.005, napShare = 0.005, longestNap = 0.001;
  const double began = engine::secondsNow();
  for (;;) {
    const Result result = driver().cuEventQuery.attempt(event);
    if (result == success) return;
    if (result != notReady) throwFailureOfWork(driver().cuEventQuery.name, result);
    if (const double waited = engine::secondsNow() - began; waited > spinSeconds)
      std::this_thread::sleep_for(std::chrono::duration<double>(std::min(waited * napShare, longestNap)));
  }
}

// Device memory for the large variables of a grid's threads. A stream's grids take turns in it.
struct Frames {
  engine::Pool::Block block;
  uint64_t size = 0;
};

class Stream : public engine::Stream {
public:
  explicit Stream(Context& context) : context_(context), handle_(context.newStream(false)) {}
  Stream(Context& context, Handle borrowed) : context_(context), handle_(borrowed), isBorrowed_(true) {}

  ~Stream() override {
    const Context::Scope scope = context_.reenter();
    multiplier_.reset();
    replayer_.reset();
    for (const auto& events : spareEvents_)
      for (Handle event : events) driver().cuEventDestroy.attempt(event);
    if (!isBorrowed_) driver().cuStreamDestroy.attempt(handle_);
  }

  std::unique_ptr<engine::Work> start(const engine::Batch& batch, bool timed) override;

private:
  class Work;

  void record(Handle& event, bool timed) {
    constexpr unsigned disableTiming = 2;
    if (const std::lock_guard lock(mutex_); !spareEvents_[timed].empty()) {
      event = spareEvents_[timed].back();
      spareEvents_[timed].pop_back();
    }
    if (!event) driver().cuEventCreate(&event, timed ? 0 : disableTiming);
    driver().cuEventRecord(event, handle_);
  }

  void recycle(Handle event, bool timed) {
    const std::lock_guard lock(mutex_);
    if (event) spareEvents_[timed].push_back(event);
  }

  void launchWaiting() {
    if (waiting_.size() > 0) replayer_->launch(waiting_, handle_);
    waiting_.clear();
  }

  // For as many of the blocks as fit in a small share of the GPU, and at least for one.
  std::shared_ptr<const Frames> framesFor(const engine::Dispatch& dispatch, const ir::Extent& groups,
                                          uint64_t bytesOfABlock) {
    constexpr uint64_t share = 64;
    const uint64_t fitting = std::max<uint64_t>(1, context_.gpu().facts.memorySize / share / bytesOfABlock);
    const uint64_t size =
        bytesOfABlock * uint64_t(std::min(double(fitting), double(groups[0]) * groups[1] * groups[2]));
    std::shared_ptr<const Frames> frames = frames_.lock();
    try {
      if (!frames || frames->size < size)
        frames_ = frames = std::make_shared<Frames>(Frames{context_.pool().take(size), size});
    } catch (const engine::Failure& failure) {
      throw engine::Failure(failure.kind(),
                            fmt::format("the thread variables of kernel '{}' need {} bytes for each threadgroup: {}",
                                        dispatch.pipeline->prepared().name, bytesOfABlock, failure.what()));
    }
    return frames;
  }

  Context& context_;
  const Handle handle_;
  std::weak_ptr<const Frames> frames_; // of the work in flight
  std::optional<matmul::Multiplier> multiplier_;
  LaunchList waiting_;
  Independence independence_;
  std::optional<Replayer> replayer_{std::in_place};
  const bool isBorrowed_ = false;
  double idleSince_ = 0;
  std::mutex mutex_;
  std::array<std::vector<Handle>, 2> spareEvents_; // without and with timing
};

class Stream::Work : public engine::Work {
public:
  Work(Stream& stream, const engine::Batch& batch, bool timed) : stream_(stream), batch_(batch), timed_(timed) {}

  ~Work() override {
    if (!isFinished_) {
      const Context::Scope scope = stream_.context_.reenter();
      driver().cuStreamSynchronize.attempt(stream_.handle_);
    }
    while (acquired_ > 0) try {
        releaseNext();
      } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the first failure has been reported
      }
    stream_.recycle(begun_, timed_);
    stream_.recycle(ended_, timed_);
    for (const auto& [timestamp, event] : timestamps_) stream_.recycle(event, true);
  }

  void issue() {
    if (!batch_.uses.empty()) coherence::prepareToAcquire();
    for (const engine::Use& use : batch_.uses) {
      if (isReplacedBy(batch_, use))
        mirrorOf(use).acquireToReplace();
      else if (const std::byte* bytes = uploadedBy(batch_, use))
        upload_.assign(bytes, bytes + soleCopyOf(batch_)->size);
      else
        mirrorOf(use).acquire(use.range, use.writes);
      ++acquired_;
    }
    const Context::Scope scope = stream_.context_.reenter();
    for (const engine::Scratch& scratch : batch_.scratch)
      if (scratch.isReadInPlace && scratch.used > 0)
        driver().cuMemcpyHtoDAsync(scratch.block.address(), scratch.host(), scratch.used, stream_.handle_);
    issuedAt_ = engine::secondsNow();
    if (timed_) stream_.record(begun_, timed_);
    // A failure may have left some.
    stream_.waiting_.clear();
    size_t part = batch_.commands.size() >= fewestInALongBatch ? firstPart : longestPart;
    for (const engine::Command& command : batch_.commands) {
      const auto* dispatch = std::get_if<engine::Dispatch>(&command);
      const bool isFull = stream_.waiting_.size() >= part;
      if (isFull) part = longestPart;
      if (!dispatch || !dispatch->code || isFull) stream_.launchWaiting();
      std::visit([this](const auto& each) { issue(each); }, command);
    }
    stream_.launchWaiting();
    stream_.record(ended_, timed_);
  }

  bool isRunning() override {
    const Context::Scope scope = stream_.context_.reenter();
    return driver().cuEventQuery.attempt(ended_) == notReady;
  }

  engine::Interval finish() override {
    const Context::Scope scope = stream_.context_.reenter();
    waitFor(ended_);
    isFinished_ = true;
    // The GPU's clock gives the length. The start is the earliest that it can have been.
    engine::Interval interval{std::max(issuedAt_, stream_.idleSince_), engine::secondsNow()};
    const auto timeOf = [&](Handle event) {
      float milliseconds = 0;
      driver().cuEventElapsedTime(&milliseconds, begun_, event);
      return std::min(interval.end, interval.start + milliseconds / 1000.0);
    };
    if (timed_) interval.end = timeOf(ended_);
    for (const auto& [timestamp, event] : timestamps_) timestamp.store(timeOf(event));
    stream_.idleSince_ = interval.end;
    while (acquired_ > 0) releaseNext();
    for (const auto& [kernel, flag] : trapFlags_) engine::failIfTrapped(kernel->name, *flag);
    return interval;
  }

private:
  void releaseNext() {
    const engine::Use& use = batch_.uses[--acquired_];
    if (!isFinished_ && isReplacedBy(batch_, use)) mirrorOf(use).cancelReplacing();
    if (use.writes) mirrorOf(use).release(use.range);
  }

  void issue(const engine::Dispatch& dispatch) {
    if (dispatch.code) return launch(dispatch);
    ir::Extent groups;
    driver().cuMemcpyDtoHAsync(groups.data(), dispatch.indirectAddress, sizeof groups, stream_.handle_);
    if (const Result result = driver().cuStreamSynchronize.attempt(stream_.handle_); result != success)
      throwFailureOfWork(driver().cuStreamSynchronize.name, result);
    if (const auto resolved = engine::resolve(batch_, dispatch, groups)) launch(*resolved);
  }

  void launch(const engine::Dispatch& dispatch) {
    const Code& code = static_cast<const Code&>(*dispatch.code);
    ir::Launch launch = batch_.launchOf(dispatch);
    if (const passes::PreparedKernel& kernel = dispatch.pipeline->prepared(); kernel.traps)
      launch.trapAddress = reinterpret_cast<uint64_t>(trapFlags_.emplace_back(&kernel, newTrapFlag()).second.get());
    const uint64_t frameSize = code.needs.frameSize;
    Address frames = 0;
    uint64_t mostBlocks = UINT64_MAX;
    if (frameSize != 0) {
      const uint32_t threads =
          code.needs.folding.threadsPerBlock(launch.groupSize[0] * launch.groupSize[1] * launch.groupSize[2]);
      const Frames& room = *frames_.emplace_back(stream_.framesFor(dispatch, launch.groups(), threads * frameSize));
      frames = room.block.address();
      mostBlocks = room.size / (threads * frameSize);
    }
    LaunchList& waiting = stream_.waiting_;
    const bool isIndependent =
        stream_.independence_.admit(dispatch, launch, code.needs.canOverlap && waiting.canOverlap());
    const auto addGrid = [&](const GridLaunch& grid) {
      waiting.add(code.module, grid, frames, code.needs.canOverlap, isIndependent);
    };
    std::vector<uint64_t> textureObjects;
    for (const FilteredTexture texture : code.needs.filtered)
      if (texture)
        textureObjects.push_back(stream_.context_.textureObjects().find(
            *static_cast<const ir::TextureRecord*>(launch.bindings[texture.argument].bytes), texture.sampler));
    forEachGrid(dispatch.pipeline->kernel(), code.variant(), code.needs, launch, textureObjects, std::cref(addGrid),
                mostBlocks);
  }

  void issue(const engine::Copy& copy) const {
    if (!upload_.empty()) return driver().cuMemcpyHtoDAsync(copy.to, upload_.data(), copy.size, stream_.handle_);
    copyRows(copy, Copy2D::Device, Copy2D::Device, stream_.handle_);
  }

  void issue(const engine::Fill& fill) const {
    driver().cuMemsetD8Async(fill.to, fill.value, fill.size, stream_.handle_);
  }

  void issue(const engine::Timestamp& timestamp) {
    stream_.record(timestamps_.emplace_back(timestamp, nullptr).second, true);
  }

  void issue(const engine::Multiply& product) const {
    if (!stream_.multiplier_) stream_.multiplier_.emplace(stream_.context_, stream_.handle_);
    stream_.multiplier_->start(*product);
  }

  Stream& stream_;
  const engine::Batch& batch_;
  const bool timed_;
  std::vector<std::pair<const passes::PreparedKernel*, TrapFlag>> trapFlags_;
  std::vector<std::pair<engine::Timestamp, Handle>> timestamps_; // each with its event
  std::vector<std::byte> upload_;                                // a copy, since the driver must not meet a hidden page
  size_t acquired_ = 0;
  double issuedAt_ = 0;
  Handle begun_ = nullptr;
  Handle ended_ = nullptr;
  bool isFinished_ = false;
  std::vector<std::shared_ptr<const Frames>> frames_;
};

std::unique_ptr<engine::Work> Stream::start(const engine::Batch& batch, bool timed) {
  refuseAfterFork(); // The mirrors would act on the parent's pages.
  auto work = std::make_unique<Work>(*this, batch, timed);
  runWithStack(stackForLaunches, [&] { work->issue(); });
  return work;
}

} // namespace

Code::Code(const ir::Variant& variant, LaunchNeeds needs, Context& context, const std::string& image,
           const std::string& entry)
    : engine::Code(variant), needs(needs), module(context, image, entry.c_str()) {}

std::unique_ptr<engine::Stream> newStream(Context& context) { return std::make_unique<Stream>(context); }

std::unique_ptr<engine::Stream> borrowStream(Context& context, Handle handle) {
  const Context::Scope scope = context.enter();
  return std::make_unique<Stream>(context, handle);
}

} // namespace metalloid::cuda
