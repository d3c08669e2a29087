// A Python call of a kernel.
#pragma once

#include "array.hpp"
#include "calling/kernel.hpp"

namespace metalloid::python {

// `named` holds arguments, and the options grid, threadgroups, threadgroup and device. Returns seconds if `isTimed`.
double call(calling::Kernel& kernel, const nb::tuple& positional, const nb::dict& named, nb::handle device,
            bool isTimed);

} // namespace metalloid::python
