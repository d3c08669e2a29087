#include "foundation/ids.hpp"

#import <Foundation/NSDictionary.h>
#import <Foundation/NSError.h>
#include <fmt/ranges.h>

using namespace metalloid::runtime;

NSErrorDomain const NSCocoaErrorDomain = @"NSCocoaErrorDomain";
NSErrorDomain const NSPOSIXErrorDomain = @"NSPOSIXErrorDomain";
NSErrorDomain const NSOSStatusErrorDomain = @"NSOSStatusErrorDomain";
NSErrorDomain const NSMachErrorDomain = @"NSMachErrorDomain";

NSErrorUserInfoKey const NSDebugDescriptionErrorKey = @"NSDebugDescription";
NSErrorUserInfoKey const NSFilePathErrorKey = @"NSFilePath";
NSErrorUserInfoKey const NSHelpAnchorErrorKey = @"NSHelpAnchor";
NSErrorUserInfoKey const NSLocalizedDescriptionKey = @"NSLocalizedDescription";
NSErrorUserInfoKey const NSLocalizedFailureErrorKey = @"NSLocalizedFailure";
NSErrorUserInfoKey const NSLocalizedFailureReasonErrorKey = @"NSLocalizedFailureReason";
NSErrorUserInfoKey const NSLocalizedRecoveryOptionsErrorKey = @"NSLocalizedRecoveryOptions";
NSErrorUserInfoKey const NSLocalizedRecoverySuggestionErrorKey = @"NSLocalizedRecoverySuggestion";
NSErrorUserInfoKey const NSRecoveryAttempterErrorKey = @"NSRecoveryAttempter";
NSErrorUserInfoKey const NSStringEncodingErrorKey = @"NSStringEncoding";
NSErrorUserInfoKey const NSUnderlyingErrorKey = @"NSUnderlyingError";
NSErrorUserInfoKey const NSURLErrorKey = @"NSURL";

@implementation NSError

+ (instancetype)errorWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(NSDictionary*)userInfo {
  return [[[self alloc] initWithDomain:domain code:code userInfo:userInfo] autorelease];
}

- (instancetype)initWithDomain:(NSErrorDomain)domain code:(NSInteger)code userInfo:(NSDictionary*)userInfo {
  return asId(asHandle<NS::Error>(self)->init(asHandle<NS::String>(domain), code, asHandle<NS::Dictionary>(userInfo)));
}

- (NSErrorDomain)domain {
  return asId(asHandle<NS::Error>(self)->domain());
}

- (NSInteger)code {
  return asHandle<NS::Error>(self)->code();
}

- (NSDictionary*)userInfo {
  return asId(asHandle<NS::Error>(self)->userInfo()) ?: @{};
}

- (NSString*)localizedDescription {
  if (NSString* given = self.userInfo[NSLocalizedDescriptionKey]) return given;
  NSString* failure = self.userInfo[NSLocalizedFailureErrorKey] ?: @"The operation couldn’t be completed.";
  if (NSString* reason = self.localizedFailureReason) return [NSString stringWithFormat:@"%@ %@", failure, reason];
  return [NSString stringWithFormat:@"%@ (%@ error %ld.)", failure, self.domain, self.code];
}

- (NSString*)localizedFailureReason {
  if (NSString* given = self.userInfo[NSLocalizedFailureReasonErrorKey]) return given;
  return [self.domain isEqual:NSPOSIXErrorDomain] ? stringWith(std::generic_category().message(self.code)) : nil;
}

- (NSString*)localizedRecoverySuggestion {
  return self.userInfo[NSLocalizedRecoverySuggestionErrorKey];
}

- (NSArray<NSString*>*)localizedRecoveryOptions {
  return self.userInfo[NSLocalizedRecoveryOptionsErrorKey];
}

- (NSString*)description {
  NSDictionary* details = self.userInfo;
  id message = details[NSLocalizedDescriptionKey] ?: self.localizedFailureReason ?: details[NSDebugDescriptionErrorKey];
  NSString* origin = [NSString stringWithFormat:@"Error Domain=%@ Code=%ld \"%@\"", self.domain, self.code, message];
  if (details.count == 0) return origin;
  std::vector<std::string_view> parts;
  for (id key in details) parts.push_back(textOf([NSString stringWithFormat:@"%@=%@", key, details[key]]));
  return stringWith(fmt::format("{} UserInfo={{{}}}", textOf(origin), fmt::join(parts, ", ")));
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSUInteger)hash {
  return self.domain.hash ^ self.code;
}

- (BOOL)isEqual:(id)other {
  NSError* error = [other isKindOfClass:NSError.class] ? other : nil;
  return error == self ||
         ([error.domain isEqual:self.domain] && error.code == self.code && [error.userInfo isEqual:self.userInfo]);
}

@end

METALLOID_OBJC_CLASS(NS::Error, NSError)
