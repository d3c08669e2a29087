#include "metal/code/library.hpp"
#include "metal/code/reflection.hpp"
#include "metal/resources/buffer.hpp"
#include "support/error.hpp"

#include <Metalloid/DataTypes.hpp>

#include <bit>

namespace metalloid::runtime {

template <> struct State<MTL::ArgumentDescriptor> : Copyable<MTL::ArgumentDescriptor> {
  MTL::DataType dataType = MTL::DataTypeNone;
  NS::UInteger index = 0, arrayLength = 0, constantBlockAlignment = 0;
  MTL::BindingAccess access = MTL::BindingAccessReadOnly;
  MTL::TextureType textureType = MTL::TextureType2D;
};

template <> struct State<MTL::ArgumentEncoder> : DeviceChild {
  struct Place {
    TypeView type;
    uint64_t offset = 0;
  };

  State(MTL::Device* maker, TypeView encoded) : DeviceChild(maker), type(std::move(encoded)) {
    if (!type.isAggregate()) fail("the argument buffer is not a structure or an array");
    if (type->members.empty() && type->length == 0) fail("the library describes no members of the argument buffer");
  }

  // The scalar, vector, matrix or pointer that has this id.
  Place find(uint64_t id) const {
    Place place{type};
    for (uint64_t rest = id; place.type.isAggregate();) {
      if (rest >= place.type.idCount()) fail("the argument buffer has nothing with the id {}", id);
      if (place.type.is(MTL::DataTypeArray)) {
        const TypeView element = place.type.element();
        place = {element, place.offset + rest / element.idCount() * element->size};
        rest %= element.idCount();
        continue;
      }
      const auto members = place.type.members();
      const auto member =
          std::ranges::find_if(members, [&](const auto& each) { return rest - each.id < each.idCount; });
      if (member == members.end()) fail("the argument buffer has nothing with the id {}", id);
      place = {member->type, place.offset + member->offset};
      rest -= member->id;
    }
    return place;
  }

  Place findPointer(uint64_t id) const {
    Place place = find(id);
    if (!place.type.is(MTL::DataTypePointer)) fail("what has the id {} is not a pointer", id);
    return place;
  }

  void setTarget(const MTL::Buffer* buffer, uint64_t offset, uint64_t element) {
    target_ = nullptr;
    if (!buffer) return;
    if (stateOf(buffer).isPrivate()) fail("the argument buffer is private");
    const uint64_t length = buffer->length();
    if (offset > length || element >= (length - offset) / std::max(type->size, 1U))
      fail("element {} of {} bytes, from offset {}, passes the end of the argument buffer, which has {}", element,
           type->size, offset, length);
    target_ = retained(buffer);
    offset_ = offset + element * type->size;
  }

  std::byte* bytesOf(const Place& place) const {
    if (!target_) fail("no argument buffer has been set");
    auto* contents = static_cast<std::byte*>(target_->contents());
    if (!contents) throw std::bad_alloc();
    return contents + offset_ + place.offset;
  }

  void setBuffer(const MTL::Buffer* buffer, uint64_t offset, uint64_t id) const {
    if (buffer && buffer->device() != device) fail("the buffer belongs to another device");
    if (buffer && offset > buffer->length())
      fail("the offset {} is past the end of the buffer, which has {} bytes", offset, buffer->length());
    const MTL::GPUAddress address = buffer ? buffer->gpuAddress() + offset : 0;
    std::memcpy(bytesOf(findPointer(id)), &address, sizeof address);
  }

  void setResourceId(const auto* object, MTL::DataType kind, const char* what, uint64_t id) const {
    const Place place = find(id);
    if (!place.type.is(kind)) fail("what has the id {} is not a {}", id, what);
    if (object && object->device() != device) fail("the {} belongs to another device", what);
    const MTL::ResourceID value = object->gpuResourceID();
    std::memcpy(bytesOf(place), &value, sizeof value);
  }

  const TypeView type;

private:
  Ref<MTL::Buffer> target_;
  uint64_t offset_ = 0;
};

namespace {

ir::Type plainType(MTL::DataType type) {
  if (isAddress(type)) return {ir::DataType(type), sizeof(MTL::GPUAddress), sizeof(MTL::GPUAddress)};
  const auto numeric = Metalloid::NumericType::of(type);
  if (!numeric)
    fail("the data type {} is not a scalar, a vector, a matrix, a pointer or a resource", NS::UInteger(type));
  return {ir::DataType(type), uint32_t(numeric->size()), uint32_t(numeric->alignment())};
}

// A structure with these members, in the order of their indices.
TypeView structureOf(const NS::Array* arguments) {
  std::vector<const State<MTL::ArgumentDescriptor>*> descriptors;
  for (const auto& object : required(arguments, "array").objects)
    if (!descriptors.emplace_back(stateIf<MTL::ArgumentDescriptor>(object.get())))
      fail("the array holds something other than an ArgumentDescriptor");
  std::ranges::sort(descriptors, {}, &State<MTL::ArgumentDescriptor>::index);

  constexpr uint64_t largest = INT32_MAX;
  // What the pointers point to is unknown, and stands second.
  std::vector<ir::Type> table{{.dataType = MTL::DataTypeStruct}, {}};
  uint64_t size = 0, nextId = 0;
  for (const auto* descriptor : descriptors) {
    ir::Type& plain = table.emplace_back(plainType(descriptor->dataType));
    plain.element = 1;
    const uint64_t count = std::max<uint64_t>(descriptor->arrayLength, 1), bytes = count * plain.size;
    const uint64_t alignment = std::max<uint64_t>(descriptor->constantBlockAlignment, plain.alignment);
    if (descriptor->index < nextId) fail("two arguments have the index {}", descriptor->index);
    if (!std::has_single_bit(alignment)) fail("the alignment {} is not a power of two", alignment);
    const uint64_t offset = roundUp(size, alignment);
    if (std::max({descriptor->index, count, alignment, offset + bytes}) > largest)
      fail("the argument at index {} passes the limit of {} bytes or ids", descriptor->index, largest);
    if (descriptor->arrayLength > 0)
      table.push_back(
          {MTL::DataTypeArray, uint32_t(bytes), uint32_t(alignment), {}, uint32_t(table.size() - 1), uint32_t(count)});
    table[0].members.push_back({"", uint32_t(offset), uint32_t(descriptor->index), uint32_t(table.size() - 1)});
    table[0].alignment = std::max<uint64_t>(table[0].alignment, alignment);
    size = offset + bytes;
    nextId = descriptor->index + count;
  }
  if (descriptors.empty()) fail("the array is empty");
  table[0].size = roundUp(size, table[0].alignment);
  return TypeView(std::move(table));
}

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::ArgumentDescriptor)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, MTL::DataType, dataType, setDataType)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, NS::UInteger, index, setIndex)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, NS::UInteger, arrayLength, setArrayLength)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, MTL::TextureType, textureType, setTextureType)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, MTL::BindingAccess, access, setAccess)
METALLOID_PROPERTY(MTL::ArgumentDescriptor, NS::UInteger, constantBlockAlignment, setConstantBlockAlignment)

