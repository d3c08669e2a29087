#pragma once

#import <Foundation/NSString.h>

@class NSDictionary<KeyType, ObjectType>;

typedef NSString* NSExceptionName;

FOUNDATION_EXPORT NSExceptionName const NSGenericException;
FOUNDATION_EXPORT NSExceptionName const NSRangeException;
FOUNDATION_EXPORT NSExceptionName const NSInvalidArgumentException;
FOUNDATION_EXPORT NSExceptionName const NSInternalInconsistencyException;
FOUNDATION_EXPORT NSExceptionName const NSMallocException;

@interface NSException : NSObject <NSCopying>
+ (instancetype)exceptionWithName:(NSExceptionName)name reason:(NSString*)reason userInfo:(NSDictionary*)userInfo;
- (instancetype)initWithName:(NSExceptionName)name reason:(NSString*)reason userInfo:(NSDictionary*)userInfo;
+ (void)raise:(NSExceptionName)name format:(NSString*)format, ...;
+ (void)raise:(NSExceptionName)name format:(NSString*)format arguments:(va_list)arguments;
- (void)raise;

@property(readonly, copy) NSExceptionName name;
@property(readonly, copy) NSString* reason;
@property(readonly, copy) NSDictionary* userInfo;
@property(readonly, copy) NSArray<NSString*>* callStackSymbols;
@end

typedef void NSUncaughtExceptionHandler(NSException* exception);
FOUNDATION_EXPORT NSUncaughtExceptionHandler* NSGetUncaughtExceptionHandler(void);
FOUNDATION_EXPORT void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler* handler);

// Logs the place, and raises NSInternalInconsistencyException.
FOUNDATION_EXPORT void NSFailAssertion(const char* function, const char* file, int line, NSString* format, ...)
    __attribute__((noreturn));

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(condition, ...) ((void)0)
#else
#define NSAssert(condition, ...)                                                                                       \
  do {                                                                                                                 \
    if (!(condition)) NSFailAssertion(__PRETTY_FUNCTION__, __FILE__, __LINE__, __VA_ARGS__);                           \
  } while (0)
#endif
#define NSParameterAssert(condition) NSAssert(condition, @"Invalid parameter not satisfying: %s", #condition)
#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSAssert4 NSAssert
#define NSAssert5 NSAssert
#define NSCAssert NSAssert
#define NSCAssert1 NSAssert
#define NSCAssert2 NSAssert
#define NSCAssert3 NSAssert
#define NSCAssert4 NSAssert
#define NSCAssert5 NSAssert
#define NSCParameterAssert NSParameterAssert
