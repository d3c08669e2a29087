// NumPy's .npy files.
#pragma once

#include "calling/fields.hpp"

namespace metalloid::command {

// In C order and the host's byte order.
struct NpyArray {
  std::string type; // as a header spells it: '<f4', or a list of fields
  calling::Scalar scalar;
  std::vector<uint64_t> shape;
  std::string bytes;
  std::vector<calling::Field> fields;
};

std::string npyTypeOf(calling::Scalar scalar);

// Throws a std::invalid_argument that says what is wrong with the file.
NpyArray parseNpy(std::string contents);
std::string npyHeader(const NpyArray& array);

} // namespace metalloid::command
