// Compiles a kernel that holds only if each type has the size and alignment that this compiler gives it, and runs it.
#include "../support/expect.h"
#include "shared_types.h"

#include <Metal/Metal.hpp>

#include <string>

int main() {
  std::string source = "#include \"" __FILE__ "\"";
  source.replace(source.rfind("layout.cpp"), std::string::npos, "shared_types.h\"\n");
#define SAME_LAYOUT(Type)                                                                                              \
  source += "static_assert(sizeof(" #Type ") == " + std::to_string(sizeof(Type)) +                                     \
            " && alignof(" #Type ") == " + std::to_string(alignof(Type)) + ");\n";
  EACH_SHARED_TYPE(SAME_LAYOUT)
  source += "kernel void k(device Scene& s) { s.position = s.rotation * s.position + float4(s.offset).yzw; }";

  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  MTL::Device* device = MTL::CreateSystemDefaultDevice()->autorelease();
  NS::Error* error = nullptr;
  MTL::Library* library =
      device->newLibrary(NS::String::string(source.c_str(), NS::UTF8StringEncoding), nullptr, &error)->autorelease();
  if (!library) return puts(error->localizedDescription()->utf8String()), 1;
  MTL::Function* function = library->newFunction(MTLSTR("k"))->autorelease();

  const Scene scene = {1, {1, 2, 3}, {0, 10, 20, 30}, {{{0, 1, 0}, {0, 0, 2}, {3, 0, 0}}}};
  MTL::Buffer* buffer = device->newBuffer(&scene, sizeof scene, MTL::ResourceStorageModeShared)->autorelease();
  MTL::CommandBuffer* commands = device->newCommandQueue()->autorelease()->commandBuffer();
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(device->newComputePipelineState(function, &error)->autorelease());
  encoder->setBuffer(buffer, 0, 0);
  encoder->dispatchThreads({1, 1, 1}, {1, 1, 1});
  encoder->endEncoding();
  commands->commit();
  commands->waitUntilCompleted();
  EXPECT(simd_equal(static_cast<Scene*>(buffer->contents())->position, simd_make_float3(19, 21, 34)));
  return failures;
}
