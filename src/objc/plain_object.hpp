#pragma once

#include "objc/object.hpp"

namespace metalloid::objc {

// An instance of a class that has no C++ twin.
struct PlainObject : Object {
  size_t hash() const override;
  bool equals(const Object& other) const override;
  std::string description() const override;
  Object* copy() override;
  bool sendsMessages() const override { return true; }
};

} // namespace metalloid::objc
