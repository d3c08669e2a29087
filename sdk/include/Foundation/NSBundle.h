#pragma once

#import <Foundation/NSString.h>

@class NSDictionary<KeyType, ObjectType>;

// A folder. The main bundle is the executable's.
@interface NSBundle : NSObject
@property(class, readonly, strong) NSBundle* mainBundle;
@property(class, readonly, copy) NSArray<NSBundle*>* allBundles;
@property(class, readonly, copy) NSArray<NSBundle*>* allFrameworks;
+ (NSBundle*)bundleForClass:(Class)type;
+ (instancetype)bundleWithPath:(NSString*)path;
+ (instancetype)bundleWithURL:(NSURL*)url;
- (instancetype)initWithPath:(NSString*)path;
- (instancetype)initWithURL:(NSURL*)url;

@property(readonly, copy) NSString* bundlePath;
@property(readonly, copy) NSString* resourcePath;
@property(readonly, copy) NSString* executablePath;
@property(readonly, copy) NSURL* bundleURL;
@property(readonly, copy) NSURL* resourceURL;
@property(readonly, copy) NSURL* executableURL;

- (NSString*)pathForResource:(NSString*)name ofType:(NSString*)extension;
- (NSString*)pathForResource:(NSString*)name ofType:(NSString*)extension inDirectory:(NSString*)folder;
- (NSArray<NSString*>*)pathsForResourcesOfType:(NSString*)extension inDirectory:(NSString*)folder;
- (NSURL*)URLForResource:(NSString*)name withExtension:(NSString*)extension;
- (NSURL*)URLForResource:(NSString*)name withExtension:(NSString*)extension subdirectory:(NSString*)folder;
- (NSArray<NSURL*>*)URLsForResourcesWithExtension:(NSString*)extension subdirectory:(NSString*)folder;

// No Info.plist or table of strings is read, so these answer as for a tool that has none.
+ (NSBundle*)bundleWithIdentifier:(NSString*)identifier;
@property(readonly, copy) NSString* bundleIdentifier;
@property(readonly, copy) NSDictionary<NSString*, id>* infoDictionary;
- (id)objectForInfoDictionaryKey:(NSString*)key;
- (NSString*)localizedStringForKey:(NSString*)key value:(NSString*)value table:(NSString*)table;
@end

#define NSLocalizedString(key, comment) [NSBundle.mainBundle localizedStringForKey:(key) value:nil table:nil]
