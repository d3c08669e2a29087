#include "foundation/ids.hpp"

#import <Foundation/NSIndexSet.h>

#include <map>

using namespace metalloid::runtime;

namespace {

// The end of each run of indexes, and its start. No two runs touch.
using Runs = std::map<NSUInteger, NSUInteger>;

void remove(Runs& runs, NSRange range) {
  const NSUInteger start = range.location, end = NSMaxRange(range);
  for (auto run = runs.upper_bound(start); start < end && run != runs.end() && run->second < end;) {
    if (run->second < start) runs.emplace(start, run->second);
    run->second = end;
    run = run->first <= end ? runs.erase(run) : runs.end();
  }
}

void add(Runs& runs, NSRange range, const char* call = __builtin_FUNCTION()) {
  NSUInteger start = checkedRange(range, NSNotFound, call).location, end = NSMaxRange(range);
  if (start == end) return;
  for (auto run = runs.lower_bound(start); run != runs.end() && run->second <= end; run = runs.erase(run)) {
    start = std::min(start, run->second);
    end = std::max(end, run->first);
  }
  runs.emplace(end, start);
}

} // namespace

@interface NSIndexSet () {
@protected
  Runs _runs;
}
@end

@implementation NSIndexSet

+ (instancetype)indexSet {
  return [[self new] autorelease];
}

+ (instancetype)indexSetWithIndex:(NSUInteger)index {
  return [self indexSetWithIndexesInRange:NSMakeRange(index, 1)];
}

+ (instancetype)indexSetWithIndexesInRange:(NSRange)range {
  return [[[self alloc] autorelease] initWithIndexesInRange:range];
}

- (instancetype)initWithIndex:(NSUInteger)index {
  return [self initWithIndexesInRange:NSMakeRange(index, 1)];
}

- (instancetype)initWithIndexesInRange:(NSRange)range {
  add(_runs, range);
  return self;
}

- (instancetype)initWithIndexSet:(NSIndexSet*)other {
  if (other) _runs = other->_runs;
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [[NSIndexSet alloc] initWithIndexSet:self];
}

- (id)mutableCopyWithZone:(NSZone*)zone {
  return [[NSMutableIndexSet alloc] initWithIndexSet:self];
}

- (NSString*)description {
  if (_runs.empty()) return [super.description stringByAppendingString:@"(no indexes)"];
  std::vector<std::string> parts;
  for (const auto& [end, start] : _runs)
    parts.push_back(start + 1 == end ? fmt::to_string(start) : fmt::format("{}-{}", start, end - 1));
  return stringWith(fmt::format("{}[number of indexes: {} (in {} ranges), indexes: ({})]", textOf(super.description),
                                self.count, _runs.size(), fmt::join(parts, " ")));
}

- (NSUInteger)hash {
  return self.count;
}

- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:NSIndexSet.class] && static_cast<NSIndexSet*>(other)->_runs == _runs;
}

- (BOOL)isEqualToIndexSet:(NSIndexSet*)other {
  return [self isEqual:other];
}

- (NSUInteger)count {
  NSUInteger count = 0;
  for (const auto& [end, start] : _runs) count += end - start;
  return count;
}

- (NSUInteger)firstIndex {
  return [self indexGreaterThanOrEqualToIndex:0];
}

- (NSUInteger)lastIndex {
  return [self indexLessThanIndex:NSNotFound];
}

- (NSUInteger)indexGreaterThanIndex:(NSUInteger)index {
  return index < NSNotFound ? [self indexGreaterThanOrEqualToIndex:index + 1] : NSNotFound;
}

- (NSUInteger)indexGreaterThanOrEqualToIndex:(NSUInteger)index {
  const auto run = _runs.upper_bound(index);
  return run == _runs.end() ? NSNotFound : std::max(run->second, index);
}

- (NSUInteger)indexLessThanIndex:(NSUInteger)index {
  const auto run = _runs.lower_bound(index);
  if (run != _runs.end() && run->second < index) return index - 1;
  return run == _runs.begin() ? NSNotFound : std::prev(run)->first - 1;
}

- (BOOL)containsIndex:(NSUInteger)index {
  return [self containsIndexesInRange:NSMakeRange(index, 1)];
}

- (BOOL)containsIndexesInRange:(NSRange)range {
  const auto run = _runs.upper_bound(range.location);
  return range.length > 0 && run != _runs.end() && run->second <= range.location && NSMaxRange(range) <= run->first;
}

- (void)enumerateIndexesUsingBlock:(void (^)(NSUInteger, BOOL*))block {
  [self enumerateRangesUsingBlock:^(NSRange range, BOOL* stop) {
    for (NSUInteger index = range.location; index < NSMaxRange(range) && !*stop; ++index) block(index, stop);
  }];
}

- (void)enumerateRangesUsingBlock:(void (^)(NSRange, BOOL*))block {
  BOOL stop = NO;
  for (const auto& [end, start] : Runs(_runs))
    if (!stop) block(NSMakeRange(start, end - start), &stop);
}

@end

@implementation NSMutableIndexSet

- (void)addIndex:(NSUInteger)index {
  add(_runs, NSMakeRange(index, 1));
}

- (void)addIndexes:(NSIndexSet*)other {
  [other enumerateRangesUsingBlock:^(NSRange range, BOOL*) {
    [self addIndexesInRange:range];
  }];
}

- (void)addIndexesInRange:(NSRange)range {
  add(_runs, range);
}

- (void)removeIndex:(NSUInteger)index {
  remove(_runs, NSMakeRange(index, 1));
}

- (void)removeIndexes:(NSIndexSet*)other {
  [other enumerateRangesUsingBlock:^(NSRange range, BOOL*) {
    [self removeIndexesInRange:range];
  }];
}

- (void)removeIndexesInRange:(NSRange)range {
  remove(_runs, range);
}

- (void)removeAllIndexes {
  _runs.clear();
}

@end
