#include "foundation/text/format.hpp"

#import <Foundation/NSThread.h>
#include <objc/objc-exception.h>

using namespace metalloid::runtime;

NSExceptionName const NSGenericException = @"NSGenericException";
NSExceptionName const NSRangeException = @"NSRangeException";
NSExceptionName const NSInvalidArgumentException = @"NSInvalidArgumentException";
NSExceptionName const NSInternalInconsistencyException = @"NSInternalInconsistencyException";
NSExceptionName const NSMallocException = @"NSMallocException";

namespace {

std::atomic<NSUncaughtExceptionHandler*> uncaughtHandler;

[[noreturn]] void throwException(Class type, NSExceptionName name, NSString* reason) {
  [[type exceptionWithName:name reason:reason userInfo:nil] raise];
  __builtin_unreachable();
}

} // namespace

NSUncaughtExceptionHandler* NSGetUncaughtExceptionHandler() { return uncaughtHandler; }

void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler* handler) {
  uncaughtHandler = handler;
  objc_setUncaughtExceptionHandler([](id exception) {
    if (NSUncaughtExceptionHandler* current = uncaughtHandler) current(exception);
  });
}

void metalloid::runtime::raiseException(NSExceptionName name, std::string_view cause, const char* call) {
  throwException(NSException.class, name, stringWith(fmt::format("*** {}: {}", call, cause)));
}

void NSFailAssertion(const char* function, const char* file, int line, NSString* format, ...) {
  METALLOID_VARIADIC(arguments, format);
  NSLog(@"*** Assertion failure in %s, %s:%d", function, file, line);
  throwException(NSException.class, NSInternalInconsistencyException, stringWith(formatted(format ?: @"", arguments)));
}

@implementation NSException

+ (instancetype)exceptionWithName:(NSExceptionName)name reason:(NSString*)reason userInfo:(NSDictionary*)userInfo {
  return [[[self alloc] initWithName:name reason:reason userInfo:userInfo] autorelease];
}

- (instancetype)initWithName:(NSExceptionName)name reason:(NSString*)reason userInfo:(NSDictionary*)userInfo {
  _name = [name copy];
  _reason = [reason copy];
  _userInfo = [userInfo copy];
  _callStackSymbols = [NSThread.callStackSymbols copy];
  return self;
}

- (void)dealloc {
  [_name release];
  [_reason release];
  [_userInfo release];
  [_callStackSymbols release];
  [super dealloc];
}

+ (void)raise:(NSExceptionName)name format:(NSString*)format, ... {
  METALLOID_VARIADIC(arguments, format);
  [self raise:name format:format arguments:arguments];
}

+ (void)raise:(NSExceptionName)name format:(NSString*)format arguments:(va_list)arguments {
  throwException(self, name, stringWith(formatted(format, arguments)));
}

- (void)raise {
  @throw self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSString*)description {
  return _reason ?: _name;
}

@end
