#pragma once

#include "foundation/object.hpp"

#include <variant>

namespace metalloid::runtime {

template <> struct State<NS::Number> : Object {
  template <class T> T as() const {
    return std::visit([](auto number) { return static_cast<T>(number); }, value);
  }

  size_t hash() const override { return std::hash<double>()(as<double>()); }
  bool equals(const Object& other) const override;
  std::string description() const override;

  std::variant<int, bool, char, unsigned char, short, unsigned short, unsigned, long, unsigned long, long long,
               unsigned long long, float, double>
      value;
};

} // namespace metalloid::runtime
