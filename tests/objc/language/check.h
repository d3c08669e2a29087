// The little that plain Objective-C programs need to be tests.
#pragma once

#import <Foundation/Foundation.h>
#include <objc/message.h>

#include <pthread.h>
#include <string.h>

OBJC_EXTERN void addTest(const char* name, void (*body)(void));
OBJC_EXTERN void check(BOOL holds, const char* what, const char* file, int line);
OBJC_EXTERN void checkText(const char* actual, const char* expected, const char* file, int line);

#define TEST(name)                                                                                                     \
  static void name(void);                                                                                              \
  __attribute__((constructor)) static void add##name(void) { addTest(#name, name); }                                   \
  static void name(void)

#define CHECK(...) check(!!(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) checkText(actual, expected, __FILE__, __LINE__)

// Code notes what happens, and a test checks all that was noted since the last check, with spaces between.
OBJC_EXTERN void note(const char* event);
OBJC_EXTERN const char* takeNotes(void);
#define CHECK_NOTES(expected) CHECK_TEXT(takeNotes(), expected)

// Whether the block raises an NSException of this name, with these words in its reason.
OBJC_EXTERN BOOL raises(NSString* name, const char* words, void (^body)(void));

// Runs the block on four threads at once, and waits for them.
OBJC_EXTERN void onThreads(void (^body)(int thread));

// Runs the block in the child of a fork. Gives its wait status, and keeps what it wrote to standard error.
OBJC_EXTERN int inChild(void (^body)(void));
OBJC_EXTERN const char* childErrors(void);

// Notes its name when it is deallocated.
@interface Tracked : NSObject
+ (instancetype)newNamed:(const char*)name;
@end
