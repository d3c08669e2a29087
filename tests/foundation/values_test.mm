#include "helpers.hpp"

@interface KernelError : NSError
@property(copy) NSString* kernel;
@end

@implementation KernelError
@end

// Foundation.h must leave this name free.
float lerp(float, float, float);

namespace metalloid::test {
namespace {

TEST(Numbers, ConvertCompareAndPrint) {
  EXPECT_LIST("1|65|0.1|0.3333333333333333|1e+20|18446744073709551615|-3",
              @[ @YES, @'A', @0.1F, @(1.0 / 3), @1e20, @(ULONG_MAX), @-3.0 ]);
  EXPECT_EQ(@(-2.75).intValue, -2);
  EXPECT_TRUE(@(0.5).boolValue && [@3 isEqual:@3.0F] && @(3).hash == @(3.0F).hash && ![@3 isEqual:@"3"] &&
              ![@3 isEqual:nil]);
  EXPECT_EQ([@-1 compare:@(ULONG_MAX)], NSOrderedAscending);
  EXPECT_EQ([NSNumber numberWithBool:YES], @YES);
  EXPECT_EQ(std::string(@(1).objCType) + @(1L).objCType + @(1.0).objCType + @(NO).objCType, "iqdc");
  float value = 0;
  [@1.5F getValue:&value];
  EXPECT_EQ(value, 1.5F);
  EXPECT_RAISES(NSInvalidArgumentException, [@1 compare:nil]);
}

TEST(Values, HoldStructuresAndPointers) {
  struct Size {
    char tag;
    double sides[3];
  } size = {'s', {1, 2, 3}}, read{};
  NSValue* value = [[NSValue alloc] initWithBytes:&size objCType:@encode(Size)];
  [value getValue:&read size:sizeof read];
  EXPECT_EQ(read.sides[2], 3);
  EXPECT_RAISES(NSInvalidArgumentException, value.rangeValue);
  EXPECT_TEXT("1", @{[NSValue valueWithPointer:&size] : @1}[[NSValue valueWithPointer:&size]]);
  EXPECT_TEXT("{1, 2}", @(NSRangeFromString(@"{1, 2}")).rangeValue);
  EXPECT_EQ([NSNull new], NSNull.null);
}

TEST(Data, IsEditedInPlace) {
  NSMutableData* data = [bytes("abc") mutableCopy];
  NSData* copy = [data copy];
  [data appendData:data];
  [data replaceBytesInRange:NSMakeRange(0, 1) withBytes:static_cast<const char*>(data.bytes) + 3 length:3];
  [data replaceBytesInRange:NSMakeRange(7, 2) withBytes:"XY"];
  [data replaceBytesInRange:NSMakeRange(1, 2) withBytes:nullptr length:0];
  EXPECT_TRUE([data isEqual:bytes("abcabXY")]);
  EXPECT_TEXT("{3, 2}", [data rangeOfData:bytes("ab") options:NSDataSearchBackwards range:NSMakeRange(0, 7)]);
  data.length = 1;
  data.length = 3;
  EXPECT_TEXT("{length = 3, bytes = 0x610000}", data);
  EXPECT_TRUE([[copy subdataWithRange:NSMakeRange(1, 2)] isEqualToData:bytes("bc")]);
  EXPECT_TEXT("{length = 25, bytes = 0x00000000 00000000 00000000 00000000 ... 00000000 00000000 }",
              [NSMutableData dataWithLength:25]);
  EXPECT_EQ(uintptr_t([NSMutableData dataWithLength:1 << 20].mutableBytes) % 16384, 0U);
  EXPECT_RAISES(NSRangeException, [copy subdataWithRange:NSMakeRange(1, 3)]);
  EXPECT_RAISES(NSMallocException, [data increaseLengthBy:NSUIntegerMax]);
}

TEST(Data, BorrowsBytesUntilItEnds) {
  static char borrowed[] = "abc";
  __block NSUInteger returned = 0;
  @autoreleasepool {
    NSData* data = [[NSData alloc] initWithBytesNoCopy:borrowed
                                                length:3
                                           deallocator:^(void*, NSUInteger length) {
                                             returned += length;
                                           }];
    EXPECT_EQ(data.bytes, borrowed);
    EXPECT_EQ([NSData dataWithBytesNoCopy:borrowed length:3 freeWhenDone:NO].bytes, borrowed);
    EXPECT_EQ(returned, 0U);
  }
  EXPECT_EQ(returned, 3U);
}

TEST(Data, GoesThroughBase64) {
  const auto decoded = [](NSString* digits, NSDataBase64DecodingOptions options = 0) {
    return [[NSData alloc] initWithBase64EncodedString:digits options:options];
  };
  EXPECT_TEXT("/wBh", [bytes({"\xFF\0a", 3}) base64EncodedStringWithOptions:0]);
  for (const NSUInteger length : {0, 1, 2, 3, 100}) {
    NSData* zeros = [NSMutableData dataWithLength:length];
    EXPECT_TRUE([decoded([zeros base64EncodedStringWithOptions:0]) isEqual:zeros]) << length;
    NSString* lines = [zeros base64EncodedStringWithOptions:NSDataBase64Encoding64CharacterLineLength];
    EXPECT_EQ([lines containsString:@"\r\n"], length == 100);
    EXPECT_TRUE([decoded(lines, NSDataBase64DecodingIgnoreUnknownCharacters) isEqual:zeros]);
  }
  for (NSString* bad in @[ @"abc", @"ab!d", @"====", @"a===", @"ab=d", @"éé" ])
    EXPECT_TEXT("nil", decoded(bad)) << text(bad);
}

TEST(Data, IsWhatDispatchDataIsCastTo) {
  dispatch_data_t part = dispatch_data_create("ab", 2, nullptr, DISPATCH_DATA_DESTRUCTOR_DEFAULT);
  NSData* data = (NSData*)dispatch_data_create_concat(part, part);
  EXPECT_TRUE([data isKindOfClass:NSData.class] && [bytes("abab") isEqual:data] && [data isEqual:bytes("abab")]);
  EXPECT_TEXT("abab", [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding]);
  EXPECT_TEXT("YWJhYg==", [data base64EncodedStringWithOptions:0]);
  EXPECT_TRUE([[data copy] isEqual:[data mutableCopy]]);
}

TEST(Dates, CountFromTheReferenceDate) {
  NSDate* start = [NSDate dateWithTimeIntervalSinceReferenceDate:0];
  NSDate* later = [start dateByAddingTimeInterval:86401];
  EXPECT_LIST("2001-01-02 00:00:01 +0000|4001-01-01 00:00:00 +0000",
              @[ [start laterDate:later], NSDate.distantFuture ]);
  EXPECT_EQ([start timeIntervalSinceDate:later], -86401);
  EXPECT_TRUE([start isEqual:[NSDate dateWithTimeIntervalSince1970:978307200]]);
  const time_t before = time(nullptr);
  EXPECT_GE(NSDate.date.timeIntervalSince1970, before);
  EXPECT_LT(CFAbsoluteTimeGetCurrent() + kCFAbsoluteTimeIntervalSince1970, time(nullptr) + 2);
}

TEST(Uuids, AreRandomAndReadBack) {
  NSUUID* uuid = [NSUUID UUID];
  EXPECT_EQ([uuid.UUIDString characterAtIndex:14], '4');
  EXPECT_FALSE([uuid isEqual:[NSUUID UUID]]);
  EXPECT_TRUE([uuid isEqual:[[NSUUID alloc] initWithUUIDString:uuid.UUIDString.lowercaseString]]);
  EXPECT_TEXT("nil", [[NSUUID alloc] initWithUUIDString:@"1234"]);
}

TEST(Errors, DescribeThemselves) {
  NSMutableDictionary* details = [@{NSLocalizedDescriptionKey : @"it broke"} mutableCopy];
  KernelError* error = [KernelError errorWithDomain:@"Mine" code:-2 userInfo:details];
  error.kernel = @"add";
  [details removeAllObjects];
  EXPECT_LIST("add|it broke", @[ error.kernel, error.localizedDescription ]);
  EXPECT_TEXT("Error Domain=Mine Code=-2 \"it broke\" UserInfo={NSLocalizedDescription=it broke}", error);
  NSError* bare = [NSError errorWithDomain:@"Mine" code:1 userInfo:nil];
  EXPECT_TEXT("Error Domain=Mine Code=1 \"(null)\"", bare);
  EXPECT_TEXT("The operation couldn’t be completed. (Mine error 1.)", bare.localizedDescription);
  EXPECT_TRUE([bare isEqual:[NSError errorWithDomain:@"Mine" code:1 userInfo:@{}]] && ![bare isEqual:error]);
  EXPECT_TEXT("The operation couldn’t be completed. No such file or directory",
              [NSError errorWithDomain:NSPOSIXErrorDomain code:ENOENT userInfo:nil].localizedDescription);
}

TEST(Exceptions, AreRaisedByFormatsAndAssertions) {
  EXPECT_EQ(raised(^{
              [NSException raise:@"Mine" format:@"%d of %@", 1, @"two"];
            }),
            "Mine: 1 of two");
  testing::internal::CaptureStderr();
  EXPECT_EQ(raised(^{
              NSCAssert(1 + 1 == 3, @"the sum is %d", 2);
            }),
            "NSInternalInconsistencyException: the sum is 2");
  EXPECT_EQ(raised(^{
              NSCParameterAssert(4 % 2 == 1);
            }),
            "NSInternalInconsistencyException: Invalid parameter not satisfying: 4 % 2 == 1");
  EXPECT_NE(testing::internal::GetCapturedStderr().find("values_test.mm:"), std::string::npos);
}

TEST(ExceptionsDeathTest, ReachTheProgramsHandlerWhenUncaught) {
  const auto raiseAlone = [] {
    NSSetUncaughtExceptionHandler([](NSException* exception) { NSLog(@"handled %@", exception.name); });
    [NSThread detachNewThreadWithBlock:^{
      (void)@[][0];
    }];
    pause();
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(raiseAlone(), "handled NSRangeException");
}

TEST(Macros, EvaluateEachArgumentOnce) {
  int count = 0;
  EXPECT_EQ(MAX(MIN(++count, 5), MIN(-1, ABS(-3))), 1);
  EXPECT_EQ(count, 1);
}

TEST(Helpers, SwapBytesAndRoundToPages) {
  EXPECT_EQ(CFSwapInt32BigToHost(0x03080000), 0x803U);
  EXPECT_EQ(CFSwapInt16HostToLittle(0x102), 0x102);
  EXPECT_EQ(NSRoundUpToMultipleOfPageSize(1), NSUInteger(getpagesize()));
}

TEST(Names, LeadToClassesAndSelectorsAndBack) {
  EXPECT_EQ(NSClassFromString(NSStringFromClass(KernelError.class)), KernelError.class);
  EXPECT_EQ(NSSelectorFromString(NSStringFromSelector(@selector(setKernel:))), @selector(setKernel:));
  EXPECT_TEXT("NSCopying", NSStringFromProtocol(@protocol(NSCopying)));
  EXPECT_TRUE(!NSClassFromString(@"NoSuchClass") && !NSStringFromClass(Nil));
}

TEST(CoreFoundation, SharesFoundationsObjects) {
  const CFStringRef made = CFStringCreateWithFormat(kCFAllocatorDefault, nullptr, CFSTR("%@%d"), CFSTR("é"), 1);
  EXPECT_EQ(CFGetRetainCount(CFRetain(made)), 2);
  CFRelease(made);
  EXPECT_TRUE(CFEqual(made, CFSTR("é1")) && CFGetTypeID(made) == CFStringGetTypeID() && CFStringGetLength(made) == 2);
  char buffer[8];
  ASSERT_TRUE(CFStringGetCString(made, buffer, sizeof buffer, kCFStringEncodingISOLatin1));
  EXPECT_STREQ(buffer, "\xE9"
                       "1");
  EXPECT_TEXT("é1", CFBridgingRelease(made));
  EXPECT_EQ(__CFStringMakeConstantString("a"), __CFStringMakeConstantString("a"));
  const auto array = static_cast<CFArrayRef>(CFBridgingRetain(@[ bytes("ab") ]));
  EXPECT_EQ(CFDataGetBytePtr(static_cast<CFDataRef>(CFArrayGetValueAtIndex(array, CFArrayGetCount(array) - 1)))[1],
            'b');
  CFRelease(array);
}

} // namespace
} // namespace metalloid::test
