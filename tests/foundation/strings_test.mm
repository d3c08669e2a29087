#include "helpers.hpp"

namespace metalloid::test {
namespace {

#define EXPECT_FORMAT(wanted, ...) EXPECT_TEXT(wanted, [NSString stringWithFormat:__VA_ARGS__])

TEST(Strings, FormatsTakeEachKindOfArgument) {
  EXPECT_FORMAT("x 3 (null) 100%", @"%@ %@ %@ 100%%", @"x", @3, nil);
  EXPECT_FORMAT("-1 18446744073709551615 -9000000000 ff 255", @"%d %lu %lld %zx %hhu", -1, ~0UL, -9000000000LL, 255UL,
                -1);
  EXPECT_FORMAT("[  1.50] [7    ] [+1e+03] [0007] 0.25", @"[%6.2f] [%-5d] [%+.0e] [%04u] %Lg", 1.5, 7, 1e3, 7U, 0.25L);
  EXPECT_FORMAT("[   3.14] [ab] [1  ]", @"[%*.*f] [%.*s] [%*d]", 7, 2, M_PI, 2, "abc", -3, 1);
  EXPECT_FORMAT("é (null) q 尺 ab 0x0 nan", @"%s %s %c %C %S %p %f", "é", nullptr, 'q', u'尺', u"ab", nullptr, -NAN);
  EXPECT_FORMAT("b 1.5 a b", @"%3$@ %2$.1f %1$s %3$@", "a", 1.5, @"b");
  EXPECT_FORMAT("😀 ends", @"%C%C ends%", 0xD83D, 0xDE00);
  EXPECT_FORMAT("1 2 3 4 5 6 7 8 9.5 a", @"%d %d %d %d %d %d %d %d %g %@", 1, 2, 3, 4, 5, 6, 7, 8, 9.5, @"a");
  EXPECT_EQ(([NSString stringWithFormat:@"%5000d", 1].length), 5000U);
  EXPECT_RAISES(NSInvalidArgumentException, [NSString stringWithFormat:nil]);
}

TEST(Strings, IndicesCountUtf16Units) {
  for (NSString* string in @[ @"aß😀z", @("aß😀z"), [@"aß😀z" mutableCopy] ]) {
    EXPECT_EQ(string.length, 5U);
    EXPECT_EQ([string characterAtIndex:3], 0xDE00);
    EXPECT_TEXT("😀", [string substringWithRange:NSMakeRange(2, 2)]);
    EXPECT_TEXT("{4, 1}", [string rangeOfString:@"z"]);
    EXPECT_TEXT("aß😀z", [[string substringToIndex:3] stringByAppendingString:[string substringFromIndex:3]]);
    EXPECT_TRUE([string isEqual:@"aß😀z"] && string.hash == @"aß😀z".hash);
    EXPECT_RAISES(NSRangeException, [string characterAtIndex:5]);
    EXPECT_RAISES(NSRangeException, [string substringFromIndex:6]);
    EXPECT_RAISES(NSRangeException, [string substringWithRange:NSMakeRange(2, NSUIntegerMax)]);
  }
  EXPECT_EQ(@"a\0b".length, 3U);
}

// If a call were linear, this would take hours.
TEST(Strings, ALongStringIsBuiltAndReadByTheCharacter) {
  NSMutableString* string = [NSMutableString string];
  while (string.length < 400'000) [string appendString:@"é1"];
  NSUInteger ones = 0;
  for (NSUInteger i = 0; i < string.length; ++i) ones += [string characterAtIndex:i] == '1';
  EXPECT_EQ(ones, 200'000U);
}

TEST(Strings, MutableOnesChangeAndTheirCopiesDoNot) {
  NSMutableString* string = [NSMutableString stringWithFormat:@"%d", 12];
  NSString* copy = [string copy];
  const char* before = string.UTF8String;
  [string appendFormat:@"-%@", string];
  [string insertString:@"é" atIndex:1];
  [string appendString:string];
  [string deleteCharactersInRange:NSMakeRange(0, 1)];
  EXPECT_TEXT("é2-121é2-12", string);
  EXPECT_EQ([string replaceOccurrencesOfString:@"é" withString:@"" options:0 range:NSMakeRange(1, 10)], 1U);
  EXPECT_TEXT("é2-1212-12", string);
  EXPECT_TEXT("12", copy);
  EXPECT_STREQ(before, "12");
  EXPECT_EQ([copy copy], copy);
  EXPECT_RAISES(NSInvalidArgumentException, [(NSMutableString*)copy appendString:@"x"]);
  EXPECT_RAISES(NSInvalidArgumentException, [string appendString:nil]);
  EXPECT_RAISES(NSInvalidArgumentException, [string appendString:(NSString*)@5]);
  EXPECT_RAISES(NSRangeException, [string insertString:@"x" atIndex:11]);
}

TEST(Strings, SearchAndCompare) {
  NSString* name = @"Apple M2 Max, apple";
  EXPECT_TEXT("{14, 5}", [name rangeOfString:@"apple"]);
  EXPECT_TEXT("{0, 5}", [name rangeOfString:@"APPLE" options:NSCaseInsensitiveSearch]);
  EXPECT_TEXT("{9, 1}", [name rangeOfString:@"M" options:NSBackwardsSearch]);
  EXPECT_TEXT("none", [name rangeOfString:@"Max" options:0 range:NSMakeRange(0, 11)]);
  EXPECT_TEXT("none", [name rangeOfString:@""]);
  EXPECT_TEXT("{7, 1}", [name rangeOfCharacterFromSet:NSCharacterSet.decimalDigitCharacterSet]);
  EXPECT_TRUE([name hasPrefix:@"Apple"] && [name hasSuffix:@"le"] && ![name hasPrefix:@""] && ![name hasSuffix:@"M2"]);
  EXPECT_EQ([@"a10" compare:@"a9"], NSOrderedAscending);
  EXPECT_EQ([@"a10" compare:@"a9" options:NSNumericSearch], NSOrderedDescending);
  EXPECT_EQ([@"ÉCOLE" caseInsensitiveCompare:@"école"], NSOrderedSame);
  EXPECT_LIST("a|A|b2|b10",
              [@[ @"b10", @"A", @"b2", @"a" ] sortedArrayUsingSelector:@selector(localizedStandardCompare:)]);
}

TEST(Strings, SplitTrimReplaceAndChangeCase) {
  EXPECT_LIST("|a||b|", [@", a, , b, " componentsSeparatedByString:@", "]);
  EXPECT_LIST("a|b||c",
              [@"a b\r\nc" componentsSeparatedByCharactersInSet:NSCharacterSet.whitespaceAndNewlineCharacterSet]);
  EXPECT_TEXT("a 😀\n", [@" \t a 😀\n" stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet]);
  EXPECT_TEXT("a",
              [@"😀a😀" stringByTrimmingCharactersInSet:[NSCharacterSet characterSetWithCharactersInString:@"😀"]]);
  EXPECT_TEXT("aaaa-a", [@"aaaa-a" stringByReplacingOccurrencesOfString:@"" withString:@"b"]);
  EXPECT_TEXT("aaaaaaa", [@"aaaaa" stringByReplacingOccurrencesOfString:@"aa" withString:@"aaa"]);
  EXPECT_TEXT("ab.-.", [@"ab" stringByPaddingToLength:5 withString:@"-." startingAtIndex:1]);
  EXPECT_TEXT("STRASSE É", @"straße é".uppercaseString);
  EXPECT_TEXT("Hello World", @"hELLO wORLD".capitalizedString);
  NSMutableArray* lines = [NSMutableArray array];
  [@"a\r\n\nb\n" enumerateLinesUsingBlock:^(NSString* line, BOOL*) {
    [lines addObject:line];
  }];
  EXPECT_LIST("a||b", lines);
  EXPECT_TEXT("{2, 4}", [@"a\nbc\r\nd" lineRangeForRange:NSMakeRange(5, 0)]);
}

TEST(Strings, GiveTheNumberThatTheyStartWith) {
  EXPECT_EQ(@"  -12abc".intValue, -12);
  EXPECT_EQ(@"99999999999".intValue, INT_MAX);
  EXPECT_EQ(@"-999999999999999999999999".longLongValue, LLONG_MIN);
  EXPECT_EQ(@"1.5e2x".doubleValue, 150);
  EXPECT_EQ(@".5e".floatValue, 0.5F);
  EXPECT_EQ(@"0x10".doubleValue + @"inf".doubleValue + @"".intValue, 0);
  EXPECT_TRUE(@" yes".boolValue && @"True".boolValue && @"007".boolValue && !@"0".boolValue && !@"no".boolValue);
}

TEST(Strings, ConvertBetweenEncodings) {
  const auto decoded = [](std::string_view raw, NSStringEncoding encoding) {
    return [[NSString alloc] initWithData:bytes(raw) encoding:encoding];
  };
  EXPECT_TEXT("a", decoded("\xEF\xBB\xBF"
                           "a",
                           NSUTF8StringEncoding));
  EXPECT_TEXT("nil", decoded("\xE9", NSUTF8StringEncoding));
  EXPECT_TEXT("é", decoded("\xE9", NSASCIIStringEncoding));
  EXPECT_TEXT("€", decoded("\x80", NSWindowsCP1252StringEncoding));
  EXPECT_TEXT("{length = 4, bytes = 0xfffee900}", [@"é" dataUsingEncoding:NSUTF16StringEncoding]);
  for (const NSStringEncoding encoding : {NSUTF8StringEncoding, NSUTF16StringEncoding, NSUTF32BigEndianStringEncoding})
    EXPECT_TEXT("é😀", [[NSString alloc] initWithData:[@"é😀" dataUsingEncoding:encoding] encoding:encoding]);
  EXPECT_TEXT("nil", [@"é" dataUsingEncoding:NSASCIIStringEncoding]);
  EXPECT_EQ([@"é" dataUsingEncoding:NSASCIIStringEncoding allowLossyConversion:YES].length, 1U);
  EXPECT_STREQ([@"é" cStringUsingEncoding:NSISOLatin1StringEncoding], "\xE9");
  EXPECT_EQ([@"é" cStringUsingEncoding:NSASCIIStringEncoding], nullptr);
  EXPECT_EQ([@"é" lengthOfBytesUsingEncoding:NSUTF16StringEncoding], 2U);
  char buffer[3];
  EXPECT_FALSE([@"abc" getCString:buffer maxLength:sizeof buffer encoding:NSUTF8StringEncoding]);
  EXPECT_TRUE([@"é" getCString:buffer maxLength:sizeof buffer encoding:NSUTF8StringEncoding]);
  EXPECT_STREQ(buffer, "é");
  EXPECT_RAISES(NSInvalidArgumentException, [NSString stringWithUTF8String:nullptr]);
}

TEST(Scanners, TakeNumbersAndWordsInTurn) {
  NSScanner* scanner = [NSScanner scannerWithString:@"Apple M3 Pro  0x1F, -2.5e1 END "];
  NSString* word = nil;
  int generation = 0;
  unsigned mask = 0;
  double scale = 0;
  EXPECT_FALSE([scanner scanInt:&generation]);
  EXPECT_TRUE([scanner scanUpToCharactersFromSet:NSCharacterSet.decimalDigitCharacterSet intoString:&word]);
  EXPECT_TEXT("Apple M", word);
  EXPECT_TRUE([scanner scanInt:&generation] && [scanner scanString:@"pro" intoString:&word]);
  EXPECT_TRUE([scanner scanHexInt:&mask] && [scanner scanString:@"," intoString:nil] && [scanner scanDouble:&scale]);
  EXPECT_EQ(std::tuple(generation, text(word), mask, scale), std::tuple(3, "Pro", 31U, -25.0));
  EXPECT_TRUE(!scanner.atEnd && [scanner scanCharactersFromSet:NSCharacterSet.letterCharacterSet intoString:&word]);
  EXPECT_TRUE(scanner.atEnd && ![scanner scanUpToString:@"x" intoString:nil]);
  EXPECT_RAISES(NSRangeException, scanner.scanLocation = 99);
}

TEST(CharacterSets, AreEditedAndInverted) {
  NSMutableCharacterSet* set = [NSMutableCharacterSet alphanumericCharacterSet];
  [set addCharactersInString:@"_"];
  [set removeCharactersInRange:NSMakeRange('0', 5)];
  NSCharacterSet* others = set.invertedSet;
  [set formIntersectionWithCharacterSet:NSCharacterSet.lowercaseLetterCharacterSet];
  EXPECT_LIST("é_5|Z|", [@"é_5 Z4" componentsSeparatedByCharactersInSet:others]);
  EXPECT_TRUE([set characterIsMember:'a'] && ![set characterIsMember:'_']);
}

TEST(RegularExpressions, FindAndReplaceGroups) {
  NSString* source = @"// é\n#include \"a.h\"\n #include <b>\n#include \"c.h\"";
  const NSRange all = NSMakeRange(0, source.length);
  NSError* error = nil;
  auto* includes = [NSRegularExpression regularExpressionWithPattern:@"^#include\\s+\"(.+?)\"$"
                                                             options:NSRegularExpressionAnchorsMatchLines
                                                               error:&error];
  EXPECT_EQ([includes numberOfMatchesInString:source options:0 range:all], 2U);
  EXPECT_TEXT("{15, 3}", [[includes firstMatchInString:source options:0 range:all] rangeAtIndex:1]);
  EXPECT_TEXT("// é\n$a.h\n #include <b>\n$c.h", [includes stringByReplacingMatchesInString:source
                                                                                    options:0
                                                                                      range:all
                                                                               withTemplate:@"\\$$1"]);
  EXPECT_TEXT("{1, 2}", [@"M12" rangeOfString:@"\\d+" options:NSRegularExpressionSearch]);
  EXPECT_TEXT("nil", [NSRegularExpression regularExpressionWithPattern:@"(" options:0 error:&error]);
  EXPECT_EQ(error.code, NSFormattingError);
}

NSRegularExpression* compiled(NSString* pattern, NSRegularExpressionOptions options = 0) {
  return [NSRegularExpression regularExpressionWithPattern:pattern options:options error:nil];
}

NSString* marked(NSString* string, NSRegularExpression* expression) {
  return [expression stringByReplacingMatchesInString:string
                                              options:0
                                                range:NSMakeRange(0, string.length)
                                         withTemplate:@"<$0>"];
}

TEST(RegularExpressions, KnowUnicodeLookBehindAndNames) {
  EXPECT_TEXT("😀 <Été> <été>", marked(@"😀 Été été", compiled(@"(?i)\\bé\\w+")));
  EXPECT_TEXT("<>😀<aa><>é<>", marked(@"😀aaé", compiled(@"a*")));
  EXPECT_TEXT("<a>\r\n<b>", marked(@"a\r\nb", compiled(@"^.+$", NSRegularExpressionAnchorsMatchLines)));
  EXPECT_TEXT("ab <a.>", marked(@"ab a.", compiled(@"a.", NSRegularExpressionIgnoreMetacharacters)));
  EXPECT_TEXT("<f(a[0])>", marked(@"f(a[0])", compiled([NSRegularExpression escapedPatternForString:@"f(a[0])"])));
  EXPECT_TEXT("\\$1", [NSRegularExpression escapedTemplateForString:@"$1"]);
  NSRegularExpression* chip = compiled(@"(?<=M) (?<number>\\d+) (x)?", NSRegularExpressionAllowCommentsAndWhitespace);
  NSTextCheckingResult* match = [chip firstMatchInString:@"1😀2M34" options:0 range:NSMakeRange(1, 6)];
  EXPECT_EQ(chip.numberOfCaptureGroups, 2U);
  EXPECT_TEXT("{5, 2}", [match rangeWithName:@"number"]);
  EXPECT_TEXT("none", [match rangeAtIndex:2]);
}

TEST(RegularExpressions, MatchLongTextAndRefuseEndlessBacktracking) {
  NSString* letters = [@"" stringByPaddingToLength:200000 withString:@"a" startingAtIndex:0];
  NSString* comment = [NSString stringWithFormat:@"/*%@\n*/ */", letters];
  EXPECT_TEXT("{0, 200005}", [comment rangeOfString:@"/\\*(.|\\n)*?\\*/" options:NSRegularExpressionSearch]);
  NSString* nearMiss = [[letters substringToIndex:60] stringByAppendingString:@"b"];
  EXPECT_RAISES(NSInvalidArgumentException, marked(nearMiss, compiled(@"^(a|aa)+$")));
}

TEST(Json, IsReadAndWrittenAsOnMacOS) {
  NSError* error = nil;
  NSDictionary* read = [NSJSONSerialization
      JSONObjectWithData:bytes("\xEF\xBB\xBF{\"b\": [1, -2.5, true, null],\r\n\"a\": \"x/\\u00e9\\n\", \"c\": {}}")
                 options:0
                   error:&error];
  EXPECT_TRUE(([read isEqual:@{@"a" : @"x/é\n", @"b" : @[ @1, @-2.5, @YES, NSNull.null ], @"c" : @{}}]));
  EXPECT_FALSE([read isKindOfClass:NSMutableDictionary.class]);
  const auto written = [&](NSJSONWritingOptions options) {
    NSData* data = [NSJSONSerialization dataWithJSONObject:read options:options | NSJSONWritingSortedKeys error:nil];
    return [[NSString alloc] initWithData:data encoding:NSUTF8StringEncoding];
  };
  EXPECT_TEXT(R"({"a":"x\/é\n","b":[1,-2.5,true,null],"c":{}})", written(0));
  EXPECT_TEXT(
      "{\n  \"a\" : \"x/é\\n\",\n  \"b\" : [\n    1,\n    -2.5,\n    true,\n    null\n  ],\n  \"c\" : {\n\n  }\n}",
      written(NSJSONWritingPrettyPrinted | NSJSONWritingWithoutEscapingSlashes));
  EXPECT_FALSE([NSJSONSerialization isValidJSONObject:@{@1 : @2}]);
  EXPECT_RAISES(NSInvalidArgumentException, [NSJSONSerialization dataWithJSONObject:@[ @(NAN) ] options:0 error:nil]);
  for (const std::string& bad : {std::string("{\"a\":"), std::string("3"), std::string("[\"\xFF\"]"),
                                 std::string(20'000, '[') + std::string(20'000, ']')}) {
    error = nil;
    EXPECT_TEXT("nil", [NSJSONSerialization JSONObjectWithData:bytes(bad) options:0 error:&error]);
    EXPECT_EQ(error.code, NSPropertyListReadCorruptError);
  }
}

TEST(Formatters, PrintDatesNumbersAndSizes) {
  NSDate* date = [NSDate dateWithTimeIntervalSince1970:1700000000.123];
  NSDateFormatter* formatter = [NSDateFormatter new];
  formatter.timeZone = [NSTimeZone timeZoneForSecondsFromGMT:-9000];
  formatter.dateStyle = formatter.timeStyle = NSDateFormatterMediumStyle;
  EXPECT_TEXT("Nov 14, 2023 at 7:43:20 PM", [formatter stringFromDate:date]);
  EXPECT_TEXT("2023-11-14 22:13:20 +0000", [formatter dateFromString:@"Nov 14, 2023 at 7:43:20 PM"]);
  formatter.dateFormat = @"EEE yyyy-MM-dd'T'HH:mm:ss.SSSZ 'o''clock' %";
  EXPECT_TEXT("Tue 2023-11-14T19:43:20.123-0230 o'clock %", [formatter stringFromDate:date]);
  EXPECT_NEAR([[formatter dateFromString:[formatter stringFromDate:date]] timeIntervalSinceDate:date], 0, 1e-6);
  EXPECT_TEXT("nil", [formatter dateFromString:@"soon"]);
  EXPECT_TEXT("2023-11-14T22:13:20Z", [[NSISO8601DateFormatter new] stringFromDate:date]);

  EXPECT_TEXT("-123,456.79", [NSNumberFormatter localizedStringFromNumber:@-123456.7901
                                                              numberStyle:NSNumberFormatterDecimalStyle]);
  EXPECT_TEXT("1000", [[NSNumberFormatter new] stringFromNumber:@1000]);
  EXPECT_TEXT("2.5", [[NSNumberFormatter new] numberFromString:@"2.5"]);
  EXPECT_TEXT("nil", [[NSNumberFormatter new] numberFromString:@"2x"]);
  EXPECT_TEXT("16 GB", [NSByteCountFormatter stringFromByteCount:16LL << 30
                                                      countStyle:NSByteCountFormatterCountStyleMemory]);
  EXPECT_TEXT("1.2 MB", [[NSByteCountFormatter new] stringFromByteCount:1234567]);
}

} // namespace
} // namespace metalloid::test
