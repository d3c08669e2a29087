#include "array.hpp"

#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstring>

namespace metalloid::python {
namespace {

using calling::Scalar, calling::WrongType;
using Tensor = nb::dlpack::dltensor;

// The parts of DLPack 1 that nanobind does not declare.
struct VersionedTensor {
  uint32_t major, minor;
  void *context, *deleter;
  uint64_t flags;
  Tensor tensor;
};

struct ExchangeTable {
  uint32_t major, minor;
  void *older, *allocate, *exportOwned, *importOwned;
  int (*view)(void* object, Tensor* tensor);
  int (*currentStream)(int32_t deviceType, int32_t deviceNumber, void** stream);
};

constexpr uint64_t readOnlyFlag = 1, copiedFlag = 2;
constexpr int defaultStreamNumber = 1;

std::vector<int64_t> contiguousStrides(const Array& array) {
  std::vector<int64_t> strides(array.shape.size());
  int64_t stride = int64_t(array.scalar.size);
  for (size_t axis = strides.size(); axis-- > 0; stride *= array.shape[axis]) strides[axis] = stride;
  return strides;
}

Scalar::Kind kindOfFormat(std::string_view format) {
  if (format.starts_with('>') || format.starts_with('!') || format.find("{>") != format.npos ||
      format.find(":>") != format.npos)
    throw WrongType("the array is big-endian");
  format.remove_prefix(std::min(format.find_first_not_of("@=<^"), format.size()));
  if (format.starts_with("T{") || format.ends_with('x')) return Scalar::Opaque;
  if (format.starts_with('Z')) return Scalar::Complex;
  for (const auto& [letters, kind] : {std::pair{"?", Scalar::Bool},
                                      {"bhilqn", Scalar::Signed},
                                      {"BHILQNc", Scalar::Unsigned},
                                      {"efdg", Scalar::Float}})
    if (format.size() == 1 && std::strchr(letters, format[0])) return kind;
  throw WrongType(fmt::format("the array holds no numbers: its format is '{}'", format));
}

std::optional<Array> fromBuffer(nb::handle object) {
  const std::shared_ptr<Py_buffer> view(new Py_buffer{}, [](Py_buffer* taken) {
    PyBuffer_Release(taken);
    delete taken;
  });
  Scalar::Kind kind = Scalar::BrainFloat;
  if (PyObject_GetBuffer(object.ptr(), view.get(), PyBUF_RECORDS_RO) == 0) {
    kind = kindOfFormat(view->format ? view->format : "B");
  } else {
    // No format stands for bfloat16, and an array on a GPU has no buffer at all.
    PyErr_Clear();
    const bool isBrainFloat = nb::str(nb::getattr(object, "dtype", nb::none())).equal(nb::str("bfloat16"));
    if (!isBrainFloat || PyObject_GetBuffer(object.ptr(), view.get(), PyBUF_STRIDES) != 0)
      return PyErr_Clear(), std::nullopt;
  }
  Array array{.data = static_cast<std::byte*>(view->buf),
              .scalar = {kind, size_t(view->itemsize)},
              .shape = {view->shape, view->shape + view->ndim},
              .isReadOnly = view->readonly != 0,
              .owner = view};
  array.strides =
      view->strides ? std::vector<int64_t>(view->strides, view->strides + view->ndim) : contiguousStrides(array);
  return array;
}

Scalar::Kind kindOfCode(uint8_t code) {
  using enum nb::dlpack::dtype_code;
  switch (nb::dlpack::dtype_code(code)) {
  case Int: return Scalar::Signed;
  case UInt: return Scalar::Unsigned;
  case Float: return Scalar::Float;
  case Bfloat: return Scalar::BrainFloat;
  case Complex: return Scalar::Complex;
  case Bool: return Scalar::Bool;
  default: return Scalar::Opaque;
  }
}

Array fromTensor(const Tensor& tensor) {
  const size_t size = tensor.dtype.bits * tensor.dtype.lanes / 8;
  if (size == 0) throw WrongType("the array's items are smaller than a byte");
  Array array{.data = static_cast<std::byte*>(tensor.data) + tensor.byte_offset,
              .scalar = {kindOfCode(tensor.dtype.code), size},
              .shape = {tensor.shape, tensor.shape + tensor.ndim}};
  array.strides = contiguousStrides(array);
  for (int axis = 0; tensor.strides && axis < tensor.ndim; ++axis) array.strides[axis] = tensor.strides[axis] * size;
  const int type = tensor.device.device_type;
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value)
    array.gpu = tensor.device.device_id;
  else if (type != nb::device::cpu::value && type != nb::device::cuda_host::value)
    throw WrongType("the array is neither on the host nor on an NVIDIA GPU");
  return array;
}

// This way runs no Python, and tells the stream.
std::optional<Array> fromExchangeTable(nb::handle object) {
  static const nb::handle attribute = PyUnicode_InternFromString("__dlpack_c_exchange_api__");
  constexpr const char* capsuleName = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(object.type(), attribute, nb::none());
  if (!PyCapsule_IsValid(capsule.ptr(), capsuleName)) return std::nullopt;
  const auto& table = *static_cast<const ExchangeTable*>(PyCapsule_GetPointer(capsule.ptr(), capsuleName));
  if (table.major != 1 || !table.view) return std::nullopt;
  Tensor tensor;
  if (table.view(object.ptr(), &tensor) != 0) nb::raise_python_error();
  Array array = fromTensor(tensor);
  if (array.gpu && table.currentStream(tensor.device.device_type, *array.gpu, &array.stream.emplace()) != 0)
    nb::raise_python_error();
  return array;
}

nb::object exportedCapsule(nb::handle object) {
  nb::dict options;
  const int type = nb::cast<int>(nb::int_(object.attr("__dlpack_device__")()[0]));
  // The library makes the default stream wait for its own work, and the kernel then runs there.
  if (type == nb::device::cuda::value || type == nb::device::cuda_managed::value)
    options["stream"] = defaultStreamNumber;
  try {
    return object.attr("__dlpack__")(nb::arg("max_version") = nb::make_tuple(1, 0), **options);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
    return object.attr("__dlpack__")(**options);
  }
}

// The capsule is left unconsumed, so that its own destructor frees the tensor.
Array fromCapsule(const nb::object& capsule) {
  const bool isVersioned = PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned");
  const void* pointer = PyCapsule_GetPointer(capsule.ptr(), isVersioned ? "dltensor_versioned" : "dltensor");
  if (!pointer) nb::raise_python_error();
  const auto* versioned = isVersioned ? static_cast<const VersionedTensor*>(pointer) : nullptr;
  Array array = fromTensor(versioned ? versioned->tensor : *static_cast<const Tensor*>(pointer));
  array.isReadOnly = versioned && (versioned->flags & (readOnlyFlag | copiedFlag)) != 0;
  array.owner = std::make_shared<nb::object>(capsule);
  return array;
}

std::byte* gather(const Array& array, size_t axis, const std::byte* from, std::byte* to) {
  if (axis == array.shape.size()) return std::copy_n(from, array.scalar.size, to);
  for (int64_t i = 0; i < array.shape[axis]; ++i) to = gather(array, axis + 1, from + i * array.strides[axis], to);
  return to;
}

} // namespace

