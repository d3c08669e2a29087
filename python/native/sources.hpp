// The ways in which another library shows its array. Each gives nothing for an object that does not offer it.
#pragma once

#include "array.hpp"

namespace metalloid::python {

std::optional<Array> throughBufferProtocol(nb::handle object);
std::optional<Array> throughDLPack(nb::handle object);

} // namespace metalloid::python
