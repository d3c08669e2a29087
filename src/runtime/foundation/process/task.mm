#include "foundation/files/errors.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSFileHandle.h>
#import <Foundation/NSTask.h>
#import <Foundation/NSURL.h>
#include <spawn.h>
#include <sys/wait.h>

#include <csignal>

using namespace metalloid::runtime;

namespace {

// With a null at the end, as exec wants.
std::vector<char*> cStrings(NSArray<NSString*>* strings) {
  std::vector<char*> list;
  for (NSString* string in strings) list.push_back(const_cast<char*>(string.UTF8String));
  list.push_back(nullptr);
  return list;
}

NSArray<NSString*>* assignments(NSDictionary* variables) {
  NSMutableArray* lines = [NSMutableArray array];
  for (NSString* name in variables) [lines addObject:[NSString stringWithFormat:@"%@=%@", name, variables[name]]];
  return lines;
}

NSFileHandle* childsEnd(id stream, int descriptor) {
  if (![stream isKindOfClass:NSPipe.class]) return stream;
  return descriptor == STDIN_FILENO ? [stream fileHandleForReading] : [stream fileHandleForWriting];
}

} // namespace

@implementation NSTask {
  std::optional<int> _status;
}

+ (NSTask*)launchedTaskWithLaunchPath:(NSString*)path arguments:(NSArray<NSString*>*)arguments {
  NSTask* task = [[self new] autorelease];
  task.launchPath = path;
  task.arguments = arguments;
  [task launch];
  return task;
}

- (void)dealloc {
  [self isRunning];
  for (id object : {id(_launchPath), id(_arguments), id(_environment), id(_currentDirectoryPath), _standardInput,
                    _standardOutput, _standardError})
    [object release];
  [super dealloc];
}

- (NSURL*)executableURL {
  return _launchPath ? [NSURL fileURLWithPath:_launchPath] : nil;
}

- (void)setExecutableURL:(NSURL*)url {
  self.launchPath = url.path;
}

- (NSURL*)currentDirectoryURL {
  return [NSURL fileURLWithPath:_currentDirectoryPath ?: @"." isDirectory:YES];
}

- (void)setCurrentDirectoryURL:(NSURL*)url {
  self.currentDirectoryPath = url.path;
}

- (BOOL)launchAndReturnError:(NSError**)error {
  if (_processIdentifier) raiseException(NSInvalidArgumentException, "task already launched");
  const std::vector<char*> words =
      cStrings([@[ notNil(_launchPath, "launch path") ] arrayByAddingObjectsFromArray:_arguments]);
  const std::vector<char*> variables = cStrings(assignments(_environment));
  const id streams[] = {_standardInput, _standardOutput, _standardError};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i)
    if (streams[i]) posix_spawn_file_actions_adddup2(&actions, childsEnd(streams[i], i).fileDescriptor, i);
  if (_currentDirectoryPath) posix_spawn_file_actions_addchdir_np(&actions, systemPath(_currentDirectoryPath));
  pid_t child = 0;
  const int problem =
      posix_spawn(&child, words[0], &actions, nullptr, words.data(), _environment ? variables.data() : environ);
  posix_spawn_file_actions_destroy(&actions);
  if (problem) return report(error, systemError(Access::Read, _launchPath, problem));
  _processIdentifier = child;
  // A pipe's reader sees its end only when the parent has closed the child's side too.
  for (int i = 0; i < 3; ++i)
    if ([streams[i] isKindOfClass:NSPipe.class]) [childsEnd(streams[i], i) closeFile];
  return YES;
}

- (void)launch {
  if (NSError* error = nil; ![self launchAndReturnError:&error])
    raiseException(NSInvalidArgumentException, textOf(error.localizedDescription));
}

- (BOOL)isRunning {
  @synchronized(self) {
    int status = 0;
    if (!_processIdentifier || _status) return NO;
    if (waitpid(_processIdentifier, &status, WNOHANG) == 0) return YES;
    _status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    return NO;
  }
}

- (void)terminate {
  if (self.running) kill(_processIdentifier, SIGTERM);
}

- (void)waitUntilExit {
  for (siginfo_t ending; self.running;) waitid(P_PID, _processIdentifier, &ending, WEXITED | WNOWAIT);
}

- (int)terminationStatus {
  if (self.running || !_status) raiseException(NSInvalidArgumentException, "the task has not ended");
  return *_status;
}

@end
