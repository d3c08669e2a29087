#pragma once

#include "../Foundation/Foundation.hpp"

namespace MTL {

class Allocation;
class ArgumentEncoder;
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
class Device;
class Event;
class Fence;
class Function;
class Heap;
class HeapDescriptor;
class Library;
class LogState;
class LogStateDescriptor;
class ResidencySet;
class ResidencySetDescriptor;
class Resource;
class SharedEvent;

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

struct SizeAndAlign {
  NS::UInteger size;
  NS::UInteger align;
};

} // namespace MTL
