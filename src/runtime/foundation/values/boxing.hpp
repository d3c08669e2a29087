// Values of C's types as objects. A type is a string from @encode.
#pragma once

#import <Foundation/NSValue.h>

#include <string_view>

@interface NSValue ()
- (std::string_view)valueBytes;
@end

namespace metalloid::runtime {

size_t sizeOfType(const char* type);

// An object stands for itself, a scalar becomes an NSNumber, and anything else an NSValue.
id boxed(const void* bytes, const char* type);
void unbox(id value, void* bytes, const char* type);

} // namespace metalloid::runtime
