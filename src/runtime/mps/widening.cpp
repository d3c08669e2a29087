#include "mps/widening.hpp"

#include "metal/code/built_in.hpp"
#include "metal/commands/dispatcher.hpp"

namespace metalloid::runtime {
namespace {

constexpr std::string_view source = R"(
  kernel void widen(const device Element* from, device float* to, constant ulong2& strides,
                    uint3 at [[thread_position_in_grid]], uint3 size [[threads_per_grid]]) {
    to[(ulong(at.z) * size.y + at.y) * size.x + at.x] = from[at.z * strides.y + at.y * strides.x + at.x];
  })";

} // namespace

engine::Operand widenToFloat(CommandBuffer& commands, const StridedArray& array, const Window& window) {
  const uint64_t size = MPS::SizeofMPSDataType(array.dataType), elements = window.rows * window.columns;
  // An input with no stride serves the whole batch.
  const uint64_t matrices = array.matrixBytes == 0 ? 1 : window.matrices;
  const auto floats =
      makeBuffer(commands.device, nullptr, matrices * elements * sizeof(float), MTL::ResourceStorageModePrivate);
  const std::array<uint64_t, 2> strides{array.rowBytes / size, array.matrixBytes / size};

  Dispatcher dispatcher(commands, /*isConcurrent=*/false);
  dispatcher.setPipeline(
      builtInPipeline(commands.device, fmt::format("using Element = {};{}", array.typeName(), source), "widen"));
  dispatcher.setBuffer(array.buffer.get(), array.bytesOf(window).begin, 0);
  dispatcher.setBuffer(floats.get(), 0, 1);
  dispatcher.setBytes(strides.data(), sizeof strides, 2);
  const MTL::Size group = window.columns == 1 ? MTL::Size(1, 256, 1) : MTL::Size(simdWidth, 8, 1);
  dispatcher.dispatch({{window.columns, window.rows, matrices}, group});
  return {stateOf(floats).address, window.columns, 1, matrices == 1 ? 0 : elements};
}

} // namespace metalloid::runtime
