#include "metal/device.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::CaptureDescriptor> : Copyable<MTL::CaptureDescriptor> {
  Ref<NS::Object> captureObject;
  MTL::CaptureDestination destination = MTL::CaptureDestinationDeveloperTools;
  Ref<NS::URL> outputURL;
};

template <> struct State<MTL::CaptureScope> : DeviceChild {
  State(const MTL::Device* maker, const MTL::CommandQueue* only)
      : DeviceChild(const_cast<MTL::Device*>(maker)), queue(retained(only)) {}

  Ref<MTL::CommandQueue> queue;
};

template <> struct State<MTL::CaptureManager> : Object {
  Ref<MTL::CaptureScope> defaultCaptureScope;
};

} // namespace metalloid::runtime

using namespace metalloid::runtime;

NS::String* const MTL::CaptureErrorDomain = immortal(makeString("MTLCaptureErrorDomain"));

METALLOID_ALLOC_AND_INIT(MTL::CaptureDescriptor)
METALLOID_PROPERTY(MTL::CaptureDescriptor, MTL::CaptureDestination, destination, setDestination)
METALLOID_OBJECT_PROPERTY(MTL::CaptureDescriptor, NS::URL, outputURL, setOutputURL, copied)
METALLOID_GETTER(MTL::CaptureDescriptor, NS::Object*, captureObject, self.captureObject.get())

void MTL::CaptureDescriptor::setCaptureObject(NS::Object* object) {
  with(this, [&](auto& self) { self.captureObject = retained(object); });
}

METALLOID_DEVICE_CHILD(MTL::CaptureScope)
METALLOID_GETTER(MTL::CaptureScope, MTL::CommandQueue*, commandQueue, self.queue.get())

// As on a Mac, these do nothing while no capture runs.
void MTL::CaptureScope::beginScope() {}
void MTL::CaptureScope::endScope() {}
void MTL::CommandQueue::insertDebugCaptureBoundary() {}
void MTL::CaptureManager::stopCapture() {}

MTL::CaptureManager* MTL::CaptureManager::sharedCaptureManager() {
  static CaptureManager* const shared = shielded([] { return immortal(make<CaptureManager>()); });
  return shared;
}

MTL::CaptureScope* MTL::CaptureManager::newCaptureScope(const Device* device) {
  return with(this, [&](auto&) { return owned(make<CaptureScope>(device, nullptr)); });
}

MTL::CaptureScope* MTL::CaptureManager::newCaptureScope(const CommandQueue* queue) {
  return with(this, [&](auto&) { return owned(make<CaptureScope>(queue->device(), queue)); });
}

METALLOID_OBJECT_PROPERTY(MTL::CaptureManager, MTL::CaptureScope, defaultCaptureScope, setDefaultCaptureScope, retained)

bool MTL::CaptureManager::supportsDestination(CaptureDestination /*destination*/) { return false; }
bool MTL::CaptureManager::isCapturing() const { return false; }

bool MTL::CaptureManager::startCapture(const CaptureDescriptor* /*descriptor*/, NS::Error** error) {
  return reporting(error, CaptureErrorDomain, CaptureErrorNotSupported, []() -> bool {
    metalloid::fail("GPU traces are Xcode's format, and Metalloid does not write them");
  });
}

void MTL::CaptureManager::startCapture(const Device* /*device*/) { startCapture(nullptr, nullptr); }
void MTL::CaptureManager::startCapture(const CommandQueue* /*queue*/) { startCapture(nullptr, nullptr); }
void MTL::CaptureManager::startCapture(const CaptureScope* /*scope*/) { startCapture(nullptr, nullptr); }
