// The smallest complete program: one thread adds two numbers.
#define NS_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION
#include <Metal/Metal.hpp>

#include <cstdio>

namespace {

int fail(const NS::Error* error) {
  std::fprintf(stderr, "%s\n", error->localizedDescription()->utf8String());
  return 1;
}

} // namespace

int main() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  const auto device = NS::TransferPtr(MTL::CreateSystemDefaultDevice());
  if (!device) return 1;

  NS::Error* error = nullptr;
  const auto library = NS::TransferPtr(device->newDefaultLibrary());
  const auto function = NS::TransferPtr(library->newFunction(NS::String::string("add", NS::UTF8StringEncoding)));
  const auto pipeline = NS::TransferPtr(device->newComputePipelineState(function.get(), &error));
  if (!pipeline) return fail(error);

  const float terms[] = {11, 22};
  const auto sum = NS::TransferPtr(device->newBuffer(sizeof(float), MTL::ResourceStorageModeShared));

  const auto queue = NS::TransferPtr(device->newCommandQueue());
  MTL::CommandBuffer* commands = queue->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline.get());
  encoder->setBytes(terms, sizeof terms, 0);
  encoder->setBuffer(sum.get(), 0, 1);
  encoder->dispatchThreads(MTL::Size(1, 1, 1), MTL::Size(1, 1, 1));
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  if (commands->error()) return fail(commands->error());

  std::printf("result = %f\n", *static_cast<float*>(sum->contents()));
}
