#include "emulation.hpp"
#include "helpers.hpp"

#include <thread>

@interface Listener : NSObject
@property int heard;
@end

@implementation Listener
- (void)hear:(NSNotification*)notification {
  self.heard += [notification.userInfo[@"count"] intValue];
}
@end

namespace metalloid::test {
namespace {

NSDate* soon() { return [NSDate dateWithTimeIntervalSinceNow:0.01]; }

TEST(Log, WritesOneLineWithApplesPrefix) {
  testing::internal::CaptureStderr();
  NSLog(@"%@ has %d", @"é", 2);
  NSLog(@"ended\n");
  NSString* log = @(testing::internal::GetCapturedStderr().c_str());
  NSString* prefix = [NSString
      stringWithFormat:@"\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\\.\\d{3} test_foundation\\[%d:\\d+\\] ", getpid()];
  EXPECT_TEXT("é has 2\nended\n", [log stringByReplacingOccurrencesOfString:prefix
                                                                 withString:@""
                                                                    options:NSRegularExpressionSearch
                                                                      range:NSMakeRange(0, log.length)]);
}

TEST(ProcessInfo, DescribesThisProcess) {
  NSProcessInfo* info = NSProcessInfo.processInfo;
  setenv("FOUNDATION_TEST", "a=b", 1);
  EXPECT_TEXT("a=b", info.environment[@"FOUNDATION_TEST"]);
  EXPECT_TEXT(text(NSBundle.mainBundle.executablePath), info.arguments[0].stringByResolvingSymlinksInPath);
  EXPECT_EQ(info.processIdentifier, getpid());
  EXPECT_TRUE(info.activeProcessorCount >= 1 && info.processorCount <= std::thread::hardware_concurrency());
  EXPECT_TRUE(info.physicalMemory > 0 && info.physicalMemory <= uint64_t(sysconf(_SC_PHYS_PAGES)) * getpagesize());
  NSOperatingSystemVersion version = info.operatingSystemVersion;
  EXPECT_TRUE([info.operatingSystemVersionString containsString:@(version.majorVersion).stringValue]);
  EXPECT_TRUE([info isOperatingSystemAtLeastVersion:version]);
  ++version.minorVersion;
  EXPECT_FALSE([info isOperatingSystemAtLeastVersion:version]);
}

TEST(UserDefaults, PreferWhatWasSetToWhatWasRegistered) {
  NSUserDefaults* defaults = [NSUserDefaults new];
  [defaults setObject:@"7" forKey:@"size"];
  [defaults registerDefaults:@{@"size" : @1, @"verbose" : @YES}];
  EXPECT_EQ([defaults integerForKey:@"size"], 7);
  EXPECT_TRUE([defaults boolForKey:@"verbose"] && ![defaults boolForKey:@"other"]);
}

TEST(Locks, ExcludeOtherThreads) {
  NSLock* plain = [NSLock new];
  NSRecursiveLock* recursive = [NSRecursiveLock new];
  [plain lock];
  [recursive lock];
  EXPECT_TRUE([recursive tryLock]);
  [recursive unlock];
  std::thread([&] { EXPECT_FALSE([plain tryLock] || [plain lockBeforeDate:soon()] || [recursive tryLock]); }).join();
  [recursive unlock];
  [plain unlock];
  EXPECT_TRUE([plain lockBeforeDate:NSDate.distantPast]);
  [plain unlock];
}

TEST(Threads, HandOverThroughConditions) {
  NSConditionLock* turn = [[NSConditionLock alloc] initWithCondition:0];
  __block NSString* seen = nil;
  NSThread* thread = [[NSThread alloc] initWithBlock:^{
    [turn lockWhenCondition:1];
    seen = NSThread.isMainThread ? @"main" : NSThread.currentThread.name;
    [turn unlockWithCondition:2];
  }];
  thread.name = @"worker";
  [thread start];
  EXPECT_FALSE([turn lockWhenCondition:2 beforeDate:soon()]);
  EXPECT_TRUE(thread.executing && NSThread.currentThread.isMainThread);
  [turn lock];
  [turn unlockWithCondition:1];
  [turn lockWhenCondition:2];
  [turn unlock];
  EXPECT_TEXT("worker", seen);
  while (!thread.finished) [NSThread sleepForTimeInterval:0.001];
  EXPECT_RAISES(NSInvalidArgumentException, [thread start]);
}

TEST(RunLoops, RunTheMainQueue) {
  __block int runs = 0;
  dispatch_async(dispatch_get_main_queue(), ^{
    ++runs;
  });
  NSDate* limit = soon();
  [NSRunLoop.currentRunLoop runUntilDate:limit];
  EXPECT_TRUE(runs == 1 && limit.timeIntervalSinceNow <= 0);
  [NSThread detachNewThreadWithBlock:^{
    CFRunLoopStop(CFRunLoopGetMain());
  }];
  EXPECT_EQ(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 600, false), kCFRunLoopRunStopped);
}

TEST(Tasks, PassArgumentsAsTextAndPipeTheOutput) {
  NSTask* task = [NSTask new];
  NSPipe* output = [NSPipe pipe];
  task.launchPath = @"/bin/sh";
  task.arguments = @[ @"-c", @"printf '%s %s %s' \"$0\" \"$WORD\" \"$PWD\"; exit 3", @"$(a; b)" ];
  task.environment = @{@"WORD" : @"é"};
  task.currentDirectoryURL = [NSURL fileURLWithPath:@"/"];
  task.standardOutput = output;
  [task launch];
  EXPECT_TRUE([[output.fileHandleForReading readDataToEndOfFile] isEqual:bytes("$(a; b) é /")]);
  [task waitUntilExit];
  EXPECT_EQ(task.terminationStatus, 3);
}

TEST(Tasks, RaiseIfTheProgramIsMissing) {
  SKIP_IF_EMULATED("posix_spawn cannot report a failure");
  EXPECT_RAISES(NSInvalidArgumentException, [NSTask launchedTaskWithLaunchPath:@"/no/such/program" arguments:@[]]);
}

TEST(Notifications, ReachTheObserversThatAskedAndStillLive) {
  NSNotificationCenter* center = [NSNotificationCenter new];
  Listener* listener = [Listener new];
  [center addObserver:listener selector:@selector(hear:) name:@"done" object:nil];
  @autoreleasepool {
    [center addObserver:[Listener new] selector:@selector(hear:) name:nil object:nil];
  }
  __block int calls = 0;
  const id token = [center addObserverForName:nil
                                       object:listener
                                        queue:nil
                                   usingBlock:^(NSNotification*) {
                                     ++calls;
                                   }];
  [center postNotificationName:@"done" object:nil userInfo:@{@"count" : @2}];
  [center postNotificationName:@"other" object:listener userInfo:@{@"count" : @4}];
  [center removeObserver:token];
  [center postNotificationName:@"done" object:listener userInfo:@{@"count" : @8}];
  EXPECT_EQ(listener.heard, 10);
  EXPECT_EQ(calls, 1);
}

} // namespace
} // namespace metalloid::test
