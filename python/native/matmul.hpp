#pragma once

#include "array.hpp"

namespace metalloid::python {

// Writes the product of two matrices, or of two stacks of them, to `result`. The caller has matched their shapes.
void multiply(nb::handle left, nb::handle right, nb::handle result, nb::handle device);

} // namespace metalloid::python
