#include "foundation/files/errors.hpp"
#include "support/own_file.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSBundle.h>
#import <Foundation/NSFileManager.h>
#import <Foundation/NSURL.h>
#include <dlfcn.h>
#include <link.h>

using namespace metalloid::runtime;

namespace {

NSString* withoutDot(NSString* extension) {
  return [extension hasPrefix:@"."] ? [extension substringFromIndex:1] : extension;
}

} // namespace

@implementation NSBundle

+ (NSBundle*)mainBundle {
  return asId(NS::Bundle::mainBundle());
}

+ (NSArray<NSBundle*>*)allBundles {
  return @[ self.mainBundle ];
}

+ (NSArray<NSBundle*>*)allFrameworks {
  return @[];
}

// The executable is the image with no name.
+ (NSBundle*)bundleForClass:(Class)type {
  Dl_info symbol;
  link_map* image = nullptr;
  if (!dladdr1(type, &symbol, reinterpret_cast<void**>(&image), RTLD_DL_LINKMAP) || !*image->l_name)
    return self.mainBundle;
  return [self bundleWithURL:[NSURL fileURLWithPath:stringWith(image->l_name)].URLByDeletingLastPathComponent];
}

+ (instancetype)bundleWithPath:(NSString*)path {
  return [[[self alloc] initWithPath:path] autorelease];
}

+ (instancetype)bundleWithURL:(NSURL*)url {
  return [[[self alloc] initWithURL:url] autorelease];
}

- (instancetype)initWithPath:(NSString*)path {
  BOOL isDirectory = NO;
  if (![NSFileManager.defaultManager fileExistsAtPath:path isDirectory:&isDirectory] || !isDirectory)
    return abandon(self);
  stateOf(asHandle<NS::Bundle>(self)).folder = textOf([NSURL fileURLWithPath:path].path);
  return self;
}

- (instancetype)initWithURL:(NSURL*)url {
  return [self initWithPath:localPath(url, Access::Read, nil)];
}

- (NSString*)description {
  return [NSString stringWithFormat:@"NSBundle <%@> (loaded)", self.bundlePath];
}

- (NSString*)bundlePath {
  return asId(asHandle<NS::Bundle>(self)->bundlePath());
}

- (NSString*)resourcePath {
  return self.bundlePath;
}

- (NSString*)executablePath {
  const std::filesystem::path file = metalloid::ownFile();
  return self == NSBundle.mainBundle && !file.empty() ? @(file.c_str()) : nil;
}

- (NSURL*)bundleURL {
  return [NSURL fileURLWithPath:self.bundlePath isDirectory:YES];
}

- (NSURL*)resourceURL {
  return self.bundleURL;
}

- (NSURL*)executableURL {
  NSString* path = self.executablePath;
  return path ? [NSURL fileURLWithPath:path] : nil;
}

- (NSString*)pathForResource:(NSString*)name ofType:(NSString*)extension {
  return [self pathForResource:name ofType:extension inDirectory:nil];
}

- (NSString*)pathForResource:(NSString*)name ofType:(NSString*)extension inDirectory:(NSString*)folder {
  if (name.length == 0)
    return extension.length > 0 ? [self pathsForResourcesOfType:extension inDirectory:folder].firstObject : nil;
  NSString* path = [[self.resourcePath stringByAppendingPathComponent:folder] stringByAppendingPathComponent:name];
  path = [path stringByAppendingPathExtension:withoutDot(extension) ?: @""];
  return [NSFileManager.defaultManager fileExistsAtPath:path] ? path : nil;
}

- (NSArray<NSString*>*)pathsForResourcesOfType:(NSString*)extension inDirectory:(NSString*)folder {
  folder = [self.resourcePath stringByAppendingPathComponent:folder];
  NSMutableArray* names = [NSMutableArray array];
  for (NSString* name in [NSFileManager.defaultManager contentsOfDirectoryAtPath:folder error:nil])
    if (extension.length == 0 || [name.pathExtension isEqual:withoutDot(extension)]) [names addObject:name];
  return [folder stringsByAppendingPaths:names];
}

- (NSURL*)URLForResource:(NSString*)name withExtension:(NSString*)extension {
  return [self URLForResource:name withExtension:extension subdirectory:nil];
}

- (NSURL*)URLForResource:(NSString*)name withExtension:(NSString*)extension subdirectory:(NSString*)folder {
  NSString* path = [self pathForResource:name ofType:extension inDirectory:folder];
  return path ? [NSURL fileURLWithPath:path] : nil;
}

- (NSArray<NSURL*>*)URLsForResourcesWithExtension:(NSString*)extension subdirectory:(NSString*)folder {
  NSMutableArray* urls = [NSMutableArray array];
  for (NSString* path in [self pathsForResourcesOfType:extension inDirectory:folder])
    [urls addObject:[NSURL fileURLWithPath:path]];
  return urls;
}

+ (NSBundle*)bundleWithIdentifier:(NSString*)identifier {
  return nil;
}

- (NSString*)bundleIdentifier {
  return [self objectForInfoDictionaryKey:@"CFBundleIdentifier"];
}

- (NSDictionary*)infoDictionary {
  return @{};
}

- (id)objectForInfoDictionaryKey:(NSString*)key {
  return self.infoDictionary[key];
}

- (NSString*)localizedStringForKey:(NSString*)key value:(NSString*)value table:(NSString*)table {
  return value.length > 0 ? value : key ?: @"";
}

@end

METALLOID_OBJC_CLASS(NS::Bundle, NSBundle)
