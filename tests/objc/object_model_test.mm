// The C++ API on objects that Objective-C made, and the reverse.
#include "raised.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSError.h>
#import <Foundation/NSString.h>
#import <Foundation/NSValue.h>

#include <Foundation/Foundation.hpp>
#include <objc/runtime.h>

#include <gtest/gtest.h>

@interface Coin : NSObject <NSCopying>
@property int value;
@end

@implementation Coin
- (NSUInteger)hash {
  return self.value;
}
- (BOOL)isEqual:(id)other {
  return [other isKindOfClass:[Coin class]] && [(Coin*)other value] == self.value;
}
- (NSString*)description {
  return [NSString stringWithFormat:@"%d cents", self.value];
}
- (id)copyWithZone:(NSZone*)zone {
  Coin* copy = [Coin new];
  copy.value = self.value;
  return copy;
}
@end

@interface TerseError : NSError
@end

@implementation TerseError
- (NSString*)description {
  return [[super description] substringToIndex:5];
}
@end

namespace metalloid::test {
namespace {

// Any class with `copy` would serve.
NS::String* handle(id object) { return (__bridge NS::String*)object; }

Coin* coin(int value) {
  Coin* made = [Coin new];
  made.value = value;
  return made;
}

class ObjectModel : public testing::Test {
  NS::SharedPtr<NS::AutoreleasePool> pool_ = NS::TransferPtr(NS::AutoreleasePool::alloc()->init());
};

TEST_F(ObjectModel, CppCallsWorkOnEveryKindOfObject) {
  const int captured = 1;
  const id objects[] = {
    @"constant",
    @"né",
    [Coin class],
    @protocol(NSCopying),
    coin(5),
    @[ @1 ],
    ^{
    },
    [^{
      return captured;
    } copy]
  };
  for (id object : objects) {
    SCOPED_TRACE(object_getClassName(object));
    const auto held = NS::RetainPtr(handle(object));
    const auto copy = NS::TransferPtr(held->copy());
    EXPECT_EQ(held->retain()->autorelease(), held.get());
    EXPECT_GT(held->retainCount(), 1U);
    EXPECT_EQ(held->hash(), [object hash]);
    EXPECT_TRUE(held->isEqual(copy.get()));
    EXPECT_FALSE(held->isEqual(MTLSTR("other")) || MTLSTR("other")->isEqual(held.get()));
    EXPECT_GT(held->description()->length(), 0U);
    EXPECT_EQ(NS::Dictionary::dictionary(held.get(), held.get())->object(copy.get()), held.get());
  }
}

TEST_F(ObjectModel, CppCallsReachAProgramsOverrides) {
  Coin* five = coin(5);
  EXPECT_STREQ(NS::Array::array(handle(five))->description()->utf8String(), "(5 cents)");
  TerseError* error = [[TerseError alloc] initWithDomain:@"domain" code:3 userInfo:nil];
  EXPECT_STREQ(handle(error)->description()->utf8String(), "Error");
  EXPECT_EQ(((__bridge NS::Error*)error)->code(), 3);
}

TEST_F(ObjectModel, AConstantStringIsACppString) {
  EXPECT_STREQ(handle(@"né")->stringByAppendingString(handle(@"e"))->utf8String(), "née");
  EXPECT_TRUE(MTLSTR("same")->isEqualToString(handle(@"same")));
}

TEST_F(ObjectModel, BothLanguagesShareOneCountAndOnePool) {
  __weak NSString* weak;
  @autoreleasepool {
    NS::String* string = NS::String::string("text", NS::UTF8StringEncoding);
    weak = (__bridge NSString*)string;
    EXPECT_EQ(weak.length, 4U);
    [[maybe_unused]] NS_VALID_UNTIL_END_OF_SCOPE NSString* strong = weak;
    EXPECT_GE(string->retainCount(), 2U);
  }
  EXPECT_TRUE(weak == nil);
}

TEST_F(ObjectModel, WhatOnlyTheCompilerMakesCannotBeAllocated) {
  EXPECT_EQ(raised(^{
              (void)[object_getClass(@"") alloc];
            }),
            "NSInvalidArgumentException: an instance of __NSCFConstantString cannot be made with alloc");
}

} // namespace
} // namespace metalloid::test
