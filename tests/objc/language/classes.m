#include "check.h"

#include <dlfcn.h>

#include <unistd.h>

extern char* program_invocation_name;

static char loads[8];
static void loaded(char letter) { loads[strlen(loads)] = letter; }

@protocol Named <NSObject>
- (const char*)name;
@optional
- (int)age;
@end

@protocol Pet <Named>
@end

@interface Animal : NSObject <Pet>
@end

@interface Dog : Animal
@end

@interface Puppy : Dog
@end

// Before its parent, to show that the order in the file does not count.
@implementation Dog
+ (void)load {
  loaded('d');
}
@end

@implementation Animal
+ (void)load {
  loaded('a');
}
+ (void)initialize {
  note(class_getName([self class]));
}
- (const char*)name {
  return "animal";
}
@end

@implementation Puppy
@end

@interface Animal (Copying) <NSCopying>
@end

@implementation Animal (Copying)
+ (void)load {
  loaded('c');
}
- (id)copyWithZone:(NSZone*)zone {
  return [[self class] new];
}
@end

@implementation NSString (Shouting)
- (NSString*)shouted {
  return [self stringByAppendingString:@"!"];
}
@end

static int slowValue;

@interface SlowStarter : NSObject
@end

@implementation SlowStarter
+ (void)initialize {
  [self value];
  usleep(20000);
  ++slowValue;
}
+ (int)value {
  return slowValue;
}
@end

@interface FalseStarter : NSObject
@end

@implementation FalseStarter
+ (void)initialize {
  [NSException raise:NSGenericException format:@"a false start"];
}
@end

// The compiler takes NSError to be as small as NSObject.
@interface DetailedError : NSError {
@public
  char letter;
  long double precise;
  unsigned flag : 1;
}
@property id detail;
@end

@implementation DetailedError
@end

@interface Grid : NSObject <NSFastEnumeration>
@end

@implementation Grid {
  id _cells[3];
  unsigned long _changes;
}
- (id)objectAtIndexedSubscript:(NSUInteger)index {
  return _cells[index];
}
- (void)setObject:(id)object atIndexedSubscript:(NSUInteger)index {
  _cells[index] = object;
  ++_changes;
}
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState*)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)capacity {
  if (state->state == 3 || capacity == 0) return 0;
  buffer[0] = _cells[state->state++];
  state->itemsPtr = buffer;
  state->mutationsPtr = &_changes;
  return 1;
}
@end

@interface NSObject (Plugin)
- (const char*)origin;
+ (BOOL)wasLoaded;
+ (Protocol*)namedProtocol;
@end

TEST(LoadRunsForParentsThenChildrenThenCategories) { CHECK_TEXT(loads, "adc"); }

TEST(InitializeRunsOnceForEachClassParentsFirst) {
  CHECK([Puppy new] && [Dog new]);
  CHECK_NOTES("Animal Dog Puppy");
}

TEST(OtherThreadsWaitForInitialize) {
  onThreads(^(__attribute__((unused)) int thread) {
    CHECK([SlowStarter value] == 1);
  });
}

TEST(AnExceptionLeavesInitialize) {
  CHECK(raises(NSGenericException, "a false start", ^{
    [FalseStarter self];
  }));
  CHECK([FalseStarter new]);
}

TEST(ObjectsKnowTheirClassesAndProtocols) {
  Dog* dog = [Dog new];
  CHECK([dog isKindOfClass:[Animal class]] && ![dog isKindOfClass:[Puppy class]] && dog.superclass == [Animal class]);
  CHECK([dog isMemberOfClass:[Dog class]] && ![dog isMemberOfClass:[Animal class]]);
  CHECK([Dog isSubclassOfClass:[Animal class]] && [Dog isKindOfClass:[NSObject class]] && ![NSObject superclass]);
  CHECK([dog conformsToProtocol:@protocol(Named)] && [Dog conformsToProtocol:@protocol(NSCopying)]);
  CHECK(![dog conformsToProtocol:@protocol(NSFastEnumeration)]);
  CHECK([dog respondsToSelector:@selector(name)] && ![dog respondsToSelector:@selector(age)]);
  CHECK(strstr(dog.description.UTF8String, "<Dog: 0x") && [[dog copy] class] == [Dog class] &&
        ![dog isEqual:[dog copy]]);
}

TEST(ConstantStringsAreStrings) {
  CHECK_TEXT(@"hey".shouted.UTF8String, "hey!");
  CHECK_TEXT(@"né😀".UTF8String, "né😀");
  NSString* made = [NSString stringWithUTF8String:"né😀"];
  CHECK([@"né😀" isEqual:made] && [made isEqual:@"né😀"] && made.hash == @"né😀".hash && @"né😀".length == 4);
  CHECK([@"" isKindOfClass:[NSString class]] && [(__bridge id)CFSTR("a") isEqual:@"a"]);
}

TEST(ASubclassOfALibraryClassHasItsOwnIvars) {
  @autoreleasepool {
    DetailedError* error = [[DetailedError alloc] initWithDomain:@"domain" code:5 userInfo:@{@"key" : @1}];
    error->letter = 'x';
    error->precise = -1;
    error->flag = 1;
    error.detail = [Tracked newNamed:"detail"];
    CHECK([error.domain isEqual:@"domain"] && error.code == 5 && [error.userInfo[@"key"] isEqual:@1]);
    CHECK(error->letter == 'x' && error->precise == -1 && error->flag && (uintptr_t)&error->precise % 16 == 0);
  }
  CHECK_NOTES("detail");
}

TEST(AClassMayHaveSubscriptsAndBeEnumerated) {
  Grid* grid = [Grid new];
  grid[0] = @"a", grid[1] = @"b", grid[2] = grid[0];
  for (NSString* cell in grid) note(cell.UTF8String);
  CHECK_NOTES("a b a");
  CHECK(raises(NSGenericException, "was mutated while being enumerated", ^{
    for (id cell in grid) grid[2] = cell;
  }));
}

TEST(AnOpenedLibraryAddsClassesAndCategoriesForGood) {
  CHECK(![@"" respondsToSelector:@selector(origin)] && !objc_getClass("Plugin"));
  void* library = dlopen([NSString stringWithFormat:@"%s_plugin.so", program_invocation_name].UTF8String, RTLD_NOW);
  CHECK(library && dlclose(library) == 0);
  CHECK_TEXT([@"" origin], "a category");
  Class plugin = objc_getClass("Plugin");
  CHECK_TEXT([[plugin new] origin], "a class");
  CHECK([plugin wasLoaded] && [plugin namedProtocol] == @protocol(Named));
}
