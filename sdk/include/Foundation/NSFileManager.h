#pragma once

#import <Foundation/NSDictionary.h>
#import <Foundation/NSPathUtilities.h>

@class NSDate;

typedef NSString* NSFileAttributeKey;
typedef NSString* NSFileAttributeType;

FOUNDATION_EXPORT NSFileAttributeKey const NSFileSize;
FOUNDATION_EXPORT NSFileAttributeKey const NSFileModificationDate;
FOUNDATION_EXPORT NSFileAttributeKey const NSFilePosixPermissions;
FOUNDATION_EXPORT NSFileAttributeKey const NSFileType;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeRegular;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeDirectory;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeSymbolicLink;
FOUNDATION_EXPORT NSFileAttributeType const NSFileTypeUnknown;

typedef NS_OPTIONS(NSUInteger, NSDirectoryEnumerationOptions) {
  NSDirectoryEnumerationSkipsSubdirectoryDescendants = 1,
  NSDirectoryEnumerationSkipsHiddenFiles = 4
};

@interface NSDirectoryEnumerator<ObjectType> : NSEnumerator <ObjectType>
- (void)skipDescendants;
@end

@interface NSFileManager : NSObject
@property(class, readonly, strong) NSFileManager* defaultManager;

@property(readonly, copy) NSString* currentDirectoryPath;
@property(readonly, copy) NSURL* temporaryDirectory;
@property(readonly, copy) NSURL* homeDirectoryForCurrentUser;
- (BOOL)changeCurrentDirectoryPath:(NSString*)path;
- (NSArray<NSURL*>*)URLsForDirectory:(NSSearchPathDirectory)directory inDomains:(NSSearchPathDomainMask)domains;
- (NSURL*)URLForDirectory:(NSSearchPathDirectory)directory
                 inDomain:(NSSearchPathDomainMask)domain
        appropriateForURL:(NSURL*)url
                   create:(BOOL)creates
                    error:(NSError**)error;
- (const char*)fileSystemRepresentationWithPath:(NSString*)path NS_RETURNS_INNER_POINTER;
- (NSString*)stringWithFileSystemRepresentation:(const char*)path length:(NSUInteger)length;

- (BOOL)fileExistsAtPath:(NSString*)path;
- (BOOL)fileExistsAtPath:(NSString*)path isDirectory:(BOOL*)isDirectory;
- (BOOL)isReadableFileAtPath:(NSString*)path;
- (BOOL)isWritableFileAtPath:(NSString*)path;
- (BOOL)isExecutableFileAtPath:(NSString*)path;
- (NSString*)destinationOfSymbolicLinkAtPath:(NSString*)path error:(NSError**)error;
- (NSData*)contentsAtPath:(NSString*)path;

- (NSArray<NSString*>*)contentsOfDirectoryAtPath:(NSString*)path error:(NSError**)error;
- (NSArray<NSURL*>*)contentsOfDirectoryAtURL:(NSURL*)url
                  includingPropertiesForKeys:(NSArray<NSString*>*)keys
                                     options:(NSDirectoryEnumerationOptions)options
                                       error:(NSError**)error;
- (NSArray<NSString*>*)subpathsOfDirectoryAtPath:(NSString*)path error:(NSError**)error;
- (NSDirectoryEnumerator<NSString*>*)enumeratorAtPath:(NSString*)path;

- (BOOL)createFileAtPath:(NSString*)path
                contents:(NSData*)data
              attributes:(NSDictionary<NSFileAttributeKey, id>*)attributes;
- (BOOL)createDirectoryAtPath:(NSString*)path
    withIntermediateDirectories:(BOOL)createsParents
                     attributes:(NSDictionary<NSFileAttributeKey, id>*)attributes
                          error:(NSError**)error;
- (BOOL)createDirectoryAtURL:(NSURL*)url
    withIntermediateDirectories:(BOOL)createsParents
                     attributes:(NSDictionary<NSFileAttributeKey, id>*)attributes
                          error:(NSError**)error;
- (BOOL)createSymbolicLinkAtPath:(NSString*)path withDestinationPath:(NSString*)destination error:(NSError**)error;
- (BOOL)copyItemAtPath:(NSString*)source toPath:(NSString*)destination error:(NSError**)error;
- (BOOL)copyItemAtURL:(NSURL*)source toURL:(NSURL*)destination error:(NSError**)error;
- (BOOL)moveItemAtPath:(NSString*)source toPath:(NSString*)destination error:(NSError**)error;
- (BOOL)moveItemAtURL:(NSURL*)source toURL:(NSURL*)destination error:(NSError**)error;
- (BOOL)removeItemAtPath:(NSString*)path error:(NSError**)error;
- (BOOL)removeItemAtURL:(NSURL*)url error:(NSError**)error;
@end

@interface NSFileManager (NSFileAttributes)
- (NSDictionary<NSFileAttributeKey, id>*)attributesOfItemAtPath:(NSString*)path error:(NSError**)error;
- (BOOL)setAttributes:(NSDictionary<NSFileAttributeKey, id>*)attributes
         ofItemAtPath:(NSString*)path
                error:(NSError**)error;
@end

@interface NSDictionary <KeyType, ObjectType>(NSFileAttributes)
- (unsigned long long)fileSize;
- (NSDate*)fileModificationDate;
- (NSUInteger)filePosixPermissions;
- (NSString*)fileType;
@end
