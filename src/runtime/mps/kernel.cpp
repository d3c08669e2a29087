#include "mps/kernel.hpp"

namespace metalloid::runtime {

void State<MPS::Kernel>::requireReadyFor(const CommandBuffer& commands) const {
  if (commands.openEncoder) fail("an encoder has not ended");
  if (!device) fail("the kernel has not been initialised");
  if (device != commands.device) fail("the kernel belongs to another device");
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

bool MPS::SupportsMTLDevice(const MTL::Device* device) { return device != nullptr; }

METALLOID_ALLOC(MPS::Kernel)
METALLOID_DEVICE_CHILD(MPS::Kernel)
METALLOID_PROPERTY(MPS::Kernel, MPS::KernelOptions, options, setOptions)

MPS::Kernel* MPS::Kernel::init(MTL::Device* device) {
  return initialised(this, [&](auto& self) {
    required(device, "device");
    self.device = device;
  });
}
