#include "cuda/gpu.hpp"

#include "cuda/driver.hpp"

#include <array>
namespace metalloid::cuda {
namespace {

enum Attribute {
  Multiprocessors = 16,
  PciBus = 33,
  PciDevice = 34,
  MemoryKilohertz = 36,
  BusBits = 37,
  PciDomain = 50,
  Major = 75,
  Minor = 76,
  VirtualMemory = 102
};

} // namespace

Gpu::Gpu(int ordinal) {
  driver().cuDeviceGet(&handle, ordinal);
  const auto attribute = [this](Attribute which) -> uint64_t {
    int value = 0;
    return driver().cuDeviceGetAttribute.attempt(&value, which, handle) == success ? value : 0;
  };
  architecture = 10 * attribute(Major) + attribute(Minor);
  multiprocessors = attribute(Multiprocessors);
  hasVirtualMemory = attribute(VirtualMemory) != 0;
  if (hasVirtualMemory) loadVirtualMemoryCalls();
  target = fmt::format("sm_{} driver {}", architecture, driver().version);

  std::array<char, 256> name{};
  driver().cuDeviceGetName(name.data(), name.size() - 1, handle);
  size_t memorySize = 0;
  driver().cuDeviceTotalMem(&memorySize, handle);
  const uint64_t slot = attribute(PciDomain) << 16 | attribute(PciBus) << 8 | attribute(PciDevice);
  // The memory moves data on both edges of its clock.
  const double bandwidth = 2e3 * double(attribute(MemoryKilohertz)) * double(attribute(BusBits)) / 8;
  facts = {.kind = engine::DeviceKind::Cuda,
           .identifier = fmt::format("cuda:{}", ordinal),
           .name = name.data(),
           .registryId = uint64_t(1) << 56 | slot,
           .memorySize = memorySize,
           .peakBandwidth = bandwidth,
           .variantFacts = {.inlineBytes = true, .strideZeros = true}};
}

} // namespace metalloid::cuda
