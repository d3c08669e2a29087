#include "cuda/device.hpp"

#include "cuda/codegen/ptx.hpp"
#include "cuda/stream.hpp"
#include "cuda/transfers.hpp"
#include "engine/cache.hpp"

namespace metalloid::cuda {
namespace {

// Before it, the lanes of a warp could not wait for one another.
constexpr unsigned oldestArchitecture = 70;

enum Attribute {
  PciBus = 33,
  PciDevice = 34,
  MemoryKilohertz = 36,
  BusBits = 37,
  PciDomain = 50,
  Major = 75,
  Minor = 76
};

uint64_t attribute(int device, Attribute which) {
  int value = 0;
  return driver().cuDeviceGetAttribute.attempt(&value, which, device) == success ? value : 0;
}

unsigned architectureOf(int device) { return 10 * attribute(device, Major) + attribute(device, Minor); }

engine::Facts factsOf(int ordinal, int device) {
  std::array<char, 256> name{};
  driver().cuDeviceGetName(name.data(), name.size() - 1, device);
  size_t memorySize = 0;
  driver().cuDeviceTotalMem(&memorySize, device);
  const uint64_t slot =
      attribute(device, PciDomain) << 16 | attribute(device, PciBus) << 8 | attribute(device, PciDevice);
  // The memory moves data on both edges of its clock.
  const double bandwidth = 2e3 * double(attribute(device, MemoryKilohertz)) * double(attribute(device, BusBits)) / 8;
  return {.kind = engine::DeviceKind::Cuda,
          .identifier = fmt::format("cuda:{}", ordinal),
          .name = name.data(),
          .registryId = uint64_t(1) << 56 | slot,
          .memorySize = memorySize,
          .peakBandwidth = bandwidth,
          .canInlineBytes = true};
}

coherence::Abilities wantedAbilities() {
  const char* setting = std::getenv("METALLOID_COHERENCE");
  const std::string_view mode = setting ? setting : "";
  if (mode.empty() || mode == "on-demand") return {.seesWrites = true, .hidesPages = true};
  if (mode == "write-tracking") return {.seesWrites = true};
  if (mode != "eager") fail("METALLOID_COHERENCE is '{}', and must be on-demand, write-tracking or eager", mode);
  return {};
}

class Device : public engine::Device {
public:
  Device(int ordinal, int device, coherence::Abilities wanted)
      : facts_(factsOf(ordinal, device)), architecture_(architectureOf(device)), wanted_(wanted),
        abilities_(coherence::permitted(wanted)), context_(device) {}

  const engine::Facts& facts() const override { return facts_; }

  engine::CoherenceReport coherence() const override {
    if (abilities_.hidesPages)
      return {engine::Coherence::OnDemand,
              abilities_.seesWrites ? nullptr
                                    : "on Linux 6.7 or later, pages that the host only read are not sent back"};
    return {abilities_.seesWrites ? engine::Coherence::WriteTracking : engine::Coherence::Eager,
            wanted_.hidesPages ? "permit userfaultfd: give this user access to /dev/userfaultfd (in a container, pass "
                                 "the device in), or set the sysctl vm.unprivileged_userfaultfd=1"
                               : "unset METALLOID_COHERENCE"};
  }

  std::unique_ptr<engine::Memory> allocate(uint64_t size, const std::byte* bytes) override {
    engine::Pool::Block block = context_.take(size);
    auto link = transfers_.linkTo(block.address(), size);
    if (bytes)
      link->send(std::array{Range{0, size}}, bytes);
    else
      transfers_.zero(block.address(), size);
    return std::make_unique<Memory>(std::move(block), std::move(link), size, abilities_, /*holdsZeros=*/!bytes);
  }

  std::unique_ptr<engine::Memory> wrap(std::span<std::byte> host) override {
    engine::Pool::Block block = context_.take(host.size());
    auto link = transfers_.linkTo(block.address(), host.size());
    return std::make_unique<Memory>(std::move(block), std::move(link), host, abilities_);
  }

  engine::Scratch allocateScratch() override {
    return {context_.take(engine::Scratch::capacity),
            std::make_unique_for_overwrite<std::byte[]>(engine::Scratch::capacity)};
  }

  std::unique_ptr<engine::Code> compile(const engine::Kernel& kernel, const ir::Variant& variant) override {
    const std::string key = kernel.key(variant, fmt::format("sm_{} driver {}", architecture_, driver().version));
    const std::string stored = engine::cached("cubin", key, [&] {
      const Ptx ptx = generatePtx(kernel, variant, architecture_);
      return std::string(reinterpret_cast<const char*>(&ptx.folding), sizeof(Folding)) + assemble(context_, ptx.text);
    });
    Folding folding;
    stored.copy(reinterpret_cast<char*>(&folding), sizeof folding);
    return std::make_unique<Code>(variant, folding, context_, stored.substr(sizeof folding));
  }

  std::unique_ptr<engine::Stream> newStream() override { return cuda::newStream(context_); }
  std::unique_ptr<engine::Stream> borrowStream(void* handle) override { return cuda::borrowStream(context_, handle); }

private:
  const engine::Facts facts_;
  const unsigned architecture_;
  const coherence::Abilities wanted_;
  const coherence::Abilities abilities_;
  Context context_;
  Transfers transfers_{context_};
};

std::vector<engine::Device*> findDevices(coherence::Abilities wanted) {
  loadDriver();
  int count = 0;
  driver().cuDeviceGetCount(&count);
  if (count == 0) fail("no NVIDIA card");
  std::vector<engine::Device*> devices;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    driver().cuDeviceGet(&device, ordinal);
    if (architectureOf(device) >= oldestArchitecture) devices.push_back(new Device(ordinal, device, wanted));
  }
  if (devices.empty()) fail("no NVIDIA card with compute capability {}.0 or later", oldestArchitecture / 10);
  return devices;
}

Discovery search() {
  const coherence::Abilities wanted = wantedAbilities();
  try {
    return {.devices = findDevices(wanted)};
  } catch (const Error& error) {
    return {.whyNone = error.what()};
  }
}

} // namespace

const Discovery& discover() {
  static const Discovery found = search();
  return found;
}

} // namespace metalloid::cuda
