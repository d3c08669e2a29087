#include "foundation/files/descriptors.hpp"

#import <Foundation/NSData.h>
#import <Foundation/NSFileHandle.h>
#include <fcntl.h>
#include <sys/stat.h>

using namespace metalloid::runtime;

NSExceptionName const NSFileHandleOperationException = @"NSFileHandleOperationException";

namespace {

constexpr size_t chunkSize = 65536;

// How much is left of a regular file. Pipes, devices and the files of /proc do not say.
size_t knownRemainder(int descriptor) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return 0;
  return std::max<off_t>(status.st_size - lseek(descriptor, 0, SEEK_CUR), 0);
}

NSFileHandle* opened(NSString* path, int flags, NSError** error) {
  const int descriptor = open(systemPath(path), flags | O_CLOEXEC);
  if (descriptor >= 0) return [[[NSFileHandle alloc] initWithFileDescriptor:descriptor closeOnDealloc:YES] autorelease];
  report(error, systemError(flags == O_RDONLY ? Access::Read : Access::Write, path));
  return nil;
}

// A pipe or a terminal has nothing to synchronise.
bool synchronize(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL; }

void require(bool succeeded, const char* call = __builtin_FUNCTION()) {
  if (!succeeded) raiseException(NSFileHandleOperationException, std::generic_category().message(errno), call);
}

BOOL check(bool succeeded, Access access, NSFileHandle* handle, NSError** error) {
  const int number = errno;
  return succeeded ||
         report(error,
                systemError(access, [NSString stringWithFormat:@"descriptor %d", handle.fileDescriptor], number));
}

unsigned long long seek(NSFileHandle* handle, off_t offset, int origin, const char* call = __builtin_FUNCTION()) {
  offset = lseek(handle.fileDescriptor, offset, origin);
  require(offset >= 0, call);
  return offset;
}

} // namespace

NSMutableData* metalloid::runtime::readUpTo(int descriptor, size_t limit) {
  // The spare byte lets the read that finds the end do so without growing the data.
  NSMutableData* data = [NSMutableData dataWithLength:std::min(limit, knownRemainder(descriptor) + 1)];
  size_t done = 0;
  for (ssize_t count = 1; count > 0 && done < limit; done += count) {
    if (done == data.length) [data increaseLengthBy:std::min(limit - done, chunkSize)];
    count = TEMP_FAILURE_RETRY(read(descriptor, static_cast<char*>(data.mutableBytes) + done, data.length - done));
    if (count < 0) return nil;
  }
  data.length = done;
  return data;
}

bool metalloid::runtime::writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

@implementation NSFileHandle {
  BOOL _closes;
}

+ (NSFileHandle*)fileHandleWithStandardInput {
  static NSFileHandle* const handle = [[NSFileHandle alloc] initWithFileDescriptor:STDIN_FILENO];
  return handle;
}

+ (NSFileHandle*)fileHandleWithStandardOutput {
  static NSFileHandle* const handle = [[NSFileHandle alloc] initWithFileDescriptor:STDOUT_FILENO];
  return handle;
}

+ (NSFileHandle*)fileHandleWithStandardError {
  static NSFileHandle* const handle = [[NSFileHandle alloc] initWithFileDescriptor:STDERR_FILENO];
  return handle;
}

+ (NSFileHandle*)fileHandleWithNullDevice {
  return [self fileHandleForUpdatingAtPath:@"/dev/null"];
}

+ (instancetype)fileHandleForReadingAtPath:(NSString*)path {
  return opened(path, O_RDONLY, nil);
}

+ (instancetype)fileHandleForWritingAtPath:(NSString*)path {
  return opened(path, O_WRONLY, nil);
}

+ (instancetype)fileHandleForUpdatingAtPath:(NSString*)path {
  return opened(path, O_RDWR, nil);
}

+ (instancetype)fileHandleForReadingFromURL:(NSURL*)url error:(NSError**)error {
  NSString* path = localPath(url, Access::Read, error);
  return path ? opened(path, O_RDONLY, error) : nil;
}

