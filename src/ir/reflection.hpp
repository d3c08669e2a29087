// What a library says about its kernels, beside their code.
#pragma once

#include "ir/intrinsics.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace metalloid::ir {

// A value of MTL::DataType.
using DataType = uint32_t;

// Stored libraries hold these numbers. Code tells kinds apart only in switches with no default, so that the compiler
// finds every place that a new kind concerns.
enum class ArgumentKind : uint8_t {
  DeviceBuffer = 0,
  ConstantBuffer = 1,
  Threadgroup = 2,
  Texture = 3, // it points to a TextureRecord
  Sampler = 4, // it points to the word of a SamplerSettings
  Texels = 5,  // No library has one. `prepare` adds it for each texture, with the same index, after all others.
};

// The host binds each table with calls of its own, and each has its own indices.
enum class ArgumentTable : uint8_t { Buffers, ThreadgroupMemory, Textures, Samplers };

constexpr ArgumentTable tableOf(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::DeviceBuffer:
  case ArgumentKind::ConstantBuffer: return ArgumentTable::Buffers;
  case ArgumentKind::Threadgroup: return ArgumentTable::ThreadgroupMemory;
  case ArgumentKind::Texture:
  case ArgumentKind::Texels: return ArgumentTable::Textures;
  case ArgumentKind::Sampler: return ArgumentTable::Samplers;
  }
  __builtin_unreachable();
}

constexpr AddressSpace addressSpaceOf(ArgumentKind kind) {
  switch (kind) {
  case ArgumentKind::DeviceBuffer:
  case ArgumentKind::Texels: return DeviceSpace;
  case ArgumentKind::ConstantBuffer:
  case ArgumentKind::Texture:
  case ArgumentKind::Sampler: return ConstantSpace;
  case ArgumentKind::Threadgroup: return ThreadgroupSpace;
  }
  __builtin_unreachable();
}

constexpr uint32_t lastArgumentIndex = 30; // of a buffer, or of threadgroup memory

constexpr uint32_t lastIndexOf(ArgumentTable table) {
  switch (table) {
  case ArgumentTable::Buffers:
  case ArgumentTable::ThreadgroupMemory: return lastArgumentIndex;
  case ArgumentTable::Textures: return 127;
  case ArgumentTable::Samplers: return 15;
  }
  __builtin_unreachable();
}

constexpr uint32_t noId = UINT32_MAX;
constexpr uint32_t dynamicExtent = UINT32_MAX;

struct Member {
  std::string name;
  uint32_t offset = 0;
  uint32_t id = noId; // n in [[id(n)]]
  uint32_t type = 0;
};

enum class TextureAccess : uint32_t { Sample = 0, Read = 1, Write = 2, ReadWrite = 3 };

struct TextureTraits {
  TextureShape shape = TextureShape::Plane;
  TextureAccess access = TextureAccess::Sample;
  bool isDepth = false;
};

// An entry in a table of types, which refer to one another by their places in it.
struct Type {
  DataType dataType = 0;
  uint32_t size = 0;
  uint32_t alignment = 1;
  // Of a structure. A tensor has one for each dimension, with its extent as the offset, and the type of its index.
  std::vector<Member> members;
  uint32_t element = 0;    // of an array, a pointer, a tensor or a texture
  uint32_t length = 0;     // of an array
  bool isReadOnly = false; // what a pointer points to, or a tensor's elements
  TextureTraits texture;
};

// A kernel parameter that the host binds.
struct Argument {
  std::string name;
  ArgumentKind kind = ArgumentKind::DeviceBuffer;
  uint32_t index = 0; // n in [[buffer(n)]] and its kin. An array of resources is an argument for each element
  bool isReference = false;
  bool isReadOnly = false; // declared const or constant, or a texture that cannot be written

  // These describe what the parameter points or refers to.
  std::string typeName;
  DataType dataType = 0;
  uint32_t dataSize = 0;
  uint32_t alignment = 1;
  // If it is a structure, an array, a pointer, a tensor or a texture: it first, then all that it leads to.
  std::vector<Type> types;
};

struct FunctionConstant {
  std::string name;
  uint32_t index = 0;
  DataType type = 0;

  bool operator==(const FunctionConstant&) const = default;
};

struct KernelInfo {
  std::string name; // the host's name for it
  std::vector<Argument> arguments;
  uint32_t maxThreadsPerThreadgroup = 0;                   // 0 unless the source sets a limit
  std::array<uint32_t, 3> requiredThreadsPerThreadgroup{}; // zeros unless the source sets a size
  std::vector<FunctionConstant> constants;                 // those that the kernel reaches
  uint32_t unit = 0;                                       // which of its library's units holds it
};

// The host's value for a function constant, which it names either by `name` or, if that is empty, by `index`.
struct ConstantValue {
  std::string name;
  uint32_t index = 0;
  DataType type = 0;
  std::string bytes;
};

} // namespace metalloid::ir
