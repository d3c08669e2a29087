#include "metal/resources/tensor.hpp"

#include "ir/type_names.hpp"

#include <fmt/ranges.h>

namespace metalloid::runtime {

template <> struct State<MTL::TensorDescriptor> : Copyable<MTL::TensorDescriptor> {
  Ref<MTL::TensorExtents> dimensions = make<MTL::TensorExtents>(Extents{1}), strides;
  MTL::TensorDataType dataType = MTL::TensorDataTypeFloat32;
  MTL::TensorUsage usage = MTL::TensorUsageCompute | MTL::TensorUsageRender;
  MTL::ResourceOptions options = MTL::ResourceStorageModeShared;
};

namespace {

// Of a tensor, or of its descriptor.
TensorLayout layoutOf(const auto& tensor) {
  const Extents& sizes = required(tensor.dimensions.get(), "list of dimensions").values;
  if (!tensor.strides) return {tensor.dataType, sizes};
  const Extents& strides = stateOf(tensor.strides).values;
  if (!strides.empty() && strides[0] != 1) fail("the first stride is {}, and must be 1", strides[0]);
  return {tensor.dataType, sizes, strides};
}

Ref<MTL::Tensor> makeTensor(const State<MTL::TensorDescriptor>& descriptor, Ref<MTL::Buffer> elements,
                            uint64_t offset) {
  const TensorLayout layout = layoutOf(descriptor);
  const uint64_t room = elements->length();
  if (offset * 8 % layout.bits != 0) fail("the offset {} is not a multiple of an element's size", offset);
  if (offset > room || layout.length() > room - offset)
    fail("{} bytes at offset {} pass the end of the buffer, which has {}", layout.length(), offset, room);
  TensorRecord record{elements->gpuAddress() + offset};
  std::ranges::copy(layout.sizes, record.sizes.begin());
  std::ranges::copy(layout.strides, record.strides.begin());

  auto memory = stateOf(elements).engine().allocate(sizeof record, reinterpret_cast<const std::byte*>(&record));
  auto tensor =
      resourceOver<MTL::Tensor>(elements->device(), std::move(memory), sizeof record, elements->resourceOptions());
  auto& state = stateOf(tensor);
  state.isAddressKnown = true;
  state.referent = &stateOf(elements);
  state.elements = std::move(elements);
  state.offset = offset;
  state.dataType = descriptor.dataType;
  state.usage = descriptor.usage;
  state.dimensions = descriptor.dimensions;
  state.strides = descriptor.strides;
  return tensor;
}

// Calls `copy` with each piece of a slice, and the offset of that piece in the program's bytes.
void pairWithBytes(const State<MTL::Tensor>& tensor, const MTL::TensorExtents* origin, const MTL::TensorExtents* slice,
                   const void* bytes, const MTL::TensorExtents* strides,
                   const std::function<void(std::span<std::byte> piece, uint64_t offset)>& copy) {
  if (tensor.isPrivate()) fail("the tensor is private, so the host has no view of it");
  if (!bytes) fail("the bytes are null");
  std::vector<Range> own = tensor.bytesOf(origin, slice);
  const TensorLayout given(tensor.dataType, stateOf(slice).values, required(strides, "list of strides").values);
  auto* contents = static_cast<std::byte*>(tensor.elements->contents());
  if (!contents) throw std::bad_alloc();
  forEachPiece(std::move(own), given.bytesOf(Extents(given.sizes.size()), given.sizes),
               [&](uint64_t first, uint64_t offset, uint64_t size) { copy({contents + first, size}, offset); });
}

} // namespace

std::vector<Range> State<MTL::Tensor>::bytesOf(const MTL::TensorExtents* origin,
                                               const MTL::TensorExtents* slice) const {
  std::vector<Range> ranges =
      layoutOf(*this).bytesOf(required(origin, "origin").values, required(slice, "size of the slice").values);
  for (Range& each : ranges) each = {each.begin + offset, each.end + offset};
  return ranges;
}

void requireTensor(const State<MTL::Buffer>* bound, const ir::Argument& argument) {
  const auto* tensor = dynamic_cast<const State<MTL::Tensor>*>(bound);
  if (!tensor)
    fail("'{}' at index {} needs a tensor: bind one with Metalloid::setTensor", argument.name, argument.index);
  const ir::Type& declared = argument.types.at(0);
  const Extents& sizes = stateOf(tensor->dimensions).values;
  const auto fits = [](const ir::Member& dimension, int64_t size) {
    return dimension.offset == ir::dynamicExtent || dimension.offset == size;
  };
  if (argument.types[declared.element].dataType != tensor->dataType ||
      !std::ranges::equal(declared.members, sizes, fits))
    fail("'{}' at index {} is a {}, and the tensor has the data type {} and the dimensions {}", argument.name,
         argument.index, ir::withMetalNames(argument.typeName), NS::Integer(tensor->dataType), sizes);
}

} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

