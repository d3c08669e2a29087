#include "foundation/collections/elements.hpp"

#import <Foundation/NSKeyValueCoding.h>
#import <Foundation/NSSortDescriptor.h>
#include <objc/message.h>

using namespace metalloid::runtime;

NSComparisonResult metalloid::runtime::compareBy(SEL selector, id left, id right) {
  return reinterpret_cast<NSComparisonResult (*)(id, SEL, id)>(objc_msgSend)(left, selector, right);
}

@implementation NSArray (NSSorting)

// A list's sort stays within its elements whatever the comparator answers, which std::stable_sort does not promise.
- (NSArray*)sortedArrayUsingComparator:(NSComparator)comparator {
  notNil(comparator, "comparator");
  const Objects& objects = arrayState(self).objects;
  std::list<Ref<NS::Object>> list(objects.begin(), objects.end());
  list.sort([&](const auto& later, const auto& earlier) { return comparator(asId(earlier), asId(later)) > 0; });
  return arrayWith(Objects(list.begin(), list.end()));
}

- (NSArray*)sortedArrayWithOptions:(NSSortOptions)options usingComparator:(NSComparator)comparator {
  return [self sortedArrayUsingComparator:comparator];
}

- (NSArray*)sortedArrayUsingSelector:(SEL)selector {
  return [self sortedArrayUsingComparator:^(id left, id right) {
    return compareBy(selector, left, right);
  }];
}

- (NSArray*)sortedArrayUsingFunction:(NSInteger (*)(id, id, void*))function context:(void*)context {
  return [self sortedArrayUsingComparator:^(id left, id right) {
    return order(function(left, right, context), 0L);
  }];
}

- (NSArray*)sortedArrayUsingDescriptors:(NSArray<NSSortDescriptor*>*)descriptors {
  return [self sortedArrayUsingComparator:^(id left, id right) {
    for (NSSortDescriptor* descriptor in descriptors)
      if (const NSComparisonResult result = [descriptor compareObject:left toObject:right]) return result;
    return NSOrderedSame;
  }];
}

@end

@implementation NSMutableArray (NSSorting)

- (void)sortUsingComparator:(NSComparator)comparator {
  [self setArray:[self sortedArrayUsingComparator:comparator]];
}

- (void)sortWithOptions:(NSSortOptions)options usingComparator:(NSComparator)comparator {
  [self sortUsingComparator:comparator];
}

- (void)sortUsingSelector:(SEL)selector {
  [self setArray:[self sortedArrayUsingSelector:selector]];
}

- (void)sortUsingFunction:(NSInteger (*)(id, id, void*))function context:(void*)context {
  [self setArray:[self sortedArrayUsingFunction:function context:context]];
}

- (void)sortUsingDescriptors:(NSArray<NSSortDescriptor*>*)descriptors {
  [self setArray:[self sortedArrayUsingDescriptors:descriptors]];
}

@end

@implementation NSSortDescriptor {
  NSComparator _comparator;
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending {
  return [[[self alloc] initWithKey:key ascending:ascending] autorelease];
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending selector:(SEL)selector {
  const NSComparator comparator = ^(id left, id right) {
    return compareBy(selector, left, right);
  };
  return [self sortDescriptorWithKey:key ascending:ascending comparator:comparator];
}

+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending comparator:(NSComparator)comparator {
  return [[[self alloc] autorelease] initWithKey:key ascending:ascending comparator:comparator];
}

- (instancetype)initWithKey:(NSString*)key ascending:(BOOL)ascending {
  const NSComparator comparator = ^(id left, id right) {
    return compareBy(@selector(compare:), left, right);
  };
  return [self initWithKey:key ascending:ascending comparator:comparator];
}

- (instancetype)initWithKey:(NSString*)key ascending:(BOOL)ascending comparator:(NSComparator)comparator {
  _key = [key copy];
  _ascending = ascending;
  _comparator = [notNil(comparator, "comparator") copy];
  return self;
}

- (void)dealloc {
  [_key release];
  [_comparator release];
  [super dealloc];
}

- (NSComparisonResult)compareObject:(id)left toObject:(id)right {
  if (!_ascending) std::swap(left, right);
  return _key ? _comparator([left valueForKeyPath:_key], [right valueForKeyPath:_key]) : _comparator(left, right);
}

@end
