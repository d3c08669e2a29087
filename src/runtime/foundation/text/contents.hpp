// How a string of any class gives its text, and how an `init` or a mutable string changes it.
#pragma once

#include "foundation/ids.hpp"

@interface NSString ()
- (metalloid::runtime::TextView)stringContents;
@end

namespace metalloid::runtime {

inline Text& contentsOf(NSString* string) { return stateOf(asHandle<NS::String>(string)).text; }

// Gives how many there were.
NSUInteger replaceOccurrences(NSMutableString* string, NSString* part, NSString* replacement,
                              NSStringCompareOptions options, NSRange range);

} // namespace metalloid::runtime
