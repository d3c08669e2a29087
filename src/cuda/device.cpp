#include "cuda/device.hpp"

#include "cuda/memory.hpp"
#include "cuda/stream.hpp"
#include "cuda/transfers.hpp"
#include "engine/cache.hpp"
#include "support/run_compiler.hpp"
#include "support/stack.hpp"

namespace metalloid::cuda {
namespace {

// Before it, the lanes of a warp could not wait for one another.
constexpr unsigned oldestArchitecture = 70;

coherence::Abilities wantedAbilities() {
  const char* setting = std::getenv("METALLOID_COHERENCE");
  const std::string_view mode = setting ? setting : "";
  if (mode.empty() || mode == "on-demand") return {.seesWrites = true, .hidesPages = true, .seesTouches = true};
  if (mode == "write-tracking") return {.seesWrites = true, .seesTouches = true};
  if (mode == "on-contents") return {.seesWrites = true, .followsContents = true};
  if (mode != "eager")
    fail("METALLOID_COHERENCE is '{}', and must be on-demand, write-tracking, eager or on-contents", mode);
  return {};
}

class Device : public engine::Device {
public:
  Device(const Gpu& gpu, coherence::Abilities wanted)
      : wanted_(wanted), abilities_(coherence::permitted(wanted)), context_(gpu) {}

  const engine::Facts& facts() const override { return context_.gpu().facts; }

  engine::CoherenceReport coherence() const override {
    if (abilities_.followsContents) return {engine::Coherence::OnContents};
    if (abilities_.hidesPages)
      return {engine::Coherence::OnDemand,
              abilities_.seesWrites ? nullptr
                                    : "on Linux 6.7 or later, pages that the host only read are not sent back"};
    return {abilities_.seesTouches ? engine::Coherence::WriteTracking : engine::Coherence::Eager,
            wanted_.hidesPages ? "permit userfaultfd: give this user access to /dev/userfaultfd (in a container, pass "
                                 "the device in), or set the sysctl vm.unprivileged_userfaultfd=1"
                               : "unset METALLOID_COHERENCE"};
  }

  std::unique_ptr<engine::Memory> allocate(uint64_t size, const std::byte* bytes) override {
    engine::Pool::Block block = context_.pool().take(size);
    auto link = transfers_.linkTo(block.address(), size);
    if (bytes)
      link->send(std::array{Range{0, size}}, bytes);
    else
      transfers_.zero(block.address(), size);
    return std::make_unique<Memory>(std::move(block), std::move(link), size, abilities_, /*holdsZeros=*/!bytes);
  }

  std::unique_ptr<engine::Memory> wrap(std::span<std::byte> host) override {
    engine::Pool::Block block = context_.pool().take(host.size());
    auto link = transfers_.linkTo(block.address(), host.size());
    return std::make_unique<Memory>(std::move(block), std::move(link), host, abilities_);
  }

  engine::Scratch allocateScratch() override {
    return {context_.pool().take(engine::Scratch::capacity),
            std::make_unique_for_overwrite<std::byte[]>(engine::Scratch::capacity)};
  }

  std::unique_ptr<engine::Code> compile(const engine::Kernel& kernel, const ir::Variant& variant) override {
    std::unique_ptr<engine::Code> code;
    runWithStack(driversStack, [&] { code = compileHere(kernel, variant); });
    return code;
  }

  std::unique_ptr<engine::Stream> newStream() override { return cuda::newStream(context_); }
  std::unique_ptr<engine::Stream> borrowStream(void* handle) override { return cuda::borrowStream(context_, handle); }

private:
  // The driver loads libraries, so it stays on the caller's thread, which may hold the loader's lock.
  std::unique_ptr<engine::Code> compileHere(const engine::Kernel& kernel, const ir::Variant& variant) {
    const Gpu& gpu = context_.gpu();
    const std::string stored = engine::cached("cubin", kernel.key(variant, gpu.target), [&] {
      Ptx ptx;
      runCompiler(fmt::format("kernel '{}'", kernel.prepared().name),
                  [&] { ptx = generatePtx(kernel, variant, gpu.architecture); });
      const LaunchNeeds& needs = ptx;
      return std::string(reinterpret_cast<const char*>(&needs), sizeof needs) + assemble(context_, ptx.text);
    });
    LaunchNeeds needs;
    stored.copy(reinterpret_cast<char*>(&needs), sizeof needs);
    return std::make_unique<Code>(variant, needs, context_, stored.substr(sizeof needs),
                                  entryNameOf(kernel.prepared()));
  }

  const coherence::Abilities wanted_;
  const coherence::Abilities abilities_;
  Context context_;
  Transfers transfers_{context_};
};

void findDevices(Discovery& found, coherence::Abilities wanted) {
  loadDriver();
  int count = 0;
  driver().cuDeviceGetCount(&count);
  if (count == 0) fail("no NVIDIA card");
  for (int ordinal = 0; ordinal < count; ++ordinal) try {
      const Gpu gpu(ordinal);
      if (gpu.architecture < oldestArchitecture)
        fail("it has compute capability {}.{}, and {}.0 is needed", gpu.architecture / 10, gpu.architecture % 10,
             oldestArchitecture / 10);
      found.devices.push_back(new Device(gpu, wanted));
    } catch (const Error& error) {
      found.whyLeftOut.emplace(fmt::format("cuda:{}", ordinal), error.what());
    }
  if (!found.devices.empty()) return;
  const auto& [identifier, cause] = *found.whyLeftOut.begin();
  fail("no NVIDIA card with compute capability {}.0 or later can be used ({}: {})", oldestArchitecture / 10, identifier,
       cause);
}

Discovery search() {
  const coherence::Abilities wanted = wantedAbilities();
  Discovery found;
  try {
    runWithStack(driversStack, [&] { findDevices(found, wanted); });
  } catch (const Error& error) {
    found.whyNone = error.what();
  }
  return found;
}

} // namespace

const Discovery& discover() {
  static const Discovery found = search();
  return found;
}

} // namespace metalloid::cuda