MTL::ArgumentDescriptor* MTL::ArgumentDescriptor::argumentDescriptor() { return alloc()->autorelease(); }

MTL::ArgumentEncoder* MTL::Device::newArgumentEncoder(const NS::Array* arguments) {
  return with(this, [&](auto&) { return owned(make<ArgumentEncoder>(this, structureOf(arguments))); });
}

MTL::ArgumentEncoder* MTL::Device::newArgumentEncoder(const BufferBinding* binding) {
  return with(this, [&](auto&) {
    return owned(make<ArgumentEncoder>(this, TypeView::of(required<Binding>(binding, "binding").argument).element()));
  });
}

MTL::ArgumentEncoder* MTL::Function::newArgumentEncoder(NS::UInteger bufferIndex) {
  return newArgumentEncoder(bufferIndex, nullptr);
}

MTL::ArgumentEncoder* MTL::Function::newArgumentEncoder(NS::UInteger bufferIndex,
                                                        const AutoreleasedArgument* reflection) {
  // metal-cpp declares this result const.
  auto* described = const_cast<AutoreleasedArgument*>(reflection);
  if (described) *described = nullptr;
  return with(this, [&](auto& self) {
    if (!self.kernel) fail("'{}' is a visible function, which has no buffers", self.declaredName);
    // Function constants may choose between arguments with one index, so it takes a pipeline's view of them.
    const engine::Kernel kernel(self.code(), *self.kernel, self.constants);
    const Ref<ComputePipelineReflection> all = reflect(kernel.prepared());
    for (const auto& object : stateOf(all->arguments()).objects)
      if (const auto& binding = stateOf(asBinding(object.get()));
          ir::tableOf(binding.argument.kind) == ir::ArgumentTable::Buffers && binding.argument.index == bufferIndex) {
        auto encoder = make<ArgumentEncoder>(self.device, TypeView::of(binding.argument).element());
        if (described) *described = static_cast<Argument*>(autoreleased(object));
        return owned(std::move(encoder));
      }
    fail("kernel '{}' has no buffer at index {}", self.declaredName, bufferIndex);
  });
}

