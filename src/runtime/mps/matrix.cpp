#include "mps/matrix.hpp"

#include <Metalloid/DataTypes.hpp>

namespace metalloid::runtime {

template <> struct State<MPS::MatrixDescriptor> : Copyable<MPS::MatrixDescriptor>, Layout {
  explicit State(const Layout& layout) : Layout(layout) {}
};

template <> struct State<MPS::VectorDescriptor> : Copyable<MPS::VectorDescriptor>, Layout {
  explicit State(const Layout& layout) : Layout(layout) {}
};

template <> struct State<MPS::TemporaryMatrix> : State<MPS::Matrix> {
  NS::UInteger readCount = 1;
};

template <> struct State<MPS::TemporaryVector> : State<MPS::Vector> {
  NS::UInteger readCount = 1;
};

namespace {

// These stop at the largest number, which no buffer reaches.
uint64_t times(uint64_t a, uint64_t b) { return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a; }
uint64_t plus(uint64_t a, uint64_t b) { return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a; }

// From the first element to the last.
uint64_t spanOf(const Layout& layout) {
  if (layout.rows == 0 || layout.columns == 0 || layout.matrices == 0) return 0;
  return plus(plus(times(layout.matrices - 1, layout.matrixBytes), times(layout.rows - 1, layout.rowBytes)),
              times(layout.columns, MPS::SizeofMPSDataType(layout.dataType)));
}

// Vector loads and tensor cores want rows that start at multiples of 16 bytes.
size_t fastStride(uint64_t count, MPS::DataType type) {
  const uint64_t bytes = times(count, MPS::SizeofMPSDataType(type));
  return count <= 1 ? bytes : roundDown(plus(bytes, 15), 16);
}

engine::Element elementOf(MPS::DataType type, const char* role) {
  switch (type) {
  case MPS::DataTypeFloat16: return engine::Element::Half;
  case MPS::DataTypeBFloat16: return engine::Element::BFloat;
  case MPS::DataTypeFloat32: return engine::Element::Float;
  case MPS::DataTypeFloat64: return engine::Element::Double;
  default: fail("the {} has the data type {:#x}, which is not half, bfloat, float or double", role, uint32_t(type));
  }
}

template <class Public, class Descriptor>
Public* initIn(Public* array, const MTL::Buffer* buffer, uint64_t offset, const Descriptor* descriptor) {
  return initialised(array, [&](StridedArray& self) {
    required(buffer, "buffer");
    static_cast<Layout&>(self) = static_cast<const Layout&>(required(descriptor, "descriptor"));
    self.buffer = retained(buffer);
    self.offset = offset;
  });
}

template <class Public, class Descriptor>
Public* initOn(Public* array, MTL::Device* device, const Descriptor* descriptor, MTL::ResourceOptions options) {
  if (!device || !descriptor)
    return initialised(array, [&](StridedArray&) { fail("the {} is null", device ? "descriptor" : "device"); });
  const uint64_t length = with(descriptor, [](const Layout& layout) {
    return std::max({spanOf(layout), times(layout.matrices, layout.matrixBytes), uint64_t(1)});
  });
  return initIn(array, NS::TransferPtr(device->newBuffer(length, options)).get(), 0, descriptor);
}

template <class Public, class Descriptor>
Public* temporary(const MTL::CommandBuffer* commands, const Descriptor* descriptor) {
  return shielded([&] {
    return initOn(owned(make<Public>()), commands->device(), descriptor, MTL::ResourceStorageModePrivate)
        ->autorelease();
  });
}

} // namespace

const char* StridedArray::typeName() const { return Metalloid::findScalarType(dataType)->name; }

std::string State<MPS::Matrix>::shape() const {
  return fmt::format("{} x {}, rowBytes {}", rows, columns, rowBytes) +
         (matrices == 1 ? "" : fmt::format(", {} matrices, matrixBytes {}", matrices, matrixBytes));
}

std::string State<MPS::Vector>::shape() const {
  return fmt::format("length {}", rows) +
         (matrices == 1 ? "" : fmt::format(", {} vectors, vectorBytes {}", matrices, matrixBytes));
}

engine::Element StridedArray::checkedType(const char* role) const {
  if (!buffer) fail("the {} has not been initialised", role);
  const engine::Element type = elementOf(dataType, role);
  const uint64_t size = sizeOf(type);
  if (const uint64_t needed = plus(offset, spanOf(*this)); needed > stateOf(buffer).length())
    fail("the {} ({}, offset {}) needs {} bytes, and its buffer has {}", role, shape(), offset, needed,
         stateOf(buffer).length());
  if ((offset | rowBytes | (matrices > 1 ? matrixBytes : 0)) % size != 0)
    fail("the {} ({}, offset {}) has a stride or an offset that is not a multiple of the {} bytes of a {}", role,
         shape(), offset, size, typeName());
  if (rowBytes / size < columns)
    fail("the {} ({}) has rows of {} bytes, which rowBytes does not hold", role, shape(), times(columns, size));
  return type;
}

engine::Operand StridedArray::operandIn(const Window& window, const char* role) const {
  const MTL::Origin& origin = window.origin;
  if (origin.z != 0) fail("the origin in the {} has z = {}, which must be 0", role, origin.z);
  if (plus(origin.x, window.rows) > rows || plus(origin.y, window.columns) > columns)
    fail("the {} ({}) is too small for {} x {} elements from row {}, column {}", role, shape(), window.rows,
         window.columns, origin.x, origin.y);
  if (plus(window.firstMatrix, window.matrices) > matrices)
    fail("the {} ({}) holds {}, too few for a batch of {} from index {}", role, shape(), matrices, window.matrices,
         window.firstMatrix);
  const uint64_t size = MPS::SizeofMPSDataType(dataType);
  return {stateOf(buffer).address + bytesOf(window).begin, rowBytes / size, 1, matrixBytes / size};
}

Range StridedArray::bytesOf(const Window& window) const {
  const uint64_t first = offset + window.firstMatrix * matrixBytes + window.origin.x * rowBytes +
                         window.origin.y * MPS::SizeofMPSDataType(dataType);
  return {first, first + spanOf({window.rows, window.columns, window.matrices, rowBytes, matrixBytes, dataType})};
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

MPS::MatrixDescriptor* MPS::MatrixDescriptor::matrixDescriptor(NS::UInteger rows, NS::UInteger columns,
                                                               NS::UInteger rowBytes, DataType dataType) {
  return matrixDescriptor(rows, columns, 1, rowBytes, times(rows, rowBytes), dataType);
}

MPS::MatrixDescriptor* MPS::MatrixDescriptor::matrixDescriptor(NS::UInteger rows, NS::UInteger columns,
                                                               NS::UInteger matrices, NS::UInteger rowBytes,
                                                               NS::UInteger matrixBytes, DataType dataType) {
  return shielded([&] {
    return autoreleased(make<MatrixDescriptor>(Layout{rows, columns, matrices, rowBytes, matrixBytes, dataType}));
  });
}

size_t MPS::MatrixDescriptor::rowBytesForColumns(NS::UInteger columns, DataType dataType) {
  return fastStride(columns, dataType);
}

MPS::MatrixDescriptor* MPS::MatrixDescriptor::matrixDescriptorWithDimensions(NS::UInteger rows, NS::UInteger columns,
                                                                             NS::UInteger rowBytes, DataType dataType) {
  return matrixDescriptor(rows, columns, rowBytes, dataType);
}

size_t MPS::MatrixDescriptor::rowBytesFromColumns(NS::UInteger columns, DataType dataType) {
  return rowBytesForColumns(columns, dataType);
}

METALLOID_PROPERTY(MPS::MatrixDescriptor, NS::UInteger, rows, setRows)
METALLOID_PROPERTY(MPS::MatrixDescriptor, NS::UInteger, columns, setColumns)
METALLOID_PROPERTY(MPS::MatrixDescriptor, NS::UInteger, rowBytes, setRowBytes)
METALLOID_PROPERTY(MPS::MatrixDescriptor, MPS::DataType, dataType, setDataType)
METALLOID_GETTER(MPS::MatrixDescriptor, NS::UInteger, matrices, self.matrices)
METALLOID_GETTER(MPS::MatrixDescriptor, NS::UInteger, matrixBytes, self.matrixBytes)

MPS::VectorDescriptor* MPS::VectorDescriptor::vectorDescriptor(NS::UInteger length, DataType dataType) {
  return vectorDescriptor(length, 1, times(length, SizeofMPSDataType(dataType)), dataType);
}

MPS::VectorDescriptor* MPS::VectorDescriptor::vectorDescriptor(NS::UInteger length, NS::UInteger vectors,
                                                               NS::UInteger vectorBytes, DataType dataType) {
  return shielded([&] {
    return autoreleased(
        make<VectorDescriptor>(Layout{length, 1, vectors, SizeofMPSDataType(dataType), vectorBytes, dataType}));
  });
}

size_t MPS::VectorDescriptor::vectorBytesForLength(NS::UInteger length, DataType dataType) {
  return fastStride(length, dataType);
}

void MPS::VectorDescriptor::setLength(NS::UInteger length) {
  with(this, [&](Layout& self) { self.rows = length; });
}

void MPS::VectorDescriptor::setDataType(DataType dataType) {
  with(this, [&](Layout& self) {
    self.dataType = dataType;
    self.rowBytes = SizeofMPSDataType(dataType);
    if (self.matrices == 1) self.matrixBytes = times(self.rows, self.rowBytes);
  });
}

METALLOID_GETTER(MPS::VectorDescriptor, NS::UInteger, length, self.rows)
METALLOID_GETTER(MPS::VectorDescriptor, MPS::DataType, dataType, self.dataType)
METALLOID_GETTER(MPS::VectorDescriptor, NS::UInteger, vectors, self.matrices)
METALLOID_GETTER(MPS::VectorDescriptor, NS::UInteger, vectorBytes, self.matrixBytes)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define METALLOID_ARRAY(Class, Descriptor)                                                                             \
  METALLOID_ALLOC(Class)                                                                                               \
  Class* Class::init(const MTL::Buffer* buffer, const Descriptor* descriptor) { return init(buffer, 0, descriptor); }  \
  Class* Class::init(const MTL::Buffer* buffer, NS::UInteger offset, const Descriptor* descriptor) {                   \
    return initIn(this, buffer, offset, descriptor);                                                                   \
  }                                                                                                                    \
  Class* Class::init(MTL::Device* device, const Descriptor* descriptor) {                                              \
    return initOn(this, device, descriptor, MTL::ResourceStorageModeShared);                                           \
  }                                                                                                                    \
  METALLOID_GETTER(Class, MTL::Device*, device, self.buffer->device())                                                 \
  METALLOID_GETTER(Class, MTL::Buffer*, data, self.buffer.get())                                                       \
  METALLOID_GETTER(Class, NS::UInteger, offset, self.offset)                                                           \
  METALLOID_GETTER(Class, NS::UInteger, resourceSize, self.buffer->allocatedSize())                                    \
  /* Managed storage is kept in step as shared storage is. */                                                          \
  void Class::synchronizeOnCommandBuffer(MTL::CommandBuffer*) {}                                                       \
  METALLOID_GETTER(Class, MPS::DataType, dataType, self.dataType)
// NOLINTEND(bugprone-macro-parentheses)

METALLOID_ARRAY(MPS::Matrix, MatrixDescriptor)
METALLOID_GETTER(MPS::Matrix, NS::UInteger, rows, self.rows)
METALLOID_GETTER(MPS::Matrix, NS::UInteger, columns, self.columns)
METALLOID_GETTER(MPS::Matrix, NS::UInteger, matrices, self.matrices)
METALLOID_GETTER(MPS::Matrix, NS::UInteger, rowBytes, self.rowBytes)
METALLOID_GETTER(MPS::Matrix, NS::UInteger, matrixBytes, self.matrixBytes)

METALLOID_ARRAY(MPS::Vector, VectorDescriptor)
METALLOID_GETTER(MPS::Vector, NS::UInteger, length, self.rows)
METALLOID_GETTER(MPS::Vector, NS::UInteger, vectors, self.matrices)
METALLOID_GETTER(MPS::Vector, NS::UInteger, vectorBytes, self.matrixBytes)

METALLOID_PROPERTY(MPS::TemporaryMatrix, NS::UInteger, readCount, setReadCount)

MPS::TemporaryMatrix* MPS::TemporaryMatrix::temporaryMatrix(MTL::CommandBuffer* commandBuffer,
                                                            const MatrixDescriptor* descriptor) {
  return temporary<TemporaryMatrix>(commandBuffer, descriptor);
}

METALLOID_PROPERTY(MPS::TemporaryVector, NS::UInteger, readCount, setReadCount)

MPS::TemporaryVector* MPS::TemporaryVector::temporaryVector(MTL::CommandBuffer* commandBuffer,
                                                            const VectorDescriptor* descriptor) {
  return temporary<TemporaryVector>(commandBuffer, descriptor);
}