std::optional<Array> Array::of(nb::handle object) {
  if (PyObject_CheckBuffer(object.ptr()))
    if (auto array = fromBuffer(object)) return array;
  if (auto array = fromExchangeTable(object)) return array;
  if (!nb::hasattr(object, "__dlpack__")) return std::nullopt;
  try {
    return fromCapsule(exportedCapsule(object));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_BufferError)) throw;
    throw WrongType(nb::str(error.value()).c_str());
  }
}

size_t Array::bytes() const {
  size_t total = scalar.size;
  for (const int64_t extent : shape) total *= extent;
  return total;
}

bool Array::isContiguous() const {
  int64_t stride = int64_t(scalar.size);
  for (size_t axis = shape.size(); axis-- > 0; stride *= shape[axis])
    if (shape[axis] != 1 && strides[axis] != stride) return bytes() == 0;
  return true;
}

void Array::compact() {
  if (gpu) throw std::invalid_argument("an array on a GPU must be contiguous");
  const auto copy = std::make_shared<std::vector<std::byte>>(bytes());
  gather(*this, 0, data, copy->data());
  data = copy->data();
  strides = contiguousStrides(*this);
  owner = copy;
}

void Placement::add(const Array& array) {
  mustWait_ |= !array.stream;
  if (!array.gpu) return;
  if (Metalloid::checkMode() != Metalloid::CheckMode::Off)
    throw std::invalid_argument(fmt::format("the array is on cuda:{}, and the checker runs on the CPU", *array.gpu));
  if (gpu_ && gpu_ != array.gpu)
    throw std::invalid_argument(
        fmt::format("the array is on cuda:{}, and an earlier one on cuda:{}", *array.gpu, *gpu_));
  void* stream = array.stream.value_or(nullptr);
  if (gpu_ && stream_ != stream)
    throw std::invalid_argument("the array's library works in another CUDA stream than an earlier one's");
  gpu_ = array.gpu;
  stream_ = stream;
}

calling::Queue& Placement::queue(MTL::Device* wanted) const {
  if (!gpu_ && Metalloid::checkMode() != Metalloid::CheckMode::Off)
    return calling::Queue::of(calling::openDevice("cpu"));
  MTL::Device* device = gpu_     ? calling::openDevice(fmt::format("cuda:{}", *gpu_))
                        : wanted ? wanted
                                 : calling::openDevice("");
  if (wanted && wanted != device)
    throw std::invalid_argument(fmt::format("the arrays are on {}, and the device asked for is {}",
                                            Metalloid::identifier(device), Metalloid::identifier(wanted)));
  return calling::Queue::of(device, stream_);
}

calling::Queue::Until Placement::until() const {
  return gpu_ && !mustWait_ ? calling::Queue::Until::Started : calling::Queue::Until::Finished;
}

} // namespace metalloid::python
