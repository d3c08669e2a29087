#include "foundation/files/errors.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSData.h>
#import <Foundation/NSFileManager.h>
#import <Foundation/NSURL.h>

#include <filesystem>

using namespace metalloid::runtime;
namespace fs = std::filesystem;

namespace {

// Runs `action`, which throws when the file system refuses it.
BOOL attempt(Access access, NSString* path, NSError** error, auto action) {
  try {
    action(fs::path(textOf(path)));
    return YES;
  } catch (const fs::filesystem_error& problem) {
    return report(error, systemError(access, path, problem.code().value()));
  }
}

void refuse(std::errc cause) { throw fs::filesystem_error("", make_error_code(cause)); }

// Neither a copy nor a move replaces anything.
BOOL transfer(NSString* source, NSString* destination, NSError** error, auto action) {
  const auto requireSource = [](const fs::path& from) {
    if (!exists(symlink_status(from))) refuse(std::errc::no_such_file_or_directory);
  };
  return attempt(Access::Read, source, error, requireSource) &&
         attempt(Access::Write, destination, error, [&](const fs::path& to) {
           if (exists(symlink_status(to))) refuse(std::errc::file_exists);
           action(textOf(source), to);
         });
}

void copyTree(const fs::path& from, const fs::path& to) {
  const fs::path inside = weakly_canonical(to).lexically_relative(weakly_canonical(from));
  if (is_directory(symlink_status(from)) && !inside.empty() && *inside.begin() != "..")
    refuse(std::errc::invalid_argument);
  fs::copy(from, to, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
}

void moveTree(const fs::path& from, const fs::path& to) {
  std::error_code problem;
  fs::rename(from, to, problem);
  if (!problem) return;
  if (problem != std::errc::cross_device_link) refuse(std::errc(problem.value()));
  copyTree(from, to);
  fs::remove_all(from);
}

} // namespace

// It goes depth first, and lists a folder only when the next path is asked for.
@implementation NSDirectoryEnumerator {
  std::string _root;
  std::optional<std::string> _folderToEnter;
  std::vector<std::string> _pending;
}

- (instancetype)initWithRoot:(NSString*)root {
  _root = textOf(root);
  _folderToEnter = "";
  return self;
}

- (id)nextObject {
  if (const std::optional<std::string> folder = std::exchange(_folderToEnter, std::nullopt)) {
    NSString* path = stringWith(_root + '/' + *folder);
    for (NSString* name in [NSFileManager.defaultManager contentsOfDirectoryAtPath:path error:nil]
             .reverseObjectEnumerator)
      _pending.push_back(fs::path(*folder) / textOf(name));
  }
  if (_pending.empty()) return nil;
  const std::string next = std::move(_pending.back());
  _pending.pop_back();
  if (std::error_code unknown; is_directory(fs::symlink_status(_root + '/' + next, unknown))) _folderToEnter = next;
  return stringWith(next);
}

- (void)skipDescendants {
  _folderToEnter.reset();
}

@end

@implementation NSFileManager

+ (NSFileManager*)defaultManager {
  static NSFileManager* const manager = [NSFileManager new];
  return manager;
}

- (NSString*)currentDirectoryPath {
  std::error_code problem;
  const fs::path path = fs::current_path(problem);
  return problem ? nil : stringWith(path.native());
}

- (BOOL)changeCurrentDirectoryPath:(NSString*)path {
  return chdir(systemPath(path)) == 0;
}

- (NSURL*)temporaryDirectory {
  return [NSURL fileURLWithPath:NSTemporaryDirectory()];
}

- (NSURL*)homeDirectoryForCurrentUser {
  return [NSURL fileURLWithPath:NSHomeDirectory() isDirectory:YES];
}

- (NSArray<NSURL*>*)URLsForDirectory:(NSSearchPathDirectory)directory inDomains:(NSSearchPathDomainMask)domains {
  NSString* path = NSSearchPathForDirectoriesInDomains(directory, domains, YES).firstObject;
  return path ? @[ [NSURL fileURLWithPath:path isDirectory:YES] ] : @[];
}

- (NSURL*)URLForDirectory:(NSSearchPathDirectory)directory
                 inDomain:(NSSearchPathDomainMask)domain
        appropriateForURL:(NSURL*)url
                   create:(BOOL)creates
                    error:(NSError**)error {
  NSURL* folder = [self URLsForDirectory:directory inDomains:domain].firstObject;
  if (!folder) report(error, cocoaError(NSFileNoSuchFileError, "The domain has no such standard folder."));
  if (!folder || !creates) return folder;
  return [self createDirectoryAtURL:folder withIntermediateDirectories:YES attributes:nil error:error] ? folder : nil;
}

- (const char*)fileSystemRepresentationWithPath:(NSString*)path {
  return [NSString stringWithString:path].fileSystemRepresentation;
}

- (NSString*)stringWithFileSystemRepresentation:(const char*)path length:(NSUInteger)length {
  return stringWith(std::string_view(path, length));
}

- (BOOL)fileExistsAtPath:(NSString*)path {
  return access(systemPath(path), F_OK) == 0;
}

- (BOOL)fileExistsAtPath:(NSString*)path isDirectory:(BOOL*)isDirectory {
  std::error_code unknown;
  if (isDirectory) *isDirectory = fs::is_directory(textOf(path), unknown);
  return [self fileExistsAtPath:path];
}

- (BOOL)isReadableFileAtPath:(NSString*)path {
  return access(systemPath(path), R_OK) == 0;
}

- (BOOL)isWritableFileAtPath:(NSString*)path {
  return access(systemPath(path), W_OK) == 0;
}

- (BOOL)isExecutableFileAtPath:(NSString*)path {
  return access(systemPath(path), X_OK) == 0;
}

- (NSString*)destinationOfSymbolicLinkAtPath:(NSString*)path error:(NSError**)error {
  NSString* destination = nil;
  attempt(Access::Read, path, error,
          [&](const fs::path& link) { destination = stringWith(read_symlink(link).native()); });
  return destination;
}

- (NSData*)contentsAtPath:(NSString*)path {
  return [NSData dataWithContentsOfFile:path];
}

- (NSArray<NSString*>*)contentsOfDirectoryAtPath:(NSString*)path error:(NSError**)error {
  NSMutableArray* names = [NSMutableArray array];
  const auto list = [&](const fs::path& folder) {
    for (const auto& entry : fs::directory_iterator(folder))
      [names addObject:stringWith(entry.path().filename().native())];
  };
  return attempt(Access::Read, path, error, list) ? [names sortedArrayUsingSelector:@selector(compare:)] : nil;
}

- (NSArray<NSURL*>*)contentsOfDirectoryAtURL:(NSURL*)url
                  includingPropertiesForKeys:(NSArray<NSString*>*)keys
                                     options:(NSDirectoryEnumerationOptions)options
                                       error:(NSError**)error {
  NSString* path = localPath(url, Access::Read, error);
  NSArray* names = path ? [self contentsOfDirectoryAtPath:path error:error] : nil;
  NSMutableArray* urls = names ? [NSMutableArray array] : nil;
  for (NSString* name in names)
    if (!(options & NSDirectoryEnumerationSkipsHiddenFiles) || ![name hasPrefix:@"."])
      [urls addObject:[url URLByAppendingPathComponent:name]];
  return urls;
}

- (NSArray<NSString*>*)subpathsOfDirectoryAtPath:(NSString*)path error:(NSError**)error {
  return [self contentsOfDirectoryAtPath:path error:error] ? [self enumeratorAtPath:path].allObjects : nil;
}

- (NSDirectoryEnumerator<NSString*>*)enumeratorAtPath:(NSString*)path {
  return path.length > 0 ? [[[NSDirectoryEnumerator alloc] initWithRoot:path] autorelease] : nil;
}

- (BOOL)createFileAtPath:(NSString*)path contents:(NSData*)data attributes:(NSDictionary*)attributes {
  return [data ?: [NSData data] writeToFile:path atomically:YES] && [self setAttributes:attributes
                                                                           ofItemAtPath:path
                                                                                  error:nil];
}

- (BOOL)createDirectoryAtPath:(NSString*)path
    withIntermediateDirectories:(BOOL)createsParents
                     attributes:(NSDictionary*)attributes
                          error:(NSError**)error {
  const auto create = [&](const fs::path& folder) {
    if (createsParents)
      create_directories(folder);
    else if (!create_directory(folder))
      refuse(std::errc::file_exists);
  };
  return attempt(Access::Write, path, error, create) && [self setAttributes:attributes ofItemAtPath:path error:error];
}

- (BOOL)createDirectoryAtURL:(NSURL*)url
    withIntermediateDirectories:(BOOL)createsParents
                     attributes:(NSDictionary*)attributes
                          error:(NSError**)error {
  NSString* path = localPath(url, Access::Write, error);
  return path && [self createDirectoryAtPath:path
                     withIntermediateDirectories:createsParents
                                      attributes:attributes
                                           error:error];
}

- (BOOL)createSymbolicLinkAtPath:(NSString*)path withDestinationPath:(NSString*)destination error:(NSError**)error {
  return attempt(Access::Write, path, error, [&](const fs::path& link) { create_symlink(textOf(destination), link); });
}

- (BOOL)copyItemAtPath:(NSString*)source toPath:(NSString*)destination error:(NSError**)error {
  return transfer(source, destination, error, copyTree);
}

- (BOOL)copyItemAtURL:(NSURL*)source toURL:(NSURL*)destination error:(NSError**)error {
  NSString *from = localPath(source, Access::Read, error), *to = localPath(destination, Access::Write, error);
  return from && to && [self copyItemAtPath:from toPath:to error:error];
}

- (BOOL)moveItemAtPath:(NSString*)source toPath:(NSString*)destination error:(NSError**)error {
  return transfer(source, destination, error, moveTree);
}

- (BOOL)moveItemAtURL:(NSURL*)source toURL:(NSURL*)destination error:(NSError**)error {
  NSString *from = localPath(source, Access::Read, error), *to = localPath(destination, Access::Write, error);
  return from && to && [self moveItemAtPath:from toPath:to error:error];
}

- (BOOL)removeItemAtPath:(NSString*)path error:(NSError**)error {
  return attempt(Access::Write, path, error, [](const fs::path& item) {
    if (remove_all(item) == 0) refuse(std::errc::no_such_file_or_directory);
  });
}

- (BOOL)removeItemAtURL:(NSURL*)url error:(NSError**)error {
  NSString* path = localPath(url, Access::Write, error);
  return path && [self removeItemAtPath:path error:error];
}

@end
