#include "call.hpp"

#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include <algorithm>

namespace metalloid::python {
namespace {

using namespace calling;

constexpr int deepestList = 32;

std::string typeOf(nb::handle object) { return nb::type_name(object.type()).c_str(); }

bool isList(nb::handle object) { return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object); }

Number numberOf(nb::handle object) {
  if (PyFloat_Check(object.ptr())) return PyFloat_AsDouble(object.ptr());
  if (PyLong_Check(object.ptr())) {
    if (int64_t value = 0; nb::try_cast(object, value)) return value;
    if (uint64_t value = 0; nb::try_cast(object, value)) return value;
    throw std::invalid_argument("an integer is out of range");
  }
  const std::optional<Array> array = Array::of(object);
  if (!array || !array->shape.empty() || array->gpu || array->scalar.kind == Scalar::Opaque ||
      array->scalar.kind == Scalar::Complex || array->scalar.size > sizeof(double))
    throw WrongType(fmt::format("a {} is not a number", typeOf(object)));
  return array->scalar.load(array->data);
}

void collect(nb::handle object, std::vector<Number>& numbers, int depth) {
  if (!isList(object)) return numbers.push_back(numberOf(object));
  if (depth == deepestList) throw std::invalid_argument("the lists are nested too deeply");
  for (const nb::handle item : object) collect(item, numbers, depth + 1);
}

uint64_t countOf(Number number) {
  uint64_t count = 0;
  Scalar{Scalar::Unsigned, sizeof count}.store(number, reinterpret_cast<std::byte*>(&count));
  return count;
}

class Call {
public:
  Call(Kernel& kernel, nb::handle device) : kernel_(kernel), device_(device), objects_(kernel.parameters().size()) {}

  void take(const nb::tuple& positional, const nb::dict& named) {
    if (positional.size() > objects_.size())
      throw WrongType(
          fmt::format("{} takes {} arguments, and got {}", kernel_.signature(), objects_.size(), positional.size()));
    for (size_t i = 0; i < positional.size(); ++i) objects_[i] = positional[i];
    for (const auto& [name, object] : named) take(nb::borrow<nb::str>(name).c_str(), object);
    if (grids_ != 1) throw WrongType(fmt::format("{} needs either grid= or threadgroups=", kernel_.name()));
  }

  double run(bool isTimed) {
    std::vector<Argument> arguments(objects_.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = kernel_.parameters()[i];
      arguments[i] =
          concerning([&] { return kernel_.subject(parameter); }, [&] { return convert(parameter, objects_[i]); });
    }
    MTL::Device* wanted = deviceNamed(device_);
    const nb::gil_scoped_release unlocked;
    return kernel_.run(placement_.queue(wanted), arguments, grid_, isTimed ? Queue::Until::Timed : placement_.until());
  }

private:
  void take(std::string_view name, nb::handle object) {
    if (name == "device") {
      if (!object.is_none()) device_ = object;
    } else if (name == "threadgroup") {
      if (!object.is_none()) grid_.threadgroup = sizeOf(name, object);
    } else if (name == "grid" || name == "threadgroups") {
      grid_.size = sizeOf(name, object);
      grid_.countsThreadgroups = name != "grid";
      ++grids_;
    } else if (nb::handle& slot = objects_[kernel_.positionOf(name)]; !slot.is_valid()) {
      slot = object;
    } else {
      throw WrongType(fmt::format("{}: parameter '{}' is given twice", kernel_.name(), name));
    }
  }

  MTL::Size sizeOf(std::string_view option, nb::handle object) const {
    return concerning([&] { return fmt::format("{}: {}", kernel_.name(), option); },
                      [&] {
                        std::vector<Number> counts = numbersOf(object);
                        if (counts.empty() || counts.size() > 3)
                          throw std::invalid_argument("it takes one to three integers");
                        counts.resize(3, int64_t(1));
                        return MTL::Size(countOf(counts[0]), countOf(counts[1]), countOf(counts[2]));
                      });
  }

  Argument convert(const Parameter& parameter, nb::handle object) {
    if (!object.is_valid()) throw WrongType(fmt::format("it is missing from the call of {}", kernel_.signature()));
    if (object.is_none()) return {};
    if (parameter.isThreadgroup) return threadgroupMemory(parameter, countOf(numberOf(object)));
    if (PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr()) || isList(object))
      return fromNumbers(parameter, object);
    std::optional<Array> array = Array::of(object);
    if (!array) throw WrongType(fmt::format("a {} is neither an array nor a number", typeOf(object)));
    const bool isNumber = array->shape.empty() && !array->gpu && array->scalar.kind != Scalar::Opaque &&
                          array->scalar.kind != Scalar::Complex;
    if (isNumber && !parameter.isWritten && !parameter.element.isOpaque()) return fromNumbers(parameter, object);
    if (nb::isinstance<nb::bytes>(object))
      parameter.requireRoom(array->bytes());
    else
      parameter.requireFit(array->form());
    return fromArray(parameter, *array);
  }

  Argument fromNumbers(const Parameter& parameter, nb::handle object) {
    if (parameter.isWritten)
      throw WrongType(fmt::format("the kernel writes to it, so it needs an array, not a {}", typeOf(object)));
    const auto bytes = std::make_shared<std::vector<std::byte>>(parameter.element.pack(numbersOf(object)));
    parameter.requireRoom(bytes->size());
    owners_.push_back(bytes);
    const bool isSmall = bytes->size() <= largestValue;
    if (!isSmall) placement_.add({});
    return {isSmall ? Argument::Kind::Value : Argument::Kind::Array, {bytes->data(), bytes->size()}};
  }

  Argument fromArray(const Parameter& parameter, Array& array) {
    if (parameter.isWritten && array.isReadOnly)
      throw std::invalid_argument("the kernel writes to it, and the array is read-only");
    if (!array.isContiguous()) {
      if (parameter.isWritten)
        throw std::invalid_argument("the kernel writes to it, and the array is strided, not contiguous in C order");
      array.compact();
    }
    owners_.push_back(array.owner);
    if (parameter.isReference && !parameter.isWritten && !array.gpu && array.bytes() <= largestValue)
      return {Argument::Kind::Value, array.memory()};
    placement_.add(array);
    return {Argument::Kind::Array, array.memory()};
  }

  Kernel& kernel_;
  nb::handle device_;
  std::vector<nb::handle> objects_; // one for each parameter
  Grid grid_;
  int grids_ = 0;
  Placement placement_;
  std::vector<std::shared_ptr<void>> owners_;
};

} // namespace

std::vector<Number> numbersOf(nb::handle object) {
  std::vector<Number> numbers;
  collect(object, numbers, 0);
  return numbers;
}

MTL::Device* deviceNamed(nb::handle name) { return name.is_none() ? nullptr : openDevice(nb::str(name).c_str()); }

double call(Kernel& kernel, const nb::tuple& positional, const nb::dict& named, nb::handle device, bool isTimed) {
  Call call(kernel, device);
  call.take(positional, named);
  return call.run(isTimed);
}

} // namespace metalloid::python
