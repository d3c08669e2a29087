// Descriptors that are parts of other descriptors.
#pragma once

#include "foundation/object.hpp"

#include <array>

namespace metalloid::runtime {

// It is made when it is first asked for, and a copy of its owner gets a copy of it.
template <class Public> class Part {
public:
  Part() = default;
  Part(const Part& other) { set(other.find()); }
  Part& operator=(const Part& other) {
    if (this != &other) set(other.find());
    return *this;
  }

  Public* find() const { return object_.get(); }
  Public* get() {
    if (!object_) object_ = make<Public>();
    return object_.get();
  }
  void set(const Public* model) { object_ = model ? make<Public>(stateOf(model)) : nullptr; }

private:
  Ref<Public> object_;
};

template <class Element, size_t count> struct PartArray : Object {
  Part<Element>& at(size_t index) { return parts[checkedPlace(index, count)]; }

  std::array<Part<Element>, count> parts;
};

} // namespace metalloid::runtime

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define METALLOID_PART_ARRAY(Class, Element)                                                                           \
  METALLOID_ALLOC_AND_INIT(Class)                                                                                      \
  Element* Class::object(NS::UInteger index) {                                                                         \
    return with(this, [&](auto& self) { return self.at(index).get(); });                                               \
  }                                                                                                                    \
  void Class::setObject(const Element* element, NS::UInteger index) {                                                  \
    with(this, [&](auto& self) { self.at(index).set(element); });                                                      \
  }
// NOLINTEND(bugprone-macro-parentheses)
