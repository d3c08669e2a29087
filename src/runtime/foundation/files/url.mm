#include "foundation/files/errors.hpp"
#include "foundation/text/encoding.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSCharacterSet.h>
#import <Foundation/NSFileManager.h>
#import <Foundation/NSURL.h>
#import <Foundation/NSValue.h>

#include <filesystem>

using namespace metalloid::runtime;

namespace {

State<NS::URL>& urlOf(NSURL* url) { return stateOf(asHandle<NS::URL>(url)); }

// The parts of RFC 3986, each with its delimiters, so that together they are the text.
struct Parts {
  explicit Parts(NSString* url) {
    std::string_view text = textOf(url);
    const auto take = [&](size_t count) {
      const std::string_view part = text.substr(0, count);
      text.remove_prefix(part.size());
      return part;
    };
    if (const size_t end = text.find_first_of(":/?#"); end > 0 && end < text.size() && text[end] == ':')
      scheme = take(end + 1);
    if (text.starts_with("//")) authority = take(text.find_first_of("/?#", 2));
    path = take(text.find_first_of("?#"));
    query = take(text.find('#'));
    fragment = text;
  }

  NSString* joined() const { return stringWith(scheme + authority + path + query + fragment); }

  // The host, and the port with its colon.
  std::pair<std::string, std::string> hostAndPort() const {
    const std::string place = authority.substr(authority.find_last_of("/@") + 1);
    const size_t colon = place.ends_with(']') ? place.size() : std::min(place.rfind(':'), place.size());
    return {place.substr(0, colon), place.substr(colon)};
  }

  std::string scheme, authority, path, query, fragment;
};

NSString* afterDelimiter(const std::string& part) { return part.empty() ? nil : stringWith(part.substr(1)); }

NSString* escapedPath(NSString* path) {
  return [path stringByAddingPercentEncodingWithAllowedCharacters:NSCharacterSet.URLPathAllowedCharacterSet];
}

NSString* markedAs(NSString* path, bool isDirectory) {
  return isDirectory && ![path hasSuffix:@"/"] ? [path stringByAppendingString:@"/"] : path;
}

BOOL isDirectoryAt(NSString* path) {
  BOOL isDirectory = NO;
  return [NSFileManager.defaultManager fileExistsAtPath:path isDirectory:&isDirectory] && isDirectory;
}

NSURL* withPath(NSURL* url, NSString* path, bool isDirectory) {
  Parts parts(url.absoluteString);
  if (!parts.authority.empty() && ![path hasPrefix:@"/"]) path = [@"/" stringByAppendingString:path];
  parts.path = textOf(escapedPath(markedAs(path, isDirectory)));
  return [NSURL URLWithString:parts.joined()];
}

} // namespace

@implementation NSURL

+ (instancetype)fileURLWithPath:(NSString*)path {
  return [self fileURLWithPath:path isDirectory:isDirectoryAt(path)];
}

+ (instancetype)fileURLWithPath:(NSString*)path isDirectory:(BOOL)isDirectory {
  notNil(path, "path");
  return [[[self alloc] initFileURLWithPath:path isDirectory:isDirectory] autorelease];
}

+ (instancetype)fileURLWithPath:(NSString*)path relativeToURL:(NSURL*)base {
  return base ? [self URLWithString:escapedPath(path) relativeToURL:base] : [self fileURLWithPath:path];
}

+ (instancetype)fileURLWithPathComponents:(NSArray<NSString*>*)components {
  return [self fileURLWithPath:[NSString pathWithComponents:components]];
}

+ (instancetype)fileURLWithFileSystemRepresentation:(const char*)path
                                        isDirectory:(BOOL)isDirectory
                                      relativeToURL:(NSURL*)base {
  return [self fileURLWithPath:markedAs(stringWith(notNil(path, "path")), isDirectory) relativeToURL:base];
}

+ (instancetype)URLWithString:(NSString*)string {
  return string ? [[[self alloc] initWithString:string] autorelease] : nil;
}

+ (instancetype)URLWithString:(NSString*)string relativeToURL:(NSURL*)base {
  Parts parts(string);
  if (!string || !base || !parts.scheme.empty()) return [self URLWithString:string];
  const Parts from(base.absoluteString);
  parts.scheme = from.scheme;
  if (parts.authority.empty()) {
    parts.authority = from.authority;
    const std::filesystem::path folder = std::filesystem::path(from.path.empty() ? "/" : from.path).remove_filename();
    parts.path = parts.path.empty() ? from.path : (folder / parts.path).lexically_normal().native();
  }
  return [self URLWithString:parts.joined()];
}

- (instancetype)initFileURLWithPath:(NSString*)path {
  return [self initFileURLWithPath:path isDirectory:isDirectoryAt(path)];
}

