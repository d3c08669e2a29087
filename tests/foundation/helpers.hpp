#pragma once

#include "raised.hpp"

#import <Foundation/Foundation.h>
#include <gtest/gtest.h>

namespace metalloid::test {

inline std::string text(id object) { return object ? [object description].UTF8String : "nil"; }
inline std::string text(NSRange range) {
  return range.location == NSNotFound ? "none" : text(NSStringFromRange(range));
}

// An array's elements on one line.
inline std::string list(NSArray* array) { return text([array componentsJoinedByString:@"|"]); }

inline NSData* bytes(std::string_view contents) {
  return [NSData dataWithBytes:contents.data() length:contents.size()];
}

} // namespace metalloid::test

// The expression comes last, since a message may hold commas.
#define EXPECT_TEXT(wanted, ...) EXPECT_EQ(text(__VA_ARGS__), wanted)
#define EXPECT_LIST(wanted, ...) EXPECT_EQ(list(__VA_ARGS__), wanted)
#define EXPECT_RAISES(name, ...)                                                                                       \
  do {                                                                                                                 \
    const std::string exception = raised(^{                                                                            \
      (void)(__VA_ARGS__);                                                                                             \
    });                                                                                                                \
    EXPECT_EQ(exception.substr(0, exception.find(':')), text(name)) << #__VA_ARGS__;                                   \
  } while (false)
