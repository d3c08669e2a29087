#include "helpers.hpp"

@interface Marker : NSObject
@end

@implementation Marker
@end

namespace metalloid::test {
namespace {

class Files : public testing::Test {
protected:
  Files() { [manager createDirectoryAtPath:root withIntermediateDirectories:NO attributes:nil error:nil]; }
  ~Files() override { EXPECT_TRUE([manager removeItemAtPath:root error:nil]); }

  NSString* at(NSString* name) const { return [root stringByAppendingPathComponent:name]; }

  NSString* save(NSString* name, std::string_view contents) {
    [manager createDirectoryAtPath:at(name).stringByDeletingLastPathComponent
        withIntermediateDirectories:YES
                         attributes:nil
                              error:nil];
    EXPECT_TRUE([manager createFileAtPath:at(name) contents:bytes(contents) attributes:nil]);
    return at(name);
  }

  NSString* load(NSString* path) {
    NSError* problem = nil;
    NSString* contents = [NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:&problem];
    error = problem;
    return contents;
  }

  // The code of the error that a call gives, or 0.
  static NSInteger codeOf(BOOL (^call)(NSError**)) {
    NSError* problem = nil;
    return call(&problem) ? 0 : problem.code;
  }

  NSFileManager* manager = NSFileManager.defaultManager;
  NSString* root = [NSTemporaryDirectory() stringByAppendingFormat:@"é %% %@", NSUUID.UUID];
  NSError* error = nil;
};

TEST(Paths, AreTakenApart) {
  const auto parts = [](NSString* path) {
    return @[
      path.stringByDeletingLastPathComponent, path.lastPathComponent, path.stringByDeletingPathExtension,
      path.pathExtension
    ];
  };
  EXPECT_LIST("/a.d|b.tar.gz|/a.d/b.tar|gz", parts(@"/a.d//b.tar.gz/"));
  EXPECT_LIST("/|a|/a|", parts(@"/a"));
  EXPECT_LIST("/|/|/|", parts(@"/"));
  EXPECT_LIST("|.hidden|.hidden|", parts(@".hidden"));
  EXPECT_LIST("|||", parts(@""));
  EXPECT_LIST("/|a|b|/", @"/a//b/".pathComponents);
}

TEST(Paths, ArePutTogether) {
  EXPECT_LIST("/a/b|a/b|b|/b", @[
    [@"/a/" stringByAppendingPathComponent:@"/b/"], [@"a" stringByAppendingPathComponent:@"b"],
    [@"" stringByAppendingPathComponent:@"b"], [@"/" stringByAppendingPathComponent:@"b"]
  ]);
  EXPECT_TEXT("/a/b.metal",
              [[NSString pathWithComponents:@[ @"/", @"a", @"b" ]] stringByAppendingPathExtension:@"metal"]);
  EXPECT_LIST("/b|../a|.", @[
    @"/../a/./../b/".stringByStandardizingPath, @".././a".stringByStandardizingPath, @"./".stringByStandardizingPath
  ]);
  EXPECT_TEXT(text([NSHomeDirectory() stringByAppendingPathComponent:@"a"]), @"~/a".stringByExpandingTildeInPath);
  EXPECT_TEXT("~no-such-user/a", @"~no-such-user/a".stringByExpandingTildeInPath);
}

TEST(Urls, EscapePathsAndSplitText) {
  NSURL* file = [NSURL fileURLWithPath:@"/no such/100%/é#.metal"];
  EXPECT_TEXT("file:///no%20such/100%25/%C3%A9%23.metal", file);
  EXPECT_TRUE(file.fileURL && [file isEqual:[NSURL URLWithString:file.absoluteString]]);
  EXPECT_STREQ(file.fileSystemRepresentation, "/no such/100%/é#.metal");
  EXPECT_TEXT("file:///no%20such/100%25/", file.URLByDeletingLastPathComponent);
  EXPECT_TEXT("/no such/100%/é#.air", [file.URLByDeletingPathExtension URLByAppendingPathExtension:@"air"].path);
  EXPECT_TEXT("/no such/a b", [NSURL fileURLWithPath:@"../a b" relativeToURL:file].path);
  EXPECT_TEXT(text([NSFileManager.defaultManager.currentDirectoryPath stringByAppendingPathComponent:@"a"]),
              [NSURL fileURLWithPath:@"./a"].path);
  NSURL* other = [NSURL URLWithString:@"scheme://user@example.invalid:81/a%20b/?q=1#top"];
  EXPECT_LIST("scheme|example.invalid|81|/a b|q=1|top",
              @[ other.scheme, other.host, other.port, other.path, other.query, other.fragment ]);
  EXPECT_TEXT("scheme://user@example.invalid:81/a%20b/c?q=1#top", [other URLByAppendingPathComponent:@"c"]);
  EXPECT_TEXT("default.metallib", [NSURL URLWithString:@"default.metallib"].path);
  EXPECT_RAISES(NSInvalidArgumentException, [NSURL fileURLWithPath:nil]);
}

TEST_F(Files, TextIsReadAsPeopleSaveIt) {
  EXPECT_TEXT("é\r\n", load(save(@"a b.metal", "\xEF\xBB\xBFé\r\n")));
  EXPECT_TEXT("", load(save(@"empty", "")));
  EXPECT_TRUE([load(@"/proc/self/status") containsString:@"VmRSS"]);
  NSStringEncoding used = 0;
  EXPECT_TEXT("a", [NSString stringWithContentsOfFile:save(@"wide", {"\xFF\xFE"
                                                                     "a\0",
                                                                     4})
                                         usedEncoding:&used
                                                error:nil]);
  EXPECT_EQ(used, NSUTF16StringEncoding);
  for (const BOOL atomic : {YES, NO}) {
    NSURL* url = [NSURL fileURLWithPath:at(@"a b.metal")];
    EXPECT_TRUE([@(atomic).stringValue writeToURL:url atomically:atomic encoding:NSUTF8StringEncoding error:nil]);
    EXPECT_TEXT(text(@(atomic)), [NSString stringWithContentsOfURL:url encoding:NSUTF8StringEncoding error:nil]);
  }
}

TEST_F(Files, AFailedReadNamesItsCause) {
  EXPECT_TEXT("nil", load(at(@"missing.metal")));
  EXPECT_EQ(error.code, NSFileReadNoSuchFileError);
  EXPECT_LIST("NSCocoaErrorDomain|The file “missing.metal” couldn’t be opened: No such file or directory.",
              @[ error.domain, error.localizedDescription ]);
  EXPECT_EQ([error.userInfo[NSUnderlyingErrorKey] code], ENOENT);
  EXPECT_TRUE(!load(save(@"latin", "\xE9")) && error.code == NSFileReadInapplicableStringEncodingError);
  EXPECT_TRUE(!load(root) && [error.localizedDescription containsString:@"Is a directory"]);
  EXPECT_TRUE(!load(nil) && error.code == NSFileReadInvalidFileNameError);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return BOOL([NSData dataWithContentsOfURL:[NSURL URLWithString:@"a:b"] options:0 error:out]);
            }),
            NSFileReadUnsupportedSchemeError);
}

