#include "foundation/values/date.hpp"

#include "foundation/ids.hpp"

#include <CoreFoundation/CFDate.h>
#import <Foundation/NSTimeZone.h>

using namespace metalloid::runtime;

namespace {

// The years 1 and 4001.
constexpr NSTimeInterval earliest = -63114076800, latest = 63113904000;

} // namespace

const CFTimeInterval kCFAbsoluteTimeIntervalSince1970 = NSTimeIntervalSince1970;

// The seconds are rebased first, since a double that counts from 1970 would lose a bit.
CFAbsoluteTime CFAbsoluteTimeGetCurrent() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return double(now.tv_sec) - NSTimeIntervalSince1970 + double(now.tv_nsec) * 1e-9;
}

timespec metalloid::runtime::timespecOf(NSDate* date) {
  const double seconds = std::fmin(std::fmax(date.timeIntervalSinceReferenceDate, earliest), latest);
  const double whole = std::floor(seconds);
  return {time_t(whole + NSTimeIntervalSince1970), std::min(long((seconds - whole) * 1e9), 999'999'999L)};
}

@implementation NSDate

+ (instancetype)date {
  return [[self new] autorelease];
}

+ (NSDate*)now {
  return [self date];
}

+ (NSDate*)distantFuture {
  return [self dateWithTimeIntervalSinceReferenceDate:latest];
}

+ (NSDate*)distantPast {
  return [self dateWithTimeIntervalSinceReferenceDate:earliest];
}

+ (NSTimeInterval)timeIntervalSinceReferenceDate {
  return CFAbsoluteTimeGetCurrent();
}

+ (instancetype)dateWithTimeIntervalSinceNow:(NSTimeInterval)seconds {
  return [[[self alloc] initWithTimeIntervalSinceNow:seconds] autorelease];
}

+ (instancetype)dateWithTimeIntervalSince1970:(NSTimeInterval)seconds {
  return [[[self alloc] initWithTimeIntervalSince1970:seconds] autorelease];
}

+ (instancetype)dateWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds {
  return [[[self alloc] initWithTimeIntervalSinceReferenceDate:seconds] autorelease];
}

+ (instancetype)dateWithTimeInterval:(NSTimeInterval)seconds sinceDate:(NSDate*)date {
  return [self dateWithTimeIntervalSinceReferenceDate:date.timeIntervalSinceReferenceDate + seconds];
}

- (instancetype)init {
  return [self initWithTimeIntervalSinceNow:0];
}

- (instancetype)initWithTimeIntervalSinceNow:(NSTimeInterval)seconds {
  return [self initWithTimeIntervalSinceReferenceDate:CFAbsoluteTimeGetCurrent() + seconds];
}

- (instancetype)initWithTimeIntervalSince1970:(NSTimeInterval)seconds {
  return [self initWithTimeIntervalSinceReferenceDate:seconds - NSTimeIntervalSince1970];
}

- (instancetype)initWithTimeIntervalSinceReferenceDate:(NSTimeInterval)seconds {
  _timeIntervalSinceReferenceDate = seconds;
  return self;
}

- (NSTimeInterval)timeIntervalSinceNow {
  return _timeIntervalSinceReferenceDate - CFAbsoluteTimeGetCurrent();
}

- (NSTimeInterval)timeIntervalSince1970 {
  return _timeIntervalSinceReferenceDate + NSTimeIntervalSince1970;
}

- (NSTimeInterval)timeIntervalSinceDate:(NSDate*)other {
  return other ? _timeIntervalSinceReferenceDate - other.timeIntervalSinceReferenceDate : NAN;
}

- (instancetype)dateByAddingTimeInterval:(NSTimeInterval)seconds {
  return [self.class dateWithTimeInterval:seconds sinceDate:self];
}

- (NSDate*)earlierDate:(NSDate*)other {
  return [self compare:other] == NSOrderedDescending ? other : self;
}

- (NSDate*)laterDate:(NSDate*)other {
  return [self compare:other] == NSOrderedAscending ? other : self;
}

- (NSComparisonResult)compare:(NSDate*)other {
  return order([self timeIntervalSinceDate:other], 0.0);
}

- (BOOL)isEqualToDate:(NSDate*)other {
  return [self timeIntervalSinceDate:other] == 0;
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSDate.class] && [self isEqualToDate:other];
}

- (NSUInteger)hash {
  return std::hash<double>()(_timeIntervalSinceReferenceDate);
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSString*)description {
  return stringWith(formatDate(self, "yyyy-MM-dd HH:mm:ss Z", [NSTimeZone timeZoneForSecondsFromGMT:0]));
}

@end

@implementation NSTimeZone {
  std::optional<NSInteger> _offset;
}

+ (NSTimeZone*)localTimeZone {
  return [[self new] autorelease];
}

+ (NSTimeZone*)systemTimeZone {
  return self.localTimeZone;
}

+ (NSTimeZone*)defaultTimeZone {
  return self.localTimeZone;
}

+ (instancetype)timeZoneForSecondsFromGMT:(NSInteger)seconds {
  NSTimeZone* zone = self.localTimeZone;
  zone->_offset = seconds;
  return zone;
}

+ (instancetype)timeZoneWithName:(NSString*)name {
  return [name isEqual:@"UTC"] || [name isEqual:@"GMT"] ? [self timeZoneForSecondsFromGMT:0] : nil;
}

+ (instancetype)timeZoneWithAbbreviation:(NSString*)abbreviation {
  return [self timeZoneWithName:abbreviation];
}

- (NSInteger)secondsFromGMT {
  return [self secondsFromGMTForDate:NSDate.now];
}

- (NSInteger)secondsFromGMTForDate:(NSDate*)date {
  if (_offset) return *_offset;
  const time_t seconds = timespecOf(date).tv_sec;
  tm fields{};
  localtime_r(&seconds, &fields);
  return fields.tm_gmtoff;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

@end
