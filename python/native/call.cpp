#include "call.hpp"

#include "numbers.hpp"
#include "placement.hpp"

#include <fmt/format.h>

namespace metalloid::python {
namespace {

using namespace calling;

bool overlap(const Memory& a, const Memory& b) {
  return a.isOnGpu == b.isOnGpu && std::less()(a.data, b.data + b.size) && std::less()(b.data, a.data + a.size);
}

// An array of textures or samplers takes a list or a tuple, in which None leaves one unbound.
template <class Convert> auto elementsOf(const Parameter& parameter, nb::handle object, Convert convert) {
  std::vector<decltype(convert(object))> elements;
  const bool isList = nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
  if (parameter.arrayLength > 1 && (!isList || nb::len(object) != parameter.arrayLength))
    throw WrongType(fmt::format("it needs a list of {}", parameter.arrayLength));
  if (!isList || nb::len(object) != parameter.arrayLength) return elements = {convert(object)};
  for (const nb::handle each : object) elements.push_back(each.is_none() ? nullptr : convert(each));
  return elements;
}

NS::SharedPtr<MTL::SamplerDescriptor> samplerFor(nb::handle object) {
  if (!nb::isinstance<Sampler>(object))
    throw WrongType(fmt::format("it needs what metalloid.sampler() gives, and got {}", typeOf(object)));
  return nb::cast<Sampler&>(object).descriptor;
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
  }

  double run(bool isTimed) {
    std::vector<Argument> arguments(objects_.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = kernel_.parameters()[i];
      arguments[i] =
          concerning([&] { return kernel_.subject(parameter); }, [&] { return convert(parameter, objects_[i]); });
    }
    if (const auto size = grids_ == 0 ? kernel_.defaultGrid(arguments) : std::nullopt)
      grid_.size = *size;
    else if (grids_ != 1)
      throw WrongType(fmt::format("{} needs either grid= or threadgroups=", kernel_.name()));
    shareOverwrittenValues(arguments);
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
      if (object.is_none()) return;
      grid_.size = sizeOf(name, object);
      grid_.countsThreadgroups = name != "grid";
      ++grids_;
    } else if (nb::handle& slot = objects_[kernel_.positionOf(name)]; !slot.is_valid()) {
      slot = object;
    } else {
      throw WrongType(fmt::format("{}: parameter '{}' is given twice", kernel_.name(), name));
    }
  }

