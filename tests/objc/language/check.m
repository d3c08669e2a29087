#include "check.h"
#include "../../support/patience.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { mostTests = 256, textSize = 4096, threadCount = 4 };

static struct {
  const char* name;
  void (*body)(void);
} tests[mostTests];
static int testCount;
static _Atomic int failures;
static char notes[textSize], errors[textSize];

void addTest(const char* name, void (*body)(void)) {
  tests[testCount].name = name;
  tests[testCount++].body = body;
}

void check(BOOL holds, const char* what, const char* file, int line) {
  if (!holds) printf("%s:%d: failed: %s\n", file, line, what), ++failures;
}

void checkText(const char* actual, const char* expected, const char* file, int line) {
  if (actual && strcmp(actual, expected) == 0) return;
  printf("%s:%d: \"%s\" is not \"%s\"\n", file, line, actual ? actual : "(null)", expected);
  ++failures;
}

void note(const char* event) {
  const size_t length = strlen(notes);
  snprintf(notes + length, textSize - length, length ? " %s" : "%s", event);
}

const char* takeNotes(void) {
  static char taken[textSize];
  memcpy(taken, notes, textSize);
  notes[0] = 0;
  return taken;
}

BOOL raises(NSString* name, const char* words, void (^body)(void)) {
  @try {
    body();
  } @catch (NSException* exception) {
    if ([exception.name isEqual:name] && strstr(exception.reason.UTF8String, words)) return YES;
    printf("raised %s: %s\n", exception.name.UTF8String, exception.reason.UTF8String);
  }
  return NO;
}

static void* runBlock(void* block) {
  @autoreleasepool {
    ((__bridge void (^)(void))block)();
  }
  return NULL;
}

void onThreads(void (^body)(int thread)) {
  pthread_t threads[threadCount];
  __attribute__((objc_precise_lifetime)) void (^blocks[threadCount])(void);
  for (int index = 0; index < threadCount; ++index) {
    blocks[index] = ^{
      body(index);
    };
    pthread_create(&threads[index], NULL, runBlock, (__bridge void*)blocks[index]);
  }
  for (int index = 0; index < threadCount; ++index) pthread_join(threads[index], NULL);
}

int inChild(void (^body)(void)) {
  int ends[2], status = -1;
  if (pipe(ends) != 0) return status;
  const pid_t child = fork();
  if (child == 0) {
    alarm(patientSeconds(60));
    dup2(ends[1], STDERR_FILENO);
    const int failuresBefore = failures;
    body();
    _exit(failures != failuresBefore);
  }
  close(ends[1]);
  FILE* output = fdopen(ends[0], "r");
  errors[fread(errors, 1, textSize - 1, output)] = 0;
  fclose(output);
  waitpid(child, &status, 0);
  return status;
}

const char* childErrors(void) { return errors; }

@implementation Tracked {
  const char* _name;
}

+ (instancetype)newNamed:(const char*)name {
  Tracked* tracked = [self new];
  tracked->_name = name;
  return tracked;
}

- (void)dealloc {
  if (_name) note(_name);
}

@end

// An argument picks the tests with that in their names.
int main(int argc, char** argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  int run = 0;
  for (int index = 0; index < testCount; ++index) {
    if (argc > 1 && !strstr(tests[index].name, argv[1])) continue;
    printf("%s\n", tests[index].name);
    takeNotes();
    @autoreleasepool {
      tests[index].body();
    }
    ++run;
  }
  printf("%d tests, %d failed checks\n", run, failures);
  return failures > 0 || run == 0;
}
