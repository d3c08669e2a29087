#include "foundation/text/format.hpp"
#include "foundation/values/date.hpp"

#import <Foundation/NSProcessInfo.h>

using namespace metalloid::runtime;

void NSLog(NSString* format, ...) {
  METALLOID_VARIADIC(arguments, format);
  NSLogv(format, arguments);
}

// A line is written in one piece, so that those of several threads do not mix.
void NSLogv(NSString* format, va_list arguments) {
  @autoreleasepool {
    const Text message = formatted(format ?: @"", arguments);
    std::string line =
        fmt::format("{} {}[{}:{}] {}", formatDate(NSDate.now, "yyyy-MM-dd HH:mm:ss.SSS", nil),
                    textOf(NSProcessInfo.processInfo.processName), getpid(), gettid(), message.view().utf8);
    if (!line.ends_with('\n')) line += '\n';
    std::fwrite(line.data(), 1, line.size(), stderr);
  }
}
