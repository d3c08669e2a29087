#pragma once

#import <Foundation/NSDictionary.h>
#import <Foundation/NSString.h>

@interface NSTask : NSObject
+ (NSTask*)launchedTaskWithLaunchPath:(NSString*)path arguments:(NSArray<NSString*>*)arguments;

@property(copy) NSString* launchPath;
@property(copy) NSURL* executableURL;
@property(copy) NSArray<NSString*>* arguments;
@property(copy) NSDictionary<NSString*, NSString*>* environment;
@property(copy) NSString* currentDirectoryPath;
@property(copy) NSURL* currentDirectoryURL;
// Each is an NSFileHandle or an NSPipe.
@property(retain) id standardInput;
@property(retain) id standardOutput;
@property(retain) id standardError;

- (BOOL)launchAndReturnError:(NSError**)error;
- (void)launch;
- (void)terminate;
- (void)waitUntilExit;
@property(readonly) int processIdentifier;
@property(readonly, getter=isRunning) BOOL running;
@property(readonly) int terminationStatus;
@end