+ (instancetype)fileHandleForWritingToURL:(NSURL*)url error:(NSError**)error {
  NSString* path = localPath(url, Access::Write, error);
  return path ? opened(path, O_WRONLY, error) : nil;
}

- (instancetype)initWithFileDescriptor:(int)descriptor {
  return [self initWithFileDescriptor:descriptor closeOnDealloc:NO];
}

- (instancetype)initWithFileDescriptor:(int)descriptor closeOnDealloc:(BOOL)closes {
  _fileDescriptor = descriptor;
  _closes = closes;
  return self;
}

- (void)dealloc {
  if (_closes) [self closeAndReturnError:nil];
  [super dealloc];
}

- (NSData*)readDataToEndOfFileAndReturnError:(NSError**)error {
  return [self readDataUpToLength:NSUIntegerMax error:error];
}

- (NSData*)readDataUpToLength:(NSUInteger)length error:(NSError**)error {
  NSData* data = readUpTo(_fileDescriptor, length);
  check(data != nil, Access::Read, self, error);
  return data;
}

- (BOOL)writeData:(NSData*)data error:(NSError**)error {
  return check(writeAll(_fileDescriptor, bytesOf(data)), Access::Write, self, error);
}

- (BOOL)seekToOffset:(unsigned long long)offset error:(NSError**)error {
  return check(lseek(_fileDescriptor, off_t(offset), SEEK_SET) >= 0, Access::Read, self, error);
}

- (BOOL)seekToEndReturningOffset:(unsigned long long*)offset error:(NSError**)error {
  const off_t end = lseek(_fileDescriptor, 0, SEEK_END);
  if (end >= 0 && offset) *offset = end;
  return check(end >= 0, Access::Read, self, error);
}

- (BOOL)synchronizeAndReturnError:(NSError**)error {
  return check(synchronize(_fileDescriptor), Access::Write, self, error);
}

- (BOOL)closeAndReturnError:(NSError**)error {
  return _fileDescriptor < 0 || check(close(std::exchange(_fileDescriptor, -1)) == 0, Access::Write, self, error);
}

// All that is left of a file, or what one read of a pipe gives.
- (NSData*)availableData {
  if (knownRemainder(_fileDescriptor) > 0) return [self readDataToEndOfFile];
  std::string bytes(chunkSize, '\0');
  const ssize_t count = TEMP_FAILURE_RETRY(read(_fileDescriptor, bytes.data(), bytes.size()));
  require(count >= 0);
  return dataWith({bytes.data(), size_t(count)});
}

- (NSData*)readDataToEndOfFile {
  return [self readDataOfLength:NSUIntegerMax];
}

- (NSData*)readDataOfLength:(NSUInteger)length {
  NSData* data = readUpTo(_fileDescriptor, length);
  require(data != nil);
  return data;
}

- (void)writeData:(NSData*)data {
  require(writeAll(_fileDescriptor, bytesOf(data)));
}

- (unsigned long long)offsetInFile {
  return seek(self, 0, SEEK_CUR);
}

- (unsigned long long)seekToEndOfFile {
  return seek(self, 0, SEEK_END);
}

- (void)seekToFileOffset:(unsigned long long)offset {
  seek(self, off_t(offset), SEEK_SET);
}

- (void)truncateFileAtOffset:(unsigned long long)offset {
  require(ftruncate(_fileDescriptor, off_t(offset)) == 0);
  [self seekToFileOffset:offset];
}

- (void)synchronizeFile {
  require(synchronize(_fileDescriptor));
}

- (void)closeFile {
  [self closeAndReturnError:nil];
}

@end

@implementation NSPipe

+ (NSPipe*)pipe {
  return [[self new] autorelease];
}

- (instancetype)init {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return abandon(self);
  _fileHandleForReading = [[NSFileHandle alloc] initWithFileDescriptor:ends[0] closeOnDealloc:YES];
  _fileHandleForWriting = [[NSFileHandle alloc] initWithFileDescriptor:ends[1] closeOnDealloc:YES];
  return self;
}

- (void)dealloc {
  [_fileHandleForReading release];
  [_fileHandleForWriting release];
  [super dealloc];
}

@end
