#include "foundation/files/errors.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSPathUtilities.h>
#include <fmt/ranges.h>
#include <pwd.h>

#include <filesystem>

using namespace metalloid::runtime;

namespace {

// A path as the names between its slashes.
struct Parts {
  explicit Parts(std::string_view path) : isAbsolute(path.starts_with('/')) { append(path); }
  explicit Parts(NSString* path) : Parts(textOf(path)) {}

  Parts& append(std::string_view path) {
    for (size_t start = 0; (start = path.find_first_not_of('/', start)) != std::string_view::npos;)
      start += names.emplace_back(path.substr(start, path.find('/', start) - start)).size();
    return *this;
  }

  // Where the last name's extension starts, with its dot. A dot at either end of the name starts none.
  size_t extensionStart() const {
    const size_t dot = names.empty() ? 0 : names.back().rfind('.');
    return dot == 0 || dot + 1 == names.back().size() ? std::string::npos : dot;
  }

  NSString* joined() const { return stringWith(fmt::format("{}{}", isAbsolute ? "/" : "", fmt::join(names, "/"))); }

  bool isAbsolute;
  std::vector<std::string> names;
};

// A field of this user's entry, or another's. Nil if there is none.
NSString* userField(char* passwd::* field, const char* name = nullptr) {
  passwd entry{}, *found = nullptr;
  std::vector<char> strings(16384);
  if (name)
    getpwnam_r(name, &entry, strings.data(), strings.size(), &found);
  else
    getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  return found ? stringWith(entry.*field) : nil;
}

NSString* variable(const char* name) {
  const char* value = std::getenv(name);
  return value && *value ? stringWith(value) : nil;
}

NSString* inHome(NSSearchPathDirectory directory) {
  switch (directory) {
  case NSDocumentDirectory: return @"~/Documents";
  case NSDesktopDirectory: return @"~/Desktop";
  case NSDownloadsDirectory: return @"~/Downloads";
  case NSCachesDirectory: return variable("XDG_CACHE_HOME") ?: @"~/.cache";
  case NSLibraryDirectory:
  case NSApplicationSupportDirectory: return variable("XDG_DATA_HOME") ?: @"~/.local/share";
  }
  return nil;
}

} // namespace

NSString* NSUserName() { return userField(&passwd::pw_name) ?: @""; }

NSString* NSFullUserName() {
  NSString* name = [userField(&passwd::pw_gecos) componentsSeparatedByString:@","].firstObject;
  return name.length > 0 ? name : NSUserName();
}

NSString* NSHomeDirectory() { return Parts(variable("HOME") ?: userField(&passwd::pw_dir) ?: @"/").joined(); }

// Programs count on the slash at the end.
NSString* NSTemporaryDirectory() {
  return [Parts(variable("TMPDIR") ?: @"/tmp").joined() stringByAppendingString:@"/"];
}

NSArray<NSString*>* NSSearchPathForDirectoriesInDomains(NSSearchPathDirectory directory, NSSearchPathDomainMask domains,
                                                        BOOL expandsTilde) {
  NSString* path = domains & NSUserDomainMask ? inHome(directory) : nil;
  return path ? @[ expandsTilde ? path.stringByExpandingTildeInPath : path ] : @[];
}

@implementation NSString (NSPaths)

+ (NSString*)pathWithComponents:(NSArray<NSString*>*)components {
  NSString* path = @"";
  for (NSString* component in components) path = [path stringByAppendingPathComponent:component];
  return path;
}

- (NSArray<NSString*>*)pathComponents {
  const Parts parts(self);
  NSMutableArray* components = [NSMutableArray array];
  if (parts.isAbsolute) [components addObject:@"/"];
  for (const std::string& name : parts.names) [components addObject:stringWith(name)];
  if (!parts.names.empty() && [self hasSuffix:@"/"]) [components addObject:@"/"];
  return components;
}

- (BOOL)isAbsolutePath {
  return [self hasPrefix:@"/"] || [self hasPrefix:@"~"];
}

- (NSString*)lastPathComponent {
  const Parts parts(self);
  return parts.names.empty() ? parts.joined() : stringWith(parts.names.back());
}

- (NSString*)pathExtension {
  const Parts parts(self);
  const size_t dot = parts.extensionStart();
  return dot == std::string::npos ? @"" : stringWith(parts.names.back().substr(dot + 1));
}

- (NSString*)stringByDeletingLastPathComponent {
  Parts parts(self);
  if (!parts.names.empty()) parts.names.pop_back();
  return parts.joined();
}

- (NSString*)stringByDeletingPathExtension {
  Parts parts(self);
  if (const size_t dot = parts.extensionStart(); dot != std::string::npos) parts.names.back().resize(dot);
  return parts.joined();
}

- (NSString*)stringByAppendingPathComponent:(NSString*)component {
  return self.length == 0 ? Parts(component).joined() : Parts(self).append(textOf(component)).joined();
}

- (NSString*)stringByAppendingPathExtension:(NSString*)extension {
  Parts parts(self);
  if (notNil(extension, "extension").length > 0 && !parts.names.empty())
    parts.names.back().append(".").append(textOf(extension));
  return parts.joined();
}

- (NSArray<NSString*>*)stringsByAppendingPaths:(NSArray<NSString*>*)paths {
  NSMutableArray* joined = [NSMutableArray array];
  for (NSString* path in paths) [joined addObject:[self stringByAppendingPathComponent:path]];
  return joined;
}

- (NSString*)stringByAbbreviatingWithTildeInPath {
  NSString *path = Parts(self).joined(), *home = NSHomeDirectory();
  const bool isInHome = [[path stringByAppendingString:@"/"] hasPrefix:[home stringByAppendingString:@"/"]];
  return isInHome ? [path stringByReplacingCharactersInRange:NSMakeRange(0, home.length) withString:@"~"] : path;
}

- (NSString*)stringByExpandingTildeInPath {
  const Parts parts(self);
  if (![self hasPrefix:@"~"]) return parts.joined();
  const std::string& first = parts.names.front();
  NSString* home = first == "~" ? NSHomeDirectory() : userField(&passwd::pw_dir, &first[1]);
  return home ? Parts(home).append(textOf(self).substr(first.size())).joined() : parts.joined();
}

// A relative path keeps its "..", since what it starts from may be a link.
- (NSString*)stringByStandardizingPath {
  Parts parts(self.stringByExpandingTildeInPath);
  if (parts.isAbsolute)
    return Parts(std::filesystem::path(textOf(parts.joined())).lexically_normal().native()).joined();
  if (std::erase(parts.names, ".") > 0 && parts.names.empty()) return @".";
  return parts.joined();
}

- (NSString*)stringByResolvingSymlinksInPath {
  std::error_code problem;
  const std::filesystem::path real = std::filesystem::canonical(textOf(self.stringByExpandingTildeInPath), problem);
  return problem || !self.absolutePath ? self.stringByStandardizingPath : stringWith(real.native());
}

- (const char*)fileSystemRepresentation {
  return self.UTF8String;
}

- (BOOL)getFileSystemRepresentation:(char*)buffer maxLength:(NSUInteger)size {
  return [self getCString:buffer maxLength:size encoding:NSUTF8StringEncoding];
}

@end
