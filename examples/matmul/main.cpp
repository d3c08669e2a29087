// One matrix product with Metal Performance Shaders, whose result a completion handler prints.
#include <MetalPerformanceShaders/MetalPerformanceShaders.hpp>

#include <cstdio>

namespace {

NS::SharedPtr<MPS::Matrix> makeMatrix(MTL::Device* device, const float* values, size_t rows, size_t columns) {
  const size_t rowBytes = columns * sizeof(float);
  const auto buffer = NS::TransferPtr(device->newBuffer(values, rows * rowBytes, MTL::ResourceStorageModeShared));
  const auto* descriptor = MPS::MatrixDescriptor::matrixDescriptor(rows, columns, rowBytes, MPS::DataTypeFloat32);
  return NS::TransferPtr(MPS::Matrix::alloc()->init(buffer.get(), descriptor));
}

void print(const MPS::Matrix* matrix) {
  const auto* value = static_cast<const float*>(matrix->data()->contents());
  for (size_t row = 0; row < matrix->rows(); ++row)
    for (size_t column = 1; column <= matrix->columns(); ++column)
      std::printf("%f%c", *value++, column < matrix->columns() ? ' ' : '\n');
}

} // namespace

int main() {
  const auto pool = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
  const auto device = NS::TransferPtr(MTL::CreateSystemDefaultDevice());
  if (!MPS::SupportsMTLDevice(device.get())) return 1;

  constexpr size_t rows = 2, columns = 2, inner = 4;
  const float oneToEight[] = {1, 2, 3, 4, 5, 6, 7, 8}, zeros[rows * columns] = {};
  const auto left = makeMatrix(device.get(), oneToEight, rows, inner);
  const auto right = makeMatrix(device.get(), oneToEight, inner, columns);
  const auto result = makeMatrix(device.get(), zeros, rows, columns);
  const auto product = NS::TransferPtr(MPS::MatrixMultiplication::alloc()->init(
      device.get(), /*transposeLeft=*/false, /*transposeRight=*/false, rows, columns, inner, /*alpha=*/1, /*beta=*/0));

  const auto queue = NS::TransferPtr(device->newCommandQueue());
  MTL::CommandBuffer* commands = queue->commandBuffer();
  product->encodeToCommandBuffer(commands, left.get(), right.get(), result.get());
  commands->addCompletedHandler([&](MTL::CommandBuffer* done) {
    if (done->error())
      std::fprintf(stderr, "%s\n", done->error()->localizedDescription()->utf8String());
    else
      print(result.get());
  });
  commands->commit();
  commands->waitUntilCompleted();
  return commands->error() ? 1 : 0;
}
