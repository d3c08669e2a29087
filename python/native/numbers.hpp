// Python's numbers, and those of small arrays.
#pragma once

#include "array.hpp"

namespace metalloid::python {

// A number, or nested lists and tuples of them.
bool isLiteral(nb::handle object);

// Whether `numbersOf` can read it.
bool holdsNumbers(const Array& array);

// In order. An array on the host counts as a list.
std::vector<calling::Number> numbersOf(nb::handle object);

// One to `most` integers, none negative.
std::vector<uint64_t> countsOf(nb::handle object, size_t most);

inline std::string typeOf(nb::handle object) { return nb::type_name(object.type()).c_str(); }

} // namespace metalloid::python
