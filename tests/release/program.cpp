// Usage: program KERNELS.metallib
//
// The files that end in -0.1.0 come from the first release, commit 4eac1fc, and are never made again:
//
//   g++ -std=c++17 -Os -s -IRELEASE/include program.cpp -LRELEASE/lib -lmetalloid -o program-0.1.0
//   RELEASE/bin/metal kernels.metal -o kernels-0.1.0.metallib
//   ./program-0.1.0 kernels-0.1.0.metallib >output-0.1.0.txt
//   nm -D --defined-only -j RELEASE/lib/libmetalloid.so | sort >symbols-0.1.0.txt
#define NS_PRIVATE_IMPLEMENTATION
#define MTL_PRIVATE_IMPLEMENTATION
#include <Metal/Metal.hpp>
#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

namespace {

NS::String* string(const char* text) { return NS::String::string(text, NS::UTF8StringEncoding); }

void useFoundation() {
  const NS::Object* const elements[] = {string("one"), NS::Number::number(2)};
  const NS::Array* array = NS::Array::array(elements, 2);
  const NS::Dictionary* dictionary = NS::Dictionary::dictionary(array, string("key"));
  const NS::Array* found = dictionary->object<NS::Array>(string("key"));
  std::printf("collections: %s %d\n", found->object<NS::String>(0)->utf8String(),
              found->object<NS::Number>(1)->intValue());

  const auto kept = NS::RetainPtr(string("a string of some length"));
  std::printf("references: %lu\n", kept->retainCount());
}

void useSemaphore() {
  dispatch_semaphore_t one = dispatch_semaphore_create(1);
  dispatch_retain(one);
  dispatch_release(one);
  const bool first = dispatch_semaphore_wait(one, DISPATCH_TIME_NOW) == 0;
  const bool second = dispatch_semaphore_wait(one, dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC)) == 0;
  std::printf("semaphore: %d %d %ld\n", first, second, dispatch_semaphore_signal(one));
  dispatch_release(one);
}

NS::SharedPtr<MTL::Library> loadLibrary(MTL::Device* device, const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  const size_t size = bytes.size();
  dispatch_data_t data =
      dispatch_data_create(bytes.data(), size, dispatch_get_main_queue(), [&] { bytes.assign(size, 0); });
  dispatch_retain(data);
  dispatch_release(data);
  std::printf("data: whole %d, destructor called %d\n", dispatch_data_get_size(data) == size, bytes[0] == 0);
  NS::Error* error = nullptr;
  MTL::Library* library = device->newLibrary(data, &error);
  dispatch_release(data);
  return NS::TransferPtr(library);
}

void reportAnError(MTL::Device* device) {
  NS::Error* error = nullptr;
  const bool failed = !device->newLibrary(string("kernel void k() { missing(); }"), nullptr, &error);
  std::printf("error: %d %d %ld\n", failed, error->domain()->isEqualToString(MTL::LibraryErrorDomain), error->code());
}

// Doubles a matrix with a kernel, and squares it.
void compute(MTL::Device* device, MTL::Library* library) {
  NS::Error* error = nullptr;
  const auto function = NS::TransferPtr(library->newFunction(string("scale")));
  const auto pipeline = NS::TransferPtr(device->newComputePipelineState(function.get(), &error));
  const float values[] = {1, 2, 3, 4}, factor = 2;
  const auto in = NS::TransferPtr(device->newBuffer(values, sizeof values, MTL::ResourceStorageModeShared));
  const auto out = NS::TransferPtr(device->newBuffer(sizeof values, MTL::ResourceStorageModeShared));
  const auto queue = NS::TransferPtr(device->newCommandQueue());

  MTL::CommandBuffer* commands = queue->commandBuffer();
  commands->setLabel(string("square"));
  MTL::ComputeCommandEncoder* encoder = commands->computeCommandEncoder();
  encoder->setComputePipelineState(pipeline.get());
  encoder->setBuffer(in.get(), 0, 0);
  encoder->setBytes(&factor, sizeof factor, 1);
  encoder->dispatchThreads(MTL::Size(4, 1, 1), MTL::Size(4, 1, 1));
  encoder->endEncoding();

  const auto* shape = MPS::MatrixDescriptor::matrixDescriptor(2, 2, 2 * sizeof(float), MPS::DataTypeFloat32);
  const auto doubled = NS::TransferPtr(MPS::Matrix::alloc()->init(in.get(), shape));
  const auto square = NS::TransferPtr(MPS::Matrix::alloc()->init(out.get(), shape));
  const auto product = NS::TransferPtr(MPS::MatrixMultiplication::alloc()->init(device, 2, 2, 2));
  product->encodeToCommandBuffer(commands, doubled.get(), doubled.get(), square.get());

  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  commands->addCompletedHandler([done](MTL::CommandBuffer*) { dispatch_semaphore_signal(done); });
  commands->commit();
  dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
  dispatch_release(done);
  const auto* result = static_cast<const float*>(out->contents());
  std::printf("%s: %g %g %g %g\n", commands->label()->utf8String(), result[0], result[1], result[2], result[3]);
}

} // namespace

int main(int argc, char** argv) {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  const auto device = NS::TransferPtr(MTL::CreateSystemDefaultDevice());
  if (argc != 2 || !device) return 1;
  useFoundation();
  useSemaphore();
  reportAnError(device.get());
  compute(device.get(), loadLibrary(device.get(), argv[1]).get());
}