TEST_F(Files, DataIsMappedAndWritten) {
  NSString* path = save(@"weights", "abc");
  NSMutableData* mapped = [NSMutableData dataWithContentsOfFile:path options:NSDataReadingMappedAlways error:nil];
  EXPECT_EQ(uintptr_t(mapped.bytes) % 4096, 0U);
  [mapped resetBytesInRange:NSMakeRange(0, 1)];
  [mapped appendBytes:"d" length:1];
  EXPECT_TEXT("{length = 4, bytes = 0x00626364}", mapped);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return [mapped writeToFile:path options:NSDataWritingWithoutOverwriting error:out];
            }),
            NSFileWriteFileExistsError);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return [mapped writeToFile:at(@"no/such") options:NSDataWritingAtomic error:out];
            }),
            NSFileNoSuchFileError);
  EXPECT_TEXT("abc", load(path));
  EXPECT_TEXT("{length = 0, bytes = 0x}", [NSData dataWithContentsOfFile:save(@"empty", "")
                                                                 options:NSDataReadingMappedIfSafe
                                                                   error:nil]);
}

TEST_F(Files, AreListedCopiedMovedAndRemoved) {
  save(@"a/b/c", "1");
  save(@"a/.d", "22");
  EXPECT_TRUE([manager copyItemAtPath:at(@"a") toPath:at(@"e") error:nil]);
  EXPECT_TRUE([manager moveItemAtPath:at(@"e/b") toPath:at(@"f") error:nil]);
  EXPECT_TRUE([manager createSymbolicLinkAtPath:at(@"link") withDestinationPath:@"a" error:nil]);
  EXPECT_LIST("a|a/.d|a/b|a/b/c|e|e/.d|f|f/c|link", [manager subpathsOfDirectoryAtPath:root error:nil]);
  EXPECT_TEXT("a", [manager destinationOfSymbolicLinkAtPath:at(@"link") error:nil]);
  EXPECT_TEXT("a", at(@"link").stringByResolvingSymlinksInPath.lastPathComponent);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return [manager moveItemAtPath:at(@"f/c") toPath:at(@"e/.d") error:out];
            }),
            NSFileWriteFileExistsError);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return [manager copyItemAtPath:at(@"a") toPath:at(@"a/b/a") error:out];
            }),
            NSFileWriteUnknownError);
  EXPECT_EQ(codeOf(^(NSError** out) {
              return [manager removeItemAtPath:at(@"none") error:out];
            }),
            NSFileNoSuchFileError);
  EXPECT_TRUE([manager removeItemAtPath:at(@"link") error:nil]);
  BOOL isDirectory = NO;
  EXPECT_TRUE([manager fileExistsAtPath:at(@"a/b") isDirectory:&isDirectory] && isDirectory &&
              ![manager fileExistsAtPath:nil]);
  EXPECT_TRUE([manager setAttributes:@{NSFilePosixPermissions : @0640} ofItemAtPath:at(@"e/.d") error:nil]);
  NSDictionary* attributes = [manager attributesOfItemAtPath:at(@"e/.d") error:nil];
  EXPECT_LIST("2|416|NSFileTypeRegular",
              @[ @(attributes.fileSize), attributes[NSFilePosixPermissions], attributes.fileType ]);
}

