// The types of a kernel's data, and numbers in their form.
#pragma once

#include <Metal/Metal.hpp>

#include <span>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace metalloid::calling {

// An argument of the wrong type or kind. A wrong value is any other std::invalid_argument.
struct WrongType : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

using Number = std::variant<int64_t, uint64_t, double>;

struct Scalar {
  // Most have the letters that NumPy gives them.
  enum Kind : char {
    Bool = 'b',
    Signed = 'i',
    Unsigned = 'u',
    Float = 'f',
    BrainFloat = 'E',
    Complex = 'c',
    Opaque = 'V'
  };

  Kind kind = Opaque;
  size_t size = 1;

  bool operator==(const Scalar&) const = default;

  // As "float32".
  std::string name() const;

  // Throws if the number is of the wrong kind, or out of range.
  void store(Number number, std::byte* to) const;
  Number load(const std::byte* from) const;

  // The shortest text that reads back as the same value.
  std::string text(const std::byte* from) const;
};

// What a parameter points or refers to: a scalar, a vector, a matrix of columns, or something opaque.
struct Element {
  Element(MTL::DataType type, std::string declaredName, size_t declaredSize);

  bool isOpaque() const { return scalar.kind == Scalar::Opaque; }
  size_t numbers() const { return rows * columns; }

  // Where the nth number of an array of these lies. A column of three has the room of four, unless it is packed.
  size_t offsetOf(size_t n) const { return n / rows * (size / columns) + n % rows * scalar.size; }

  // Whole elements from their numbers, a column at a time.
  std::vector<std::byte> pack(std::span<const Number> values) const;

  std::string name; // as the source spells it
  size_t size;
  Scalar scalar;
  size_t rows = 1, columns = 1;
};

} // namespace metalloid::calling
