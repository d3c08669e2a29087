// Transfers that go on after a signal or a short count. Where one fails, errno says why.
#pragma once

#include "foundation/files/errors.hpp"

#import <Foundation/NSData.h>

namespace metalloid::runtime {

// Reads as far as the end or the limit. Nil for a failure.
NSMutableData* readUpTo(int descriptor, size_t limit = SIZE_MAX);
bool writeAll(int descriptor, std::string_view bytes);

} // namespace metalloid::runtime
