#pragma once

#import <Foundation/NSArray.h>

@interface NSSortDescriptor : NSObject
+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending;
+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending selector:(SEL)selector;
+ (instancetype)sortDescriptorWithKey:(NSString*)key ascending:(BOOL)ascending comparator:(NSComparator)comparator;
- (instancetype)initWithKey:(NSString*)key ascending:(BOOL)ascending;
- (instancetype)initWithKey:(NSString*)key ascending:(BOOL)ascending comparator:(NSComparator)comparator;
@property(readonly, copy) NSString* key;
@property(readonly) BOOL ascending;
- (NSComparisonResult)compareObject:(id)left toObject:(id)right;
@end
