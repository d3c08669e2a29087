#include "foundation/ids.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSProcessInfo.h>
#import <Foundation/NSUserDefaults.h>
#import <Foundation/NSValue.h>

using namespace metalloid::runtime;

@implementation NSUserDefaults {
  NSMutableDictionary *_arguments, *_values, *_registered;
}

+ (NSUserDefaults*)standardUserDefaults {
  static NSUserDefaults* const defaults = [NSUserDefaults new];
  return defaults;
}

- (instancetype)init {
  _arguments = [NSMutableDictionary new];
  _values = [NSMutableDictionary new];
  _registered = [NSMutableDictionary new];
  NSArray<NSString*>* words = NSProcessInfo.processInfo.arguments;
  for (NSUInteger i = 1; i + 1 < words.count; ++i)
    if (NSString* option = words[i]; [option hasPrefix:@"-"]) _arguments[[option substringFromIndex:1]] = words[++i];
  return self;
}

- (void)dealloc {
  [_arguments release];
  [_values release];
  [_registered release];
  [super dealloc];
}

- (void)registerDefaults:(NSDictionary*)defaults {
  @synchronized(self) {
    [_registered addEntriesFromDictionary:defaults];
  }
}

- (void)setObject:(id)value forKey:(NSString*)key {
  @synchronized(self) {
    _values[key] = [[value copy] autorelease];
  }
}

- (id)objectForKey:(NSString*)key {
  @synchronized(self) {
    return [[_arguments[key] ?: _values[key] ?: _registered[key] retain] autorelease];
  }
}

- (NSString*)stringForKey:(NSString*)key {
  const id value = [self objectForKey:key];
  return [value isKindOfClass:NSString.class] || [value isKindOfClass:NSNumber.class] ? [value description] : nil;
}

- (NSInteger)integerForKey:(NSString*)key {
  return [self stringForKey:key].integerValue;
}

- (float)floatForKey:(NSString*)key {
  return [self stringForKey:key].floatValue;
}

- (double)doubleForKey:(NSString*)key {
  return [self stringForKey:key].doubleValue;
}

- (BOOL)boolForKey:(NSString*)key {
  return [self stringForKey:key].boolValue;
}

@end
