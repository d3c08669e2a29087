#include "numbers.hpp"

#include <fmt/format.h>

namespace metalloid::python {
namespace {

using namespace calling;

constexpr int deepestList = 32;

bool isList(nb::handle object) { return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object); }

Number integerOf(nb::handle object) {
  if (int64_t value = 0; nb::try_cast(object, value)) return value;
  if (uint64_t value = 0; nb::try_cast(object, value)) return value;
  throw std::invalid_argument("an integer is out of range for 64 bits");
}

void collect(nb::handle object, std::vector<Number>& numbers, int depth) {
  if (PyFloat_Check(object.ptr())) return numbers.push_back(PyFloat_AsDouble(object.ptr()));
  if (PyLong_Check(object.ptr())) return numbers.push_back(integerOf(object));
  if (isList(object)) {
    if (depth == deepestList) throw std::invalid_argument("the lists are nested too deeply");
    for (const nb::handle item : object) collect(item, numbers, depth + 1);
    return;
  }
  std::optional<Array> array = nb::isinstance<nb::bytes>(object) ? std::nullopt : Array::of(object);
  if (!array || !holdsNumbers(*array))
    throw WrongType(fmt::format("it needs numbers on the host, and got {}", typeOf(object)));
  array->prepare(1, false);
  for (size_t at = 0; at < array->bytes(); at += array->scalar.size)
    numbers.push_back(array->scalar.load(array->data + at));
}

} // namespace

bool isLiteral(nb::handle object) {
  return PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr()) || isList(object);
}

bool holdsNumbers(const Array& array) {
  return !array.gpu && array.scalar.kind != Scalar::Opaque && array.scalar.kind != Scalar::Complex &&
         array.scalar.size <= sizeof(double);
}

std::vector<Number> numbersOf(nb::handle object) {
  std::vector<Number> numbers;
  collect(object, numbers, 0);
  return numbers;
}

std::vector<uint64_t> countsOf(nb::handle object, size_t most) {
  const std::vector<Number> numbers = numbersOf(object);
  if (numbers.empty() || numbers.size() > most)
    throw std::invalid_argument(fmt::format("it has {} numbers, and takes {}", numbers.size(),
                                            most == 1 ? "one" : fmt::format("1 to {}", most)));
  std::vector<uint64_t> counts(numbers.size());
  for (size_t i = 0; i < counts.size(); ++i)
    Scalar{Scalar::Unsigned, sizeof(uint64_t)}.store(numbers[i], reinterpret_cast<std::byte*>(&counts[i]));
  return counts;
}

} // namespace metalloid::python
