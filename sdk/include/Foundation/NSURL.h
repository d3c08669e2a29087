#pragma once

#import <Foundation/NSString.h>

@class NSNumber;

@interface NSURL : NSObject <NSCopying>
+ (instancetype)fileURLWithPath:(NSString*)path;
+ (instancetype)fileURLWithPath:(NSString*)path isDirectory:(BOOL)isDirectory;
+ (instancetype)fileURLWithPath:(NSString*)path relativeToURL:(NSURL*)base;
+ (instancetype)fileURLWithPathComponents:(NSArray<NSString*>*)components;
+ (instancetype)fileURLWithFileSystemRepresentation:(const char*)path
                                        isDirectory:(BOOL)isDirectory
                                      relativeToURL:(NSURL*)base;
+ (instancetype)URLWithString:(NSString*)string;
+ (instancetype)URLWithString:(NSString*)string relativeToURL:(NSURL*)base;
- (instancetype)initFileURLWithPath:(NSString*)path;
- (instancetype)initFileURLWithPath:(NSString*)path isDirectory:(BOOL)isDirectory;
- (instancetype)initWithString:(NSString*)string;

@property(readonly, copy) NSString* absoluteString;
@property(readonly, copy) NSURL* absoluteURL;
@property(readonly, copy) NSString* scheme;
@property(readonly, copy) NSString* host;
@property(readonly, copy) NSNumber* port;
@property(readonly, copy) NSString* path;
@property(readonly, copy) NSString* relativePath;
@property(readonly, copy) NSString* query;
@property(readonly, copy) NSString* fragment;
@property(readonly, getter=isFileURL) BOOL fileURL;
@property(readonly) BOOL hasDirectoryPath;
@property(readonly) const char* fileSystemRepresentation NS_RETURNS_INNER_POINTER;

@property(readonly, copy) NSArray<NSString*>* pathComponents;
@property(readonly, copy) NSString* lastPathComponent;
@property(readonly, copy) NSString* pathExtension;
@property(readonly, copy) NSURL* URLByDeletingLastPathComponent;
@property(readonly, copy) NSURL* URLByDeletingPathExtension;
@property(readonly, copy) NSURL* URLByStandardizingPath;
@property(readonly, copy) NSURL* URLByResolvingSymlinksInPath;
- (NSURL*)URLByAppendingPathComponent:(NSString*)component;
- (NSURL*)URLByAppendingPathComponent:(NSString*)component isDirectory:(BOOL)isDirectory;
- (NSURL*)URLByAppendingPathExtension:(NSString*)extension;
- (BOOL)checkResourceIsReachableAndReturnError:(NSError**)error;
@end

@interface NSString (NSPercentEncoding)
- (NSString*)stringByAddingPercentEncodingWithAllowedCharacters:(NSCharacterSet*)allowed;
@property(readonly, copy) NSString* stringByRemovingPercentEncoding;
@end