TEST_F(Files, HandlesSeekReadAndWrite) {
  NSFileHandle* handle = [NSFileHandle fileHandleForUpdatingAtPath:save(@"log", "abc")];
  EXPECT_EQ([handle seekToEndOfFile], 3U);
  [handle writeData:bytes("def")];
  [handle seekToFileOffset:1];
  EXPECT_TRUE([[handle readDataOfLength:2] isEqual:bytes("bc")] && [handle.availableData isEqual:bytes("def")]);
  [handle truncateFileAtOffset:4];
  [handle closeFile];
  EXPECT_TEXT("abcd", load(at(@"log")));
  EXPECT_RAISES(NSFileHandleOperationException, [handle writeData:bytes("x")]);
  EXPECT_TEXT("nil", [NSFileHandle fileHandleForWritingAtPath:at(@"none")]);
}

TEST_F(Files, BundlesFindResourcesInTheirFolder) {
  NSString* path = save(@"shaders/add.metal", "");
  NSBundle* bundle = [NSBundle bundleWithURL:[NSURL fileURLWithPath:root]];
  EXPECT_TEXT(text(path), [bundle pathForResource:@"add" ofType:@"metal" inDirectory:@"shaders"]);
  EXPECT_TEXT(text(path), [bundle URLForResource:@"shaders/add.metal" withExtension:nil].path);
  EXPECT_LIST(text(path), [bundle pathsForResourcesOfType:@".metal" inDirectory:@"shaders"]);
  EXPECT_TEXT(text(path), [bundle URLsForResourcesWithExtension:@"metal" subdirectory:@"shaders"].firstObject.path);
  EXPECT_TRUE(![bundle pathForResource:@"add" ofType:@"metal"] && ![NSBundle bundleWithPath:path]);
  EXPECT_EQ([NSBundle bundleForClass:Marker.class], NSBundle.mainBundle);
  EXPECT_TEXT(text(NSBundle.mainBundle.executablePath), [NSBundle.mainBundle pathForResource:@"test_foundation"
                                                                                      ofType:nil]);
  EXPECT_TRUE([[NSBundle bundleForClass:NSString.class] pathForResource:@"libmetalloid" ofType:@"so"]);
}

TEST_F(Files, OlderMethodsReadAndWriteUtf8) {
  NSString* path = at(@"log");
  EXPECT_TRUE([@"é" writeToFile:path atomically:YES]);
  EXPECT_TEXT("é", [[NSString alloc] initWithContentsOfFile:path]);
  EXPECT_TEXT("é", [NSString stringWithContentsOfURL:[NSURL fileURLWithPath:path]]);
  char contents[3] = "";
  [[NSData dataWithContentsOfFile:path options:kNilOptions error:nil] getBytes:contents];
  EXPECT_STREQ(contents, "é");
}

TEST_F(Files, ALogInTheCachesFolderIsAppendedTo) {
  setenv("XDG_CACHE_HOME", [manager fileSystemRepresentationWithPath:at(@"caches")], 1);
  NSURL* folder = [manager URLForDirectory:NSCachesDirectory
                                  inDomain:NSUserDomainMask
                         appropriateForURL:nil
                                    create:YES
                                     error:nil];
  unsetenv("XDG_CACHE_HOME");
  NSURL* log = [folder URLByAppendingPathComponent:@"log"];
  ASSERT_TRUE([bytes("one ") writeToURL:log atomically:NO]);
  NSFileHandle* file = [NSFileHandle fileHandleForWritingToURL:log error:nil];
  unsigned long long end = 0;
  EXPECT_TRUE([file seekToEndReturningOffset:&end error:nil] && end == 4);
  EXPECT_TRUE([file writeData:bytes("two") error:nil] && [file synchronizeAndReturnError:nil]);
  EXPECT_TEXT("one two", [NSString stringWithContentsOfFile:at(@"caches/log")]);
}

} // namespace
} // namespace metalloid::test
