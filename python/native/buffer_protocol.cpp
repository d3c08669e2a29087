#include "sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace metalloid::python {
namespace {

using calling::Scalar, calling::WrongType;

Scalar::Kind kindOfFormat(std::string_view format) {
  bool isName = false; // A field's stands between colons.
  for (const char letter : format) {
    isName ^= letter == ':';
    if (!isName && (letter == '>' || letter == '!')) throw WrongType("the array is big-endian");
    if (!isName && letter == 'O') throw WrongType("the array holds no numbers, but Python objects");
  }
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

// NumPy's dtype tells the offsets, which a format leaves to the rules of C.
void readFields(nb::handle dtype, const std::string& path, size_t offset, std::vector<calling::Field>& found) {
  const auto sizeOf = [](nb::handle type) { return nb::cast<size_t>(type.attr("itemsize")); };
  const nb::object item = dtype.attr("base"), names = item.attr("names");
  if (names.is_none()) {
    const char letter = nb::str(item.attr("kind")).c_str()[0];
    const Scalar scalar{std::strchr("biufc", letter) ? Scalar::Kind(letter) : Scalar::Opaque, sizeOf(item)};
    return found.push_back({path, offset, scalar, sizeOf(dtype) / std::max<size_t>(scalar.size, 1)});
  }
  const nb::object fields = item.attr("fields");
  for (const nb::handle name : names) {
    const nb::object field = fields[name];
    readFields(nb::object(field[0]), path + '.' + nb::str(name).c_str(), offset + nb::cast<size_t>(field[1]), found);
  }
}

} // namespace

std::optional<Array> throughBufferProtocol(nb::handle object) {
  if (!PyObject_CheckBuffer(object.ptr())) return std::nullopt;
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
      view->strides ? std::vector<int64_t>(view->strides, view->strides + view->ndim) : array.contiguousStrides();
  if (kind == Scalar::Opaque && nb::hasattr(object, "dtype"))
    readFields(nb::object(object.attr("dtype")), "", 0, array.fields);
  return array;
}

} // namespace metalloid::python
