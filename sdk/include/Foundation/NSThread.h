#pragma once

#import <Foundation/NSDate.h>
#import <Foundation/NSDictionary.h>

@interface NSThread : NSObject
@property(class, readonly, strong) NSThread* currentThread;
@property(class, readonly, strong) NSThread* mainThread;
@property(class, readonly) BOOL isMainThread;
@property(class, readonly, copy) NSArray<NSString*>* callStackSymbols;
+ (void)detachNewThreadWithBlock:(void (^)(void))block;
+ (void)detachNewThreadSelector:(SEL)selector toTarget:(id)target withObject:(id)argument;
+ (void)sleepForTimeInterval:(NSTimeInterval)seconds;
+ (void)sleepUntilDate:(NSDate*)date;

- (instancetype)initWithBlock:(void (^)(void))block;
- (instancetype)initWithTarget:(id)target selector:(SEL)selector object:(id)argument;
- (void)start;
- (void)main;
- (void)cancel;

@property(copy) NSString* name;
@property NSUInteger stackSize;
@property NSQualityOfService qualityOfService;
@property(readonly, retain) NSMutableDictionary* threadDictionary;
@property(readonly) BOOL isMainThread;
@property(readonly, getter=isExecuting) BOOL executing;
@property(readonly, getter=isFinished) BOOL finished;
@property(readonly, getter=isCancelled) BOOL cancelled;
@end

@interface NSObject (NSThreads)
- (void)performSelectorInBackground:(SEL)selector withObject:(id)argument;
@end
