// For tests in Objective-C++.
#pragma once

#include <string>

namespace metalloid::test {

// The NSException that the block raises, as "name: reason". Empty if it raises none.
std::string raised(void (^body)());

} // namespace metalloid::test
