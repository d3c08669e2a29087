#include "helpers.hpp"

#include <set>

@interface Timing : NSObject
@property(copy) NSString* name;
@property double seconds;
@property(getter=isValid) BOOL valid;
@property NSRange span;
@end

@implementation Timing
@end

namespace metalloid::test {
namespace {

Timing* timing(NSString* name, double seconds) {
  Timing* made = [Timing new];
  made.name = name;
  made.seconds = seconds;
  return made;
}

TEST(Arrays, AreReadSearchedAndJoined) {
  NSArray<NSString*>* array = [NSArray arrayWithObjects:@"a", @"b", @"c", @"b", nil];
  EXPECT_LIST("a|b|c", @[ array.firstObject, array.lastObject, array[2] ]);
  EXPECT_EQ([array indexOfObject:[@"b" mutableCopy]], 1U);
  EXPECT_EQ([array indexOfObject:@"z"], NSUInteger(NSNotFound));
  EXPECT_LIST("b|c|d", [[array subarrayWithRange:NSMakeRange(1, 2)] arrayByAddingObject:@"d"]);
  EXPECT_LIST("b|c|b|a", array.reverseObjectEnumerator.allObjects);
  const auto isB = ^(NSString* string, NSUInteger, BOOL*) {
    return [string isEqual:@"b"];
  };
  EXPECT_EQ([array indexOfObjectPassingTest:isB], 1U);
  EXPECT_LIST("b|b", [array objectsAtIndexes:[array indexesOfObjectsPassingTest:isB]]);
  EXPECT_TRUE([array isEqualToArray:[array mutableCopy]] && ![array isEqual:@"a"] && !@[].lastObject);
  EXPECT_EQ(raised(^{
              (void)array[4];
            }),
            "NSRangeException: *** -[NSArray objectAtIndex:]: index 4 beyond bounds [0 .. 3]");
  const id nothing = nil;
  EXPECT_RAISES(NSInvalidArgumentException, @[ @1, nothing ]);
  EXPECT_RAISES(NSInvalidArgumentException, [NSArray arrayWithArray:(NSArray*)@"a"]);
}

TEST(Arrays, MutableOnesChangeAndTheirCopiesDoNot) {
  NSMutableArray* array = [@[ @1, @2 ] mutableCopy];
  NSArray* copy = [array copy];
  [array addObjectsFromArray:array];
  [array insertObject:@0 atIndex:0];
  array[5] = @9;
  array[1] = @8;
  [array exchangeObjectAtIndex:0 withObjectAtIndex:5];
  EXPECT_LIST("9|8|2|1|2|0", array);
  [array removeObject:@2.0];
  [array removeObjectsAtIndexes:[NSIndexSet indexSetWithIndex:1]];
  [array removeLastObject];
  EXPECT_LIST("9|1", array);
  [array removeObjectsInArray:copy];
  EXPECT_LIST("9", array);
  EXPECT_LIST("1|2", copy);
  EXPECT_RAISES(NSRangeException, array[2] = @1);
  EXPECT_RAISES(NSRangeException, [array removeObjectAtIndex:1]);
  EXPECT_RAISES(NSInvalidArgumentException, [array addObject:nil]);
  EXPECT_RAISES(NSInvalidArgumentException, [(NSMutableArray*)copy addObject:@1]);
}

TEST(Arrays, SortStablyWhateverTheComparatorAnswers) {
  NSArray* timings = @[ timing(@"c", 2), timing(@"a", 1), timing(@"b", 2) ];
  NSSortDescriptor* slowest = [NSSortDescriptor sortDescriptorWithKey:@"seconds" ascending:NO];
  NSSortDescriptor* byName = [NSSortDescriptor sortDescriptorWithKey:@"name" ascending:YES];
  EXPECT_LIST("c|b|a", [[timings sortedArrayUsingDescriptors:@[ slowest ]] valueForKey:@"name"]);
  EXPECT_LIST("b|c|a", [[timings sortedArrayUsingDescriptors:@[ slowest, byName ]] valueForKey:@"name"]);
  NSMutableArray<NSNumber*>* numbers = [NSMutableArray array];
  for (int i = 0; i < 100; ++i) [numbers addObject:@(i * 37 % 100)];
  [numbers sortUsingComparator:^(id, id) {
    return NSOrderedDescending;
  }];
  [numbers sortUsingComparator:^(NSNumber* a, NSNumber* b) {
    return NSComparisonResult(a.intValue > b.intValue);
  }];
  for (int i = 0; i < 100; ++i) EXPECT_EQ(numbers[i].intValue, i);
}

TEST(Collections, ReleaseWhatTheyDrop) {
  __weak id watched = nil;
  NSMutableArray* array = [NSMutableArray array];
  NSMutableDictionary* dictionary = [NSMutableDictionary dictionary];
  NSMutableSet* set = [NSMutableSet set];
  @autoreleasepool {
    const id object = [NSObject new];
    watched = dictionary[@"key"] = array[0] = object;
    [set addObject:object];
    [array removeAllObjects];
    dictionary[@"key"] = nil;
  }
  @autoreleasepool {
    EXPECT_TRUE(watched != nil);
    [set removeAllObjects];
  }
  EXPECT_TRUE(watched == nil);
}

TEST(Collections, RaiseWhenChangedDuringEnumeration) {
  for (const int count : {2, 16, 40}) {
    NSMutableArray* array = [NSMutableArray array];
    for (int i = 0; i < count; ++i) [array addObject:@(i)];
    NSMutableDictionary* dictionary = [NSMutableDictionary dictionaryWithObjects:array forKeys:array];
    NSMutableSet* set = [NSMutableSet setWithArray:array];
    for (id collection in @[ [array mutableCopy], dictionary, set ]) {
      int sum = 0;
      for (NSNumber* number in collection) sum += number.intValue;
      EXPECT_EQ(sum, count * (count - 1) / 2);
      EXPECT_RAISES(NSGenericException, ^{
        for (NSNumber* number in collection)
          if (number.intValue == std::min(count - 2, 15)) [collection removeAllObjects];
      }());
    }
    EXPECT_RAISES(NSGenericException, [array enumerateObjectsUsingBlock:^(id, NSUInteger, BOOL*) {
                    [array removeLastObject];
                  }]);
    for (id object in array.reverseObjectEnumerator) [array removeObject:object];
    EXPECT_EQ(array.count, 0U);
  }
}

TEST(Collections, EnumerateBackwardsAndConcurrently) {
  NSMutableArray* seen = [NSMutableArray array];
  [@[ @"a", @"b", @"c" ] enumerateObjectsWithOptions:NSEnumerationReverse
                                          usingBlock:^(id object, NSUInteger index, BOOL* stop) {
                                            [seen addObject:object];
                                            *stop = index == 1;
                                          }];
  EXPECT_LIST("c|b", seen);
  for (int i = 0; i < 998; ++i) [seen addObject:@(i)];
  std::vector<int> visits(1000);
  int* counts = visits.data();
  [seen enumerateObjectsWithOptions:NSEnumerationConcurrent
                         usingBlock:^(id, NSUInteger index, BOOL*) {
                           ++counts[index];
                         }];
  EXPECT_EQ(visits, std::vector(1000, 1));
}

TEST(Dictionaries, CopyTheirKeysAndFindByValue) {
  NSMutableString* key = [@"a" mutableCopy];
  NSMutableDictionary* dictionary = [NSMutableDictionary dictionaryWithObjectsAndKeys:@3, key, @1, @2, nil];
  [key appendString:@"b"];
  dictionary[@[ key ]] = @2;
  NSDictionary* copy = [dictionary copy];
  EXPECT_LIST("3|1|2|?", [dictionary objectsForKeys:@[ @"a", @2.0, @[ @"ab" ], key ] notFoundMarker:@"?"]);
  [dictionary removeObjectForKey:@[ @"ab" ]];
  EXPECT_LIST("2|a", [dictionary keysSortedByValueUsingSelector:@selector(compare:)]);
  EXPECT_TRUE(copy.count == 3 && ![copy isEqual:dictionary] && [copy isEqual:[copy mutableCopy]] &&
              ![copy objectForKey:nil]);
  [dictionary enumerateKeysAndObjectsUsingBlock:^(id name, NSNumber* value, BOOL*) {
    dictionary[name] = @(-value.intValue);
  }];
  EXPECT_LIST("-3|-1", dictionary.allValues);
  EXPECT_RAISES(NSInvalidArgumentException, [dictionary setObject:nil forKey:@"a"]);
  EXPECT_RAISES(NSInvalidArgumentException, [dictionary setObject:@1 forKey:nil]);
  EXPECT_RAISES(NSInvalidArgumentException, dictionary[(id)[NSObject new]] = @1);
}

// If a lookup or a removal were linear, this would take minutes.
TEST(Dictionaries, HoldManyKeys) {
  NSMutableDictionary* squares = [NSMutableDictionary dictionary];
  for (long i = 0; i < 200'000; ++i) squares[@(i)] = @(i * i);
  for (long i = 0; i < 200'000; i += 2) squares[@(i)] = nil;
  EXPECT_EQ(squares.count, 100'000U);
  EXPECT_TEXT("39999600001", squares[@199'999]);
}

TEST(Sets, HoldEachValueOnce) {
  NSMutableSet* set = [NSMutableSet setWithObjects:@1, @2, @1.0, @3, nil];
  NSSet* copy = [set copy];
  [set unionSet:[NSSet setWithArray:@[ @3, @4, @5 ]]];
  [set minusSet:[NSSet setWithObject:@1]];
  EXPECT_LIST("2|3|4|5", set.allObjects);
  EXPECT_TRUE([set intersectsSet:copy] && ![set isSubsetOfSet:copy]);
  [set intersectSet:copy];
  EXPECT_TRUE([[set setByAddingObject:@1] isEqual:copy] && [set isSubsetOfSet:copy]);
  EXPECT_RAISES(NSInvalidArgumentException, [set addObject:nil]);
}

TEST(IndexSets, AgreeWithAPlainSet) {
  NSMutableIndexSet* indexes = [NSMutableIndexSet indexSet];
  std::set<NSUInteger> model;
  for (NSUInteger step = 0; step < 300; ++step) {
    const NSRange range = NSMakeRange(step * step % 41, step % 7);
    const bool adds = step % 5 < 3;
    adds ? [indexes addIndexesInRange:range] : [indexes removeIndexesInRange:range];
    for (NSUInteger i = range.location; i < NSMaxRange(range); ++i) adds ? void(model.insert(i)) : void(model.erase(i));
    std::set<NSUInteger> up, down;
    for (NSUInteger i = indexes.firstIndex; i != NSNotFound; i = [indexes indexGreaterThanIndex:i]) up.insert(i);
    for (NSUInteger i = indexes.lastIndex; i != NSNotFound; i = [indexes indexLessThanIndex:i]) down.insert(i);
    ASSERT_EQ(std::tuple(up, down, [indexes count]), std::tuple(model, model, model.size()));
  }
}

TEST(Collections, DescribeThemselvesAsPropertyLists) {
  EXPECT_TEXT("(\n)", @[]);
  EXPECT_TEXT("(\n    a1,\n    \"b_c\",\n    \"\\U00e9\",\n    2,\n    \"1.5\",\n    \"<null>\"\n)",
              @[ @"a1", @"b_c", @"é", @2, @1.5, NSNull.null ]);
  EXPECT_TEXT("{\n    a =     (\n        1\n    );\n    b = \"\";\n}", @{@"b" : @"", @"a" : @[ @1 ]});
  EXPECT_TEXT("{(\n    1\n)}", [NSSet setWithObject:@1]);
}

TEST(KeyValueCoding, BoxesPropertiesAndAggregates) {
  Timing* first = timing(@"a", 1);
  [first setValue:@3 forKey:@"seconds"];
  [first setValue:@YES forKey:@"valid"];
  [first setValue:[NSValue valueWithRange:NSMakeRange(1, 2)] forKey:@"span"];
  EXPECT_LIST("3|1|NSRange: {1, 2}",
              @[ [first valueForKey:@"seconds"], [first valueForKey:@"valid"], [first valueForKey:@"span"] ]);
  NSDictionary* results = @{@"runs" : @[ first, timing(@"b", 6) ]};
  EXPECT_TEXT("4.5", [results valueForKeyPath:@"runs.@avg.seconds"]);
  EXPECT_TEXT("b", [results valueForKeyPath:@"runs.@max.name"]);
  EXPECT_TEXT("2", [results valueForKeyPath:@"runs.@count"]);
  EXPECT_TEXT("3", [@[ @1, @2 ] valueForKeyPath:@"@sum.self"]);
  EXPECT_RAISES(NSUndefinedKeyException, [first valueForKey:@"colour"]);
}

TEST(MapTables, ForgetWhatTheyHoldWeakly) {
  NSMapTable *weakKeys = [NSMapTable weakToStrongObjectsMapTable],
             *weakValues = [NSMapTable strongToWeakObjectsMapTable];
  @autoreleasepool {
    NS_VALID_UNTIL_END_OF_SCOPE NSObject* object = [NSObject new];
    [weakKeys setObject:@"old" forKey:object];
    [weakKeys setObject:@"new" forKey:object];
    [weakValues setObject:object forKey:@1];
    EXPECT_LIST("new", weakKeys.objectEnumerator.allObjects);
    EXPECT_EQ([weakValues objectForKey:@1], object);
    NSMutableArray* keys = [NSMutableArray array];
    for (id key in weakKeys) [keys addObject:key];
    EXPECT_TRUE([keys isEqual:@[ object ]]);
  }
  EXPECT_TEXT("nil", [weakValues objectForKey:@1]);
  EXPECT_EQ(weakKeys.count + weakValues.count, 0U);
}

TEST(MapTables, CompareKeysByValueOrByAddress) {
  NSMapTable* byValue = [NSMapTable strongToStrongObjectsMapTable];
  NSMapTable* byAddress = [NSMapTable mapTableWithKeyOptions:NSMapTableObjectPointerPersonality
                                                valueOptions:NSMapTableStrongMemory];
  NSString* twin = [@"key" mutableCopy];
  for (NSMapTable* table in @[ byValue, byAddress ]) {
    [table setObject:@1 forKey:@"key"];
    [table setObject:@2 forKey:twin];
    [table removeObjectForKey:@"key"];
  }
  EXPECT_EQ(byValue.count, 0U);
  EXPECT_TEXT("2", [byAddress objectForKey:twin]);
  [byAddress removeAllObjects];
  EXPECT_EQ(byAddress.count, 0U);
}

TEST(Caches, DropWhatHasGoneUnusedForLongest) {
  NSCache<NSString*, id>* cache = [NSCache new];
  cache.countLimit = 2;
  cache.totalCostLimit = 10;
  __weak id second = nil;
  @autoreleasepool {
    [cache setObject:@1 forKey:@"first"];
    [cache setObject:[NSObject new] forKey:@"second"];
    second = [cache objectForKey:@"second"];
    EXPECT_TEXT("1", [cache objectForKey:@"first"]);
  }
  [cache setObject:@3 forKey:@"third" cost:6];
  EXPECT_TRUE(!second && ![cache objectForKey:@"second"] && ![cache objectForKey:nil]);
  [cache setObject:@4 forKey:@"third" cost:6];
  EXPECT_TRUE([cache objectForKey:@"first"] && [[cache objectForKey:@"third"] isEqual:@4]);
  [cache setObject:@5 forKey:@"first" cost:5];
  EXPECT_TRUE([cache objectForKey:@"first"] && ![cache objectForKey:@"third"]);
  [cache removeAllObjects];
  EXPECT_TEXT("nil", [cache objectForKey:@"first"]);
}

TEST(Caches, ServeManyThreads) {
  NSCache<NSNumber*, NSString*>* cache = [NSCache new];
  cache.countLimit = 3;
  dispatch_apply(2000, DISPATCH_APPLY_AUTO, ^(size_t turn) {
    NSNumber* key = @(turn % 5);
    [cache setObject:key.stringValue forKey:key];
    EXPECT_TEXT(text(key), [cache objectForKey:key] ?: key);
  });
}

} // namespace
} // namespace metalloid::test