NS::String* const MTL::TensorDomain = immortal(makeString("MTLTensorDomain"));

METALLOID_ALLOC_AND_INIT(MTL::TensorExtents)
METALLOID_GETTER(MTL::TensorExtents, NS::UInteger, rank, self.values.size())

MTL::TensorExtents* MTL::TensorExtents::init(NS::UInteger rank, const NS::Integer* values) {
  return initialised(this, [&](auto& self) {
    if (rank > MTL_TENSOR_MAX_RANK) fail("the rank is {}, and the limit is {}", rank, MTL_TENSOR_MAX_RANK);
    if (rank > 0 && !values) fail("the values are null");
    self.values.assign(values, values + rank);
  });
}

NS::Integer MTL::TensorExtents::extentAtDimensionIndex(NS::UInteger dimensionIndex) {
  return with(this, [&](auto& self) { return dimensionIndex < self.values.size() ? self.values[dimensionIndex] : -1; });
}

METALLOID_ALLOC_AND_INIT(MTL::TensorDescriptor)
METALLOID_OBJECT_PROPERTY(MTL::TensorDescriptor, MTL::TensorExtents, dimensions, setDimensions, retained)
METALLOID_OBJECT_PROPERTY(MTL::TensorDescriptor, MTL::TensorExtents, strides, setStrides, retained)
METALLOID_PROPERTY(MTL::TensorDescriptor, MTL::TensorDataType, dataType, setDataType)
METALLOID_PROPERTY(MTL::TensorDescriptor, MTL::TensorUsage, usage, setUsage)
METALLOID_DESCRIPTOR_MODES(MTL::TensorDescriptor)

MTL::SizeAndAlign MTL::Device::tensorSizeAndAlign(const TensorDescriptor* descriptor) {
  return with(this, [&](auto&) {
    const auto& wanted = required(descriptor, "descriptor");
    return heapBufferSizeAndAlign(layoutOf(wanted).length(), wanted.options);
  });
}

MTL::Tensor* MTL::Device::newTensor(const TensorDescriptor* descriptor, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, TensorDomain, TensorErrorInvalidDescriptor, [&] {
      const auto& wanted = required(descriptor, "descriptor");
      if (wanted.strides) fail("the descriptor has strides, which only a tensor over a buffer takes");
      const uint64_t length = std::max<uint64_t>(layoutOf(wanted).length(), 1);
      requirePossible(this, length, wanted.options);
      return owned(makeTensor(wanted, makeBuffer(this, nullptr, length, wanted.options), 0));
    });
  });
}

MTL::Tensor* MTL::Buffer::newTensor(const TensorDescriptor* descriptor, NS::UInteger offset, NS::Error** error) {
  return with(this, [&](auto&) {
    return reporting(error, TensorDomain, TensorErrorInvalidDescriptor, [&] {
      const auto& wanted = required(descriptor, "descriptor");
      if (!wanted.strides) fail("the descriptor has no strides, which a tensor over a buffer needs");
      return owned(makeTensor(wanted, retained(this), offset));
    });
  });
}

METALLOID_GETTER(MTL::Tensor, MTL::TensorExtents*, dimensions, self.dimensions.get())
METALLOID_GETTER(MTL::Tensor, MTL::TensorExtents*, strides, self.strides.get())
METALLOID_GETTER(MTL::Tensor, MTL::TensorDataType, dataType, self.dataType)
METALLOID_GETTER(MTL::Tensor, MTL::TensorUsage, usage, self.usage)
METALLOID_GETTER(MTL::Tensor, MTL::Buffer*, buffer, self.strides ? self.elements.get() : nullptr)
METALLOID_GETTER(MTL::Tensor, NS::UInteger, bufferOffset, self.offset)
METALLOID_GETTER(MTL::Tensor, MTL::ResourceID, gpuResourceID, {handleOf<Buffer>(self)->gpuAddress()})

void MTL::Tensor::replaceSliceOrigin(const TensorExtents* sliceOrigin, const TensorExtents* sliceDimensions,
                                     const void* bytes, const TensorExtents* strides) {
  with(this, [&](auto& self) {
    pairWithBytes(self, sliceOrigin, sliceDimensions, bytes, strides, [&](std::span<std::byte> piece, uint64_t offset) {
      std::memmove(piece.data(), static_cast<const std::byte*>(bytes) + offset, piece.size());
    });
  });
}

void MTL::Tensor::getBytes(void* bytes, const TensorExtents* strides, const TensorExtents* sliceOrigin,
                           const TensorExtents* sliceDimensions) {
  with(this, [&](auto& self) {
    pairWithBytes(self, sliceOrigin, sliceDimensions, bytes, strides, [&](std::span<std::byte> piece, uint64_t offset) {
      std::memmove(static_cast<std::byte*>(bytes) + offset, piece.data(), piece.size());
    });
  });
}
