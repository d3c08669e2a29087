// The C++ side of python_call.py: prints the microseconds of a small dispatch, without and with a wait for each.
#include <Metal/Metal.hpp>
#include <QuartzCore/QuartzCore.hpp>

#include <algorithm>
#include <cstdio>

int main() {
  constexpr int calls = 2000, rounds = 7, threads = 256;
  const auto outer = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice()->autorelease();
  MTL::Function* function = device->newDefaultLibrary()->autorelease()->newFunction(MTLSTR("twice"))->autorelease();
  const MTL::ComputePipelineState* pipeline = device->newComputePipelineState(function, nullptr)->autorelease();
  if (!pipeline) return 1;
  MTL::CommandQueue* queue = device->newCommandQueue()->autorelease();
  const MTL::Buffer* x = device->newBuffer(threads * sizeof(float), MTL::ResourceStorageModePrivate)->autorelease();
  const MTL::Buffer* y = device->newBuffer(threads * sizeof(float), MTL::ResourceStorageModePrivate)->autorelease();
  for (const bool waits : {false, true}) {
    double least = 1e9;
    for (int round = 0; round < rounds; ++round) {
      const double start = CACurrentMediaTime();
      for (int call = 1; call <= calls; ++call) {
        const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
        MTL::CommandBuffer* commands = queue->commandBuffer();
        MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
        encoder->setComputePipelineState(pipeline);
        encoder->setBuffer(x, 0, 0);
        encoder->setBuffer(y, 0, 1);
        encoder->dispatchThreads({threads, 1, 1}, {threads, 1, 1});
        encoder->endEncoding();
        commands->commit();
        if (waits || call == calls) commands->waitUntilCompleted();
        if (commands->error()) return 1;
      }
      least = std::min(least, CACurrentMediaTime() - start);
    }
    std::printf("%f\n", 1e6 * least / calls);
  }
}