  // A copy of a small array would not show what the kernel writes to it through another argument.
  void shareOverwrittenValues(std::vector<Argument>& arguments) const {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].kind != Argument::Kind::Array || !kernel_.parameters()[i].isWritten) continue;
      for (Argument& other : arguments)
        if (other.kind == Argument::Kind::Value && overlap(other.memory, arguments[i].memory))
          other.kind = Argument::Kind::Array;
    }
  }

  MTL::Size sizeOf(std::string_view option, nb::handle object) const {
    return concerning([&] { return fmt::format("{}: {}", kernel_.name(), option); },
                      [&] {
                        std::vector<uint64_t> counts = countsOf(object, 3);
                        counts.resize(3, 1);
                        return MTL::Size(counts[0], counts[1], counts[2]);
                      });
  }

  Argument convert(const Parameter& parameter, nb::handle object) {
    if (!object.is_valid()) throw WrongType(fmt::format("it is missing from the call of {}", kernel_.signature()));
    if (object.is_none()) return {};
    switch (parameter.kind) {
    case Parameter::Kind::Buffer: return bufferFor(parameter, object);
    case Parameter::Kind::ThreadgroupMemory: return threadgroupMemory(parameter, countsOf(object, 1)[0]);
    case Parameter::Kind::Texture:
      return {.kind = Argument::Kind::Textures,
              .images = elementsOf(parameter, object, [&](nb::handle each) { return imageFor(parameter, each); })};
    case Parameter::Kind::Sampler:
      return {.kind = Argument::Kind::Samplers, .samplers = elementsOf(parameter, object, samplerFor)};
    }
    __builtin_unreachable();
  }

  std::shared_ptr<Image> imageFor(const Parameter& parameter, nb::handle object) {
    const Texture given = nb::isinstance<Texture>(object) ? nb::cast<Texture&>(object) : Texture{nb::borrow(object)};
    const std::optional<Array> array = Array::of(given.array);
    if (!array) throw WrongType(fmt::format("it needs an array, and got {}", typeOf(given.array)));
    if (parameter.isWritten) array->requireWritable();
    owners_.push_back(array->owner);
    placement_.add(*array);
    return std::make_shared<Image>(
        parameter, StridedArray{array->data, array->scalar, array->shape, array->strides, array->gpu.has_value()},
        given.options);
  }

  Argument bufferFor(const Parameter& parameter, nb::handle object) {
    if (isLiteral(object)) return fromNumbers(parameter, object);
    std::optional<Array> array = Array::of(object);
    if (!array && nb::isinstance<Strided>(object)) return fromOwnMemory(parameter, nb::cast<Strided&>(object).view);
    if (!array) throw WrongType(fmt::format("it needs an array or numbers, and got {}", typeOf(object)));
    const bool isNumber = array->shape.empty() && holdsNumbers(*array);
    if (isNumber && !parameter.isWritten && !parameter.element.isOpaque()) return fromNumbers(parameter, object);
    if (nb::isinstance<nb::bytes>(object))
      parameter.requireRoom(array->bytes());
    else
      parameter.requireFit(array->form());
    return fromArray(parameter, *array);
  }

  Argument fromNumbers(const Parameter& parameter, nb::handle object) {
    if (parameter.isWritten)
      throw WrongType(fmt::format("it is written to, so it needs an array, and got {}", typeOf(object)));
    const auto bytes = std::make_shared<std::vector<std::byte>>(parameter.element.pack(numbersOf(object)));
    parameter.requireRoom(bytes->size());
    owners_.push_back(bytes);
    const bool isSmall = bytes->size() <= largestValue;
    if (!isSmall) placement_.add({});
    return {isSmall ? Argument::Kind::Value : Argument::Kind::Array, {bytes->data(), bytes->size()}};
  }

  Argument fromArray(const Parameter& parameter, Array& array) {
    array.prepare(parameter.alignment, parameter.isWritten);
    // A kernel takes no strides for a reference.
    if (array.isPacked && parameter.isUsed && !parameter.isReference)
      nb::module_::import_("metalloid._errors").attr("warn_of_packing")(kernel_.subject(parameter).c_str());
    owners_.push_back(array.owner);
    if (parameter.isReference && !parameter.isWritten && !array.gpu && array.bytes() <= largestValue)
      return {Argument::Kind::Value, array.memory()};
    placement_.add(array);
    return {Argument::Kind::Array, array.memory()};
  }

  Argument fromOwnMemory(const Parameter& parameter, nb::handle view) {
    const std::optional<Array> array = Array::of(view);
    if (!array) throw WrongType(fmt::format("strided() needs an array, and got {}", typeOf(view)));
    const Memory memory = array->ownMemory(parameter.alignment, parameter.isWritten);
    const size_t offset = array->data - memory.data;
    ArrayForm form = array->form();
    // The strides say how far apart the rows lie.
    if (!array->isContiguous()) form.rowLength = 0;
    parameter.requireFit(form);
    parameter.requireRoom(memory.size - offset);
    owners_.push_back(array->owner);
    placement_.add(*array);
    return {Argument::Kind::Array, memory, offset};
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

double call(Kernel& kernel, const nb::tuple& positional, const nb::dict& named, nb::handle device, bool isTimed) {
  Call call(kernel, device);
  call.take(positional, named);
  return call.run(isTimed);
}

} // namespace metalloid::python