MTL::ArgumentEncoder* MTL::ArgumentEncoder::newArgumentEncoder(NS::UInteger index) {
  return with(this, [&](auto& self) {
    return owned(make<ArgumentEncoder>(self.device, self.findPointer(index).type.element()));
  });
}

METALLOID_DEVICE_CHILD(MTL::ArgumentEncoder)
METALLOID_GETTER(MTL::ArgumentEncoder, NS::UInteger, encodedLength, self.type->size)
METALLOID_GETTER(MTL::ArgumentEncoder, NS::UInteger, alignment, self.type->alignment)

void MTL::ArgumentEncoder::setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger offset) {
  setArgumentBuffer(argumentBuffer, offset, 0);
}

void MTL::ArgumentEncoder::setArgumentBuffer(const Buffer* argumentBuffer, NS::UInteger startOffset,
                                             NS::UInteger arrayElement) {
  with(this, [&](auto& self) { self.setTarget(argumentBuffer, startOffset, arrayElement); });
}

void MTL::ArgumentEncoder::setBuffer(const Buffer* buffer, NS::UInteger offset, NS::UInteger index) {
  with(this, [&](auto& self) { self.setBuffer(buffer, offset, index); });
}

void MTL::ArgumentEncoder::setBuffers(const Buffer* const buffers[], const NS::UInteger offsets[], NS::Range indices) {
  with(this, [&](auto& self) {
    if (indices.length > 0 && (!buffers || !offsets)) fail("the buffers or the offsets are null");
    for (NS::UInteger i = 0; i < indices.length; ++i) self.setBuffer(buffers[i], offsets[i], indices.location + i);
  });
}

void MTL::ArgumentEncoder::setTexture(const Texture* texture, NS::UInteger index) {
  with(this, [&](auto& self) { self.setResourceId(texture, DataTypeTexture, "texture", index); });
}

void MTL::ArgumentEncoder::setTextures(const Texture* const textures[], NS::Range indices) {
  for (const Texture* texture : listed(textures, indices.length)) setTexture(texture, indices.location++);
}

void MTL::ArgumentEncoder::setSamplerState(const SamplerState* sampler, NS::UInteger index) {
  with(this, [&](auto& self) { self.setResourceId(sampler, DataTypeSampler, "sampler", index); });
}

void MTL::ArgumentEncoder::setSamplerStates(const SamplerState* const samplers[], NS::Range indices) {
  for (const SamplerState* sampler : listed(samplers, indices.length)) setSamplerState(sampler, indices.location++);
}

void MTL::ArgumentEncoder::setVisibleFunctionTable(const VisibleFunctionTable* table, NS::UInteger index) {
  with(this, [&](auto& self) { self.setResourceId(table, DataTypeVisibleFunctionTable, "function table", index); });
}

void MTL::ArgumentEncoder::setVisibleFunctionTables(const VisibleFunctionTable* const tables[], NS::Range indices) {
  for (const VisibleFunctionTable* table : listed(tables, indices.length))
    setVisibleFunctionTable(table, indices.location++);
}

void* MTL::ArgumentEncoder::constantData(NS::UInteger index) {
  return with(this, [&](auto& self) { return self.bytesOf(self.find(index)); });
}
