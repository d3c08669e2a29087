#pragma once

#include "reference.hpp"

#include <functional>

namespace metalloid::test::random {

// The smallest kernel found that is still defined and still `fails`, which is asked at most `attempts` times.
Trial shrink(Trial trial, const std::function<bool(const Trial&)>& fails, unsigned attempts);

} // namespace metalloid::test::random
