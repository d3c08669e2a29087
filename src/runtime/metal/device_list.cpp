// Finding devices, and what Metalloid.hpp tells of them.
#include "cpu/device.hpp"
#include "cuda/codegen/ptx.hpp"
#include "cuda/device.hpp"
#include "cuda/driver.hpp"
#include "metal/device.hpp"
#include "support/error.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

MTL::Device* cpuDevice() {
  static MTL::Device* const only = immortal(make<MTL::Device>(cpu::device(cuda::generatePtxIfAsked)));
  return only;
}

const std::vector<MTL::Device*>& gpuDevices() {
  static const auto all = [] {
    std::vector<MTL::Device*> devices;
    for (engine::Device* device : cuda::discover().devices) devices.push_back(immortal(make<MTL::Device>(*device)));
    return devices;
  }();
  return all;
}

std::string_view deviceSetting() {
  const char* setting = std::getenv("METALLOID_DEVICE");
  return setting ? setting : "";
}

MTL::Device* findDevice(std::string_view name) {
  if (name == "cpu" || (name.empty() && Metalloid::checkMode() != Metalloid::CheckMode::Off)) return cpuDevice();
  if (!name.empty() && name != "cuda" && !name.starts_with("cuda:"))
    fail("there is no device '{}': the names are cpu, cuda and cuda:N", name);
  const std::vector<MTL::Device*>& gpus = gpuDevices();
  if (gpus.empty() && name.empty()) return cpuDevice();
  if (gpus.empty()) fail("there is no device '{}': {}", name, cuda::discover().whyNone);
  cuda::refuseAfterFork();
  if (!name.starts_with("cuda:")) return gpus.front();
  for (MTL::Device* gpu : gpus)
    if (Metalloid::identifier(gpu) == name) return gpu;
  if (const auto cause = cuda::discover().whyLeftOut.find(std::string(name));
      cause != cuda::discover().whyLeftOut.end())
    fail("the device '{}' cannot be used: {}", name, cause->second);
  fail("there is no device '{}': the last GPU is {}", name, Metalloid::identifier(gpus.back()));
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

MTL::Device* MTL::CreateSystemDefaultDevice() {
  NS::Error* error = nullptr;
  Device* device = Metalloid::newDevice(nullptr, &error);
  if (error) complain(textOf(error->localizedDescription()));
  return device;
}

NS::Array* MTL::CopyAllDevices() {
  if (deviceSetting().empty() && Metalloid::checkMode() == Metalloid::CheckMode::Off)
    return Metalloid::copyAllDevices();
  const auto device = NS::TransferPtr(CreateSystemDefaultDevice());
  const NS::Object* object = device.get();
  return NS::Array::alloc()->init(&object, device ? 1 : 0);
}

NS::String* const MTL::DeviceWasAddedNotification = immortal(makeString("MTLDeviceWasAdded"));
NS::String* const MTL::DeviceRemovalRequestedNotification = immortal(makeString("MTLDeviceRemovalRequested"));
NS::String* const MTL::DeviceWasRemovedNotification = immortal(makeString("MTLDeviceWasRemoved"));

NS::Array* MTL::CopyAllDevicesWithObserver(NS::Object** observer,
                                           const DeviceNotificationHandlerFunction& /*handler*/) {
  if (observer) *observer = shielded([] { return owned(makeString("an observer of devices")); });
  return CopyAllDevices();
}

void MTL::RemoveDeviceObserver(const NS::Object* /*observer*/) {}

NS::Array* Metalloid::copyAllDevices() {
  return shielded([] {
    std::vector<Ref<NS::Object>> devices;
    if (!missingGPUReason())
      for (MTL::Device* gpu : gpuDevices()) devices.emplace_back(retained(gpu));
    devices.emplace_back(retained(cpuDevice()));
    return owned(make<NS::Array>(std::move(devices)));
  });
}

MTL::Device* Metalloid::newDevice(const char* identifier, NS::Error** error) {
  return reporting(error, NS::POSIXErrorDomain, ENODEV,
                   [&] { return findDevice(identifier && *identifier ? identifier : deviceSetting())->retain(); });
}

const char* Metalloid::version() { return METALLOID_VERSION; }
MTL::LanguageVersion Metalloid::newestLanguageVersion() { return runtime::newestLanguageVersion; }

const char* Metalloid::missingGPUReason() {
  static const Ref<NS::String> reason = [] {
    NS::Error* error = nullptr;
    reporting(&error, NS::POSIXErrorDomain, ENODEV, [] {
      if (gpuDevices().empty()) throw Error(cuda::discover().whyNone);
      return true;
    });
    return retained(error->localizedDescription());
  }();
  return reason->utf8String();
}

const char* Metalloid::identifier(const MTL::Device* device) {
  return with(device, [](auto& self) { return self.engine.facts().identifier.c_str(); });
}

Metalloid::DeviceKind Metalloid::kind(const MTL::Device* device) {
  return with(device, [](auto& self) { return static_cast<DeviceKind>(self.engine.facts().kind); });
}

double Metalloid::peakBandwidth(const MTL::Device* device) {
  return with(device, [](auto& self) { return self.engine.facts().peakBandwidth; });
}

Metalloid::Coherence Metalloid::coherence(const MTL::Device* device) {
  return with(device, [](auto& self) { return static_cast<Coherence>(self.engine.coherence().mode); });
}

const char* Metalloid::coherenceAdvice(const MTL::Device* device) {
  return with(device, [](auto& self) { return self.engine.coherence().advice; });
}

const char* Metalloid::name(Coherence coherence) {
  switch (coherence) {
  case Coherence::Unified: return "unified";
  case Coherence::OnDemand: return "on-demand";
  case Coherence::WriteTracking: return "write-tracking";
  case Coherence::Eager: return "eager";
  case Coherence::OnContents: return "on-contents";
  }
  return "unknown";
}
