#define NS_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION
#include <Foundation/NSAutoreleasePool.hpp>
#include <Metal/MTLBuffer.hpp>
#include <Metal/Metal.hpp>

int main() {
  MTL::Device* device = MTL::CreateSystemDefaultDevice();
  MTL::Function* function = device->newDefaultLibrary()->newFunction(MTLSTR("answer"));
  MTL::Buffer* out = device->newBuffer(sizeof(int), MTL::ResourceStorageModeShared);
  MTL::CommandBuffer* commands = device->newCommandQueue()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(device->newComputePipelineState(function, nullptr));
  encoder->setBuffer(out, 0, 0);
  encoder->dispatchThreads(MTL::Size(1, 1, 1), MTL::Size(1, 1, 1));
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  return *static_cast<int*>(out->contents()) == 42 ? 0 : 1;
}
