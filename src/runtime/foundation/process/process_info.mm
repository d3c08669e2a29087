#include "darwin/macos_release.hpp"
#include "engine/device.hpp"
#include "foundation/ids.hpp"
#include "support/quota.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSBundle.h>
#import <Foundation/NSPathUtilities.h>
#import <Foundation/NSProcessInfo.h>
#import <Foundation/NSUUID.h>

using namespace metalloid::runtime;

NSNotificationName const NSProcessInfoThermalStateDidChangeNotification =
    @"NSProcessInfoThermalStateDidChangeNotification";
NSNotificationName const NSProcessInfoPowerStateDidChangeNotification = @"NSProcessInfoPowerStateDidChangeNotification";

namespace {

std::span<char*> commandLine;

// The C library gives each initializer the arguments of `main`.
[[gnu::constructor]] void keepCommandLine(int count, char** arguments) { commandLine = {arguments, size_t(count)}; }

} // namespace

@implementation NSProcessInfo

+ (NSProcessInfo*)processInfo {
  static NSProcessInfo* const info = [NSProcessInfo new];
  return info;
}

- (instancetype)init {
  @autoreleasepool {
    self.processName = stringWith(program_invocation_short_name);
  }
  return self;
}

- (void)dealloc {
  [_processName release];
  [super dealloc];
}

// As on macOS, the first is a full path unless the program was found on the PATH.
- (NSArray<NSString*>*)arguments {
  NSMutableArray* arguments = [NSMutableArray array];
  for (const char* argument : commandLine)
    if (argument) [arguments addObject:stringWith(argument)];
  if ([arguments.firstObject containsString:@"/"] && ![arguments[0] isAbsolutePath])
    arguments[0] = NSBundle.mainBundle.executablePath ?: arguments[0];
  return arguments;
}

- (NSDictionary<NSString*, NSString*>*)environment {
  NSMutableDictionary* variables = [NSMutableDictionary dictionary];
  for (char** entry = environ; entry && *entry; ++entry)
    if (const char* equals = std::strchr(*entry, '='))
      variables[stringWith(std::string_view(*entry, equals - *entry))] = stringWith(equals + 1);
  return variables;
}

- (int)processIdentifier {
  return getpid();
}

- (NSString*)globallyUniqueString {
  return [NSString stringWithFormat:@"%@-%d", NSUUID.UUID, getpid()];
}

- (NSString*)hostName {
  char name[HOST_NAME_MAX + 1] = "";
  gethostname(name, HOST_NAME_MAX);
  return stringWith(name);
}

- (NSString*)userName {
  return NSUserName();
}

- (NSString*)fullUserName {
  return NSFullUserName();
}

- (NSUInteger)processorCount {
  return metalloid::usableCores();
}

- (NSUInteger)activeProcessorCount {
  return self.processorCount;
}

- (unsigned long long)physicalMemory {
  return metalloid::usableMemory();
}

- (NSTimeInterval)systemUptime {
  return metalloid::engine::secondsNow();
}

- (NSOperatingSystemVersion)operatingSystemVersion {
  const auto [major, minor, patch] = metalloid::darwin::macOsRelease().numbers;
  return {major, minor, patch};
}

- (NSString*)operatingSystemVersionString {
  const auto& release = metalloid::darwin::macOsRelease();
  return [NSString stringWithFormat:@"Version %s (Build %s)", release.version, release.build];
}

- (BOOL)isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion)version {
  const auto numbers = [](NSOperatingSystemVersion of) {
    return std::array{of.majorVersion, of.minorVersion, of.patchVersion};
  };
  return numbers(self.operatingSystemVersion) >= numbers(version);
}

- (id<NSObject>)beginActivityWithOptions:(NSActivityOptions)options reason:(NSString*)reason {
  return [[NSObject new] autorelease];
}

- (void)endActivity:(id<NSObject>)activity {
}

- (void)performActivityWithOptions:(NSActivityOptions)options reason:(NSString*)reason usingBlock:(void (^)())block {
  notNil(block, "block")();
}

- (void)disableSuddenTermination {
}

- (void)enableSuddenTermination {
}

- (void)disableAutomaticTermination:(NSString*)reason {
}

- (void)enableAutomaticTermination:(NSString*)reason {
}

@end
