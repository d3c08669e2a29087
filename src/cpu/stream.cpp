#include "cpu/stream.hpp"

#include "cpu/float_mode.hpp"
#include "cpu/matmul/multiply.hpp"
#include "engine/trap.hpp"
#include "support/fault_guard.hpp"
#include "support/spread.hpp"
#include "support/stack.hpp"
#include "support/subnormals.hpp"
#include "support/thread.hpp"

#include <cstring>

namespace metalloid::cpu {
namespace {

// Starting the other cores takes about as long as moving this much.
constexpr uint64_t bytesInAPart = 256 * kibibyte;

// For our own code and the checker's, and for a signal's handler.
constexpr size_t workingStack = 128 * kibibyte;

std::byte* pointer(uint64_t address) { return reinterpret_cast<std::byte*>(address); }

void* threadScratch(size_t size) {
  struct alignas(64) Line {
    std::byte bytes[64];
  };
  auto& lines = ofThisThread<std::vector<Line>>();
  if (lines.size() * sizeof(Line) < size) lines = std::vector<Line>(divideUp(size, sizeof(Line)));
  return lines.data();
}

[[noreturn]] void report(const Fault& fault, std::string_view who, std::string_view hint = "") {
  if (!fault.isAccess)
    throw engine::Failure(engine::Failure::Kind::Other, fmt::format("{} reached undefined behaviour", who));
  throw engine::Failure(engine::Failure::Kind::PageFault,
                        fmt::format("{} touched memory that it may not, at {:#x}{}", who, fault.address, hint));
}

std::string unboundArguments(const passes::PreparedKernel& kernel, const ir::Launch& launch) {
  std::string hint;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const ir::Argument& argument = kernel.arguments[i];
    if (!kernel.uses[i].read && !kernel.uses[i].written) continue;
    switch (ir::tableOf(argument.kind)) {
    case ir::ArgumentTable::Buffers:
      if (launch.bindings[i].address == 0)
        hint += fmt::format("; no buffer is bound to '{}' at index {}", argument.name, argument.index);
      break;
    case ir::ArgumentTable::Textures:
    case ir::ArgumentTable::Samplers:
    case ir::ArgumentTable::ThreadgroupMemory: break;
    }
  }
  return hint;
}

// The end of the buffer that `address` lies past, if a kernel may read so far. A batch's uses include the buffers that
// kernels reach through their addresses.
std::optional<uint64_t> endOfBufferBefore(uint64_t address, const ir::Launch& launch, const engine::Batch& batch) {
  uint64_t nearest = 0;
  const auto consider = [&](uint64_t begin, uint64_t length) {
    if (begin != 0 && begin <= address) nearest = std::max(nearest, begin + length);
  };
  for (const ir::Binding& binding : launch.bindings) consider(binding.address, binding.length);
  for (const engine::Use& use : batch.uses) consider(use.memory->address() + use.range.begin, use.range.size());
  if (nearest == 0 || nearest > address || address - nearest >= engine::farthestRead) return std::nullopt;
  return nearest;
}

class Work : public engine::Work {
public:
  explicit Work(const engine::Batch& batch) : batch_(batch) {}

  engine::Interval finish() override {
    catchFaults();
    const double start = engine::secondsNow();
    runWithStack(2 * workingStack, [this] {
      for (const engine::Command& command : batch_.commands)
        std::visit([this](const auto& each) { this->run(each); }, command);
    });
    return {start, engine::secondsNow()};
  }

private:
  void run(const engine::Dispatch& dispatch) const {
    if (dispatch.code) return launch(dispatch);
    ir::Extent groups;
    run(engine::Copy{reinterpret_cast<uint64_t>(groups.data()), dispatch.indirectAddress, sizeof groups});
    if (const auto resolved = engine::resolve(batch_, dispatch, groups)) launch(*resolved);
  }

  void launch(const engine::Dispatch& dispatch) const {
    const Program& program = static_cast<const Code*>(dispatch.code)->program;
    const passes::PreparedKernel& kernel = dispatch.pipeline->prepared();
    const ir::Launch launch = batch_.launchOf(dispatch);
    const ir::Extent groups = launch.groups();
    uint64_t count = 0;
    if (__builtin_mul_overflow(uint64_t(groups[0]) * groups[1], groups[2], &count))
      fail("the grid of kernel '{}' has more than 2^64 threadgroups", kernel.name);
    const ReadTolerance tolerance = [&](uint64_t address) { return endOfBufferBefore(address, launch, batch_); };
    const auto runGroups = [&](ir::Launch given, Range part) {
      auto trapCause = ir::TrapCause::None;
      given.trapAddress = reinterpret_cast<uint64_t>(&trapCause);
      void* scratch = threadScratch(program.scratchSize());
      const auto runPart = [&] {
        const DefaultFloatMode mode(flushesSubnormals());
        if (const auto fault = guarded([&] { program.run(given, part.begin, part.size(), scratch); }, &tolerance)) {
          engine::failIfTrapped(kernel.name, trapCause);
          report(*fault, fmt::format("kernel '{}'", kernel.name), unboundArguments(kernel, launch));
        }
      };
      runWithStack(program.stackSize() + workingStack, std::cref(runPart));
    };
    if (dispatch.supervisor) return dispatch.supervisor->run(launch, count, runGroups);
    spread(count, 1, [&](Range part) { runGroups(launch, part); });
  }

  template <class Move> static void blit(const char* call, uint64_t count, uint64_t bytesInEach, Move move) {
    spread(count, divideUp(bytesInAPart, bytesInEach), [&](Range part) {
      if (const auto fault = guarded([&] { move(part.begin, part.size()); })) report(*fault, call);
    });
  }

  static void run(const engine::Copy& copy) {
    if (copy.rows > 1)
      return blit("a copy of texels", copy.rows, copy.size,
                  [&](uint64_t first, uint64_t rows) { copy.only({first, first + rows}).run(); });
    blit("copyFromBuffer", copy.size, 1,
         [&](uint64_t at, uint64_t size) { RowCopy{copy.to + at, copy.from + at, size}.run(); });
  }

  static void run(const engine::Fill& fill) {
    blit("fillBuffer", fill.size, 1,
         [&](uint64_t at, uint64_t size) { std::memset(pointer(fill.to + at), fill.value, size); });
  }

  static void run(const engine::Timestamp& timestamp) { timestamp.store(engine::secondsNow()); }

  static void run(const engine::Multiply& product) {
    multiply(*product, [](const Fault& fault) { report(fault, "a matrix product"); });
  }

  const engine::Batch& batch_;
};

class Stream : public engine::Stream {
public:
  std::unique_ptr<engine::Work> start(const engine::Batch& batch, bool /*timed*/) override {
    return std::make_unique<Work>(batch);
  }
};

} // namespace

std::unique_ptr<engine::Stream> newStream() { return std::make_unique<Stream>(); }

} // namespace metalloid::cpu
