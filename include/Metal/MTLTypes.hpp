#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Allocation;
class ArgumentEncoder;
class BinaryArchive;
class BinaryArchiveDescriptor;
class BlitCommandEncoder;
class Buffer;
class BufferBinding;
class CommandBuffer;
class CommandQueue;
class CommandQueueDescriptor;
class CompileOptions;
class ComputeCommandEncoder;
class ComputePipelineDescriptor;
class ComputePipelineReflection;
class ComputePipelineState;
class CounterSampleBuffer;
class Device;
class DynamicLibrary;
class Event;
class Fence;
class Function;
class FunctionDescriptor;
class FunctionHandle;
class Heap;
class HeapDescriptor;
class IndirectCommandBuffer;
class IndirectCommandBufferDescriptor;
class Library;
class LogState;
class LogStateDescriptor;
class ResidencySet;
class ResidencySetDescriptor;
class Resource;
class SamplerDescriptor;
class SamplerState;
class SharedEvent;
class SharedEventHandle;
class Tensor;
class TensorDescriptor;
class TensorExtents;
class Texture;
class TextureDescriptor;
class VisibleFunctionTable;
class VisibleFunctionTableDescriptor;

using GPUAddress = std::uint64_t;
using Timestamp = std::uint64_t;

struct Origin {
  Origin() = default;
  constexpr Origin(NS::UInteger atX, NS::UInteger atY, NS::UInteger atZ) : x(atX), y(atY), z(atZ) {}
  static constexpr Origin Make(NS::UInteger atX, NS::UInteger atY, NS::UInteger atZ) { return {atX, atY, atZ}; }

  NS::UInteger x;
  NS::UInteger y;
  NS::UInteger z;
};

struct Size {
  Size() = default;
  constexpr Size(NS::UInteger x, NS::UInteger y, NS::UInteger z) : width(x), height(y), depth(z) {}
  static constexpr Size Make(NS::UInteger x, NS::UInteger y, NS::UInteger z) { return {x, y, z}; }

  NS::UInteger width;
  NS::UInteger height;
  NS::UInteger depth;
};

struct Region {
  Region() = default;
  constexpr Region(NS::UInteger x, NS::UInteger width) : Region(x, 0, width, 1) {}
  constexpr Region(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height)
      : Region(x, y, 0, width, height, 1) {}
  constexpr Region(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width, NS::UInteger height,
                   NS::UInteger depth)
      : origin(x, y, z), size(width, height, depth) {}
  static constexpr Region Make1D(NS::UInteger x, NS::UInteger width) { return {x, 0, 0, width, 1, 1}; }
  static constexpr Region Make2D(NS::UInteger x, NS::UInteger y, NS::UInteger width, NS::UInteger height) {
    return {x, y, 0, width, height, 1};
  }
  static constexpr Region Make3D(NS::UInteger x, NS::UInteger y, NS::UInteger z, NS::UInteger width,
                                 NS::UInteger height, NS::UInteger depth) {
    return {x, y, z, width, height, depth};
  }

  Origin origin;
  Size size;
};

struct ResourceID {
  std::uint64_t _impl; // NOLINT(readability-identifier-naming): Apple's name
};

struct SizeAndAlign {
  NS::UInteger size;
  NS::UInteger align;
};

} // namespace MTL