- (instancetype)initFileURLWithPath:(NSString*)path isDirectory:(BOOL)isDirectory {
  if (notNil(path, "path").length == 0) return abandon(self);
  isDirectory |= [path hasSuffix:@"/"];
  if (!path.absolutePath)
    path = [NSFileManager.defaultManager.currentDirectoryPath
        stringByAppendingPathComponent:path.stringByStandardizingPath];
  if ([path hasSuffix:@"/."]) path = path.stringByDeletingLastPathComponent;
  urlOf(self).path = textOf(markedAs(path.stringByExpandingTildeInPath, isDirectory));
  return self;
}

- (instancetype)initWithString:(NSString*)string {
  if (notNil(string, "string").length == 0) return abandon(self);
  urlOf(self).parse(textOf(string));
  return self;
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

- (NSString*)description {
  return self.absoluteString;
}

- (BOOL)isFileURL {
  return urlOf(self).isFile;
}

- (NSString*)absoluteString {
  NSString* text = stringWith(urlOf(self).path);
  return self.fileURL ? [@"file://" stringByAppendingString:escapedPath(text)] : text;
}

- (NSURL*)absoluteURL {
  return self;
}

- (NSString*)scheme {
  const std::string scheme = Parts(self.absoluteString).scheme;
  return scheme.empty() ? nil : stringWith(scheme.substr(0, scheme.size() - 1));
}

- (NSString*)host {
  const std::string host = Parts(self.absoluteString).hostAndPort().first;
  return host.empty() ? nil : stringWith(host);
}

- (NSNumber*)port {
  NSString* digits = afterDelimiter(Parts(self.absoluteString).hostAndPort().second);
  return digits ? @(digits.integerValue) : nil;
}

- (NSString*)path {
  std::string path = percentDecoded(Parts(self.absoluteString).path);
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return stringWith(path);
}

- (NSString*)relativePath {
  return self.path;
}

- (NSString*)query {
  return afterDelimiter(Parts(self.absoluteString).query);
}

- (NSString*)fragment {
  return afterDelimiter(Parts(self.absoluteString).fragment);
}

- (BOOL)hasDirectoryPath {
  return Parts(self.absoluteString).path.ends_with('/');
}

- (const char*)fileSystemRepresentation {
  return self.path.fileSystemRepresentation;
}

- (NSArray<NSString*>*)pathComponents {
  return self.path.pathComponents;
}

- (NSString*)lastPathComponent {
  return self.path.lastPathComponent;
}

- (NSString*)pathExtension {
  return self.path.pathExtension;
}

- (NSURL*)URLByDeletingLastPathComponent {
  return withPath(self, self.path.stringByDeletingLastPathComponent, true);
}

- (NSURL*)URLByDeletingPathExtension {
  return withPath(self, self.path.stringByDeletingPathExtension, self.hasDirectoryPath);
}

- (NSURL*)URLByStandardizingPath {
  return withPath(self, self.path.stringByStandardizingPath, self.hasDirectoryPath);
}

- (NSURL*)URLByResolvingSymlinksInPath {
  return self.fileURL ? withPath(self, self.path.stringByResolvingSymlinksInPath, self.hasDirectoryPath) : self;
}

- (NSURL*)URLByAppendingPathComponent:(NSString*)component {
  const bool isDirectory = self.fileURL && isDirectoryAt([self.path stringByAppendingPathComponent:component]);
  return [self URLByAppendingPathComponent:component isDirectory:isDirectory || [component hasSuffix:@"/"]];
}

- (NSURL*)URLByAppendingPathComponent:(NSString*)component isDirectory:(BOOL)isDirectory {
  return withPath(self, [self.path stringByAppendingPathComponent:notNil(component, "component")], isDirectory);
}

- (NSURL*)URLByAppendingPathExtension:(NSString*)extension {
  return withPath(self, [self.path stringByAppendingPathExtension:extension], self.hasDirectoryPath);
}

- (BOOL)checkResourceIsReachableAndReturnError:(NSError**)error {
  NSString* path = localPath(self, Access::Read, error);
  return path && (access(systemPath(path), F_OK) == 0 || report(error, systemError(Access::Read, path)));
}

@end

METALLOID_OBJC_CLASS(NS::URL, NSURL)

@implementation NSString (NSPercentEncoding)

- (NSString*)stringByAddingPercentEncodingWithAllowedCharacters:(NSCharacterSet*)allowed {
  std::string text;
  for (const unsigned char byte : textOf(self))
    text += byte < 0x80 && [allowed characterIsMember:byte] ? std::string(1, char(byte)) : fmt::format("%{:02X}", byte);
  return stringWith(text);
}

- (NSString*)stringByRemovingPercentEncoding {
  std::optional<Text> text = decode(percentDecoded(textOf(self)), NSUTF8StringEncoding);
  return text ? stringWith(std::move(*text)) : nil;
}

@end
