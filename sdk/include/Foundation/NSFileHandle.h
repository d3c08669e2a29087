#pragma once

#import <Foundation/NSException.h>

FOUNDATION_EXPORT NSExceptionName const NSFileHandleOperationException;

@interface NSFileHandle : NSObject
@property(class, readonly, strong) NSFileHandle* fileHandleWithStandardInput;
@property(class, readonly, strong) NSFileHandle* fileHandleWithStandardOutput;
@property(class, readonly, strong) NSFileHandle* fileHandleWithStandardError;
@property(class, readonly, strong) NSFileHandle* fileHandleWithNullDevice;
+ (instancetype)fileHandleForReadingAtPath:(NSString*)path;
+ (instancetype)fileHandleForWritingAtPath:(NSString*)path;
+ (instancetype)fileHandleForUpdatingAtPath:(NSString*)path;
+ (instancetype)fileHandleForReadingFromURL:(NSURL*)url error:(NSError**)error;
+ (instancetype)fileHandleForWritingToURL:(NSURL*)url error:(NSError**)error;
- (instancetype)initWithFileDescriptor:(int)descriptor;
- (instancetype)initWithFileDescriptor:(int)descriptor closeOnDealloc:(BOOL)closes;
@property(readonly) int fileDescriptor;

- (NSData*)readDataToEndOfFileAndReturnError:(NSError**)error;
- (NSData*)readDataUpToLength:(NSUInteger)length error:(NSError**)error;
- (BOOL)writeData:(NSData*)data error:(NSError**)error;
- (BOOL)seekToOffset:(unsigned long long)offset error:(NSError**)error;
- (BOOL)seekToEndReturningOffset:(unsigned long long*)offset error:(NSError**)error;
- (BOOL)synchronizeAndReturnError:(NSError**)error;
- (BOOL)closeAndReturnError:(NSError**)error;

// These raise NSFileHandleOperationException when they fail.
@property(readonly, copy) NSData* availableData;
@property(readonly) unsigned long long offsetInFile;
- (NSData*)readDataToEndOfFile;
- (NSData*)readDataOfLength:(NSUInteger)length;
- (void)writeData:(NSData*)data;
- (unsigned long long)seekToEndOfFile;
- (void)seekToFileOffset:(unsigned long long)offset;
- (void)truncateFileAtOffset:(unsigned long long)offset;
- (void)synchronizeFile;
- (void)closeFile;
@end

@interface NSPipe : NSObject
+ (NSPipe*)pipe;
@property(readonly, retain) NSFileHandle* fileHandleForReading;
@property(readonly, retain) NSFileHandle* fileHandleForWriting;
@end
