// A Python call of a kernel.
#pragma once

#include "array.hpp"
#include "calling/kernel.hpp"

namespace metalloid::python {

// A number, or nested lists and tuples of them, in order.
std::vector<calling::Number> numbersOf(nb::handle object);

// Null for None.
MTL::Device* deviceNamed(nb::handle name);

// `named` holds arguments, and the options grid, threadgroups, threadgroup and device. Returns seconds if `isTimed`.
double call(calling::Kernel& kernel, const nb::tuple& positional, const nb::dict& named, nb::handle device,
            bool isTimed);

} // namespace metalloid::python
