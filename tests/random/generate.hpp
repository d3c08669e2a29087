#pragma once

#include "reference.hpp"

namespace metalloid::test::random {

// A random kernel whose results the execution rules fix. A seed always gives the same one.
Trial generate(uint64_t seed);

} // namespace metalloid::test::random
