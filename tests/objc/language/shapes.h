// A method for each way that values travel in a call.
#pragma once

#include "check.h"

typedef struct {
  long x, y, z;
} Large;

typedef struct {
  float x, y;
  int tag;
} Mixed;

typedef struct {
  double x, y;
} Doubles;

typedef struct {
  double sides[4];
} Box;

@protocol Shapes
- (Large)scale:(Large)large by:(int)factor;
- (Mixed)swap:(Mixed)mixed;
- (Doubles)doubles;
- (NSRange)after:(NSRange)range;
- (float)half:(float)value;
- (long double)twice:(long double)value;
- (_Complex long double)complex;
- (short)negate:(signed char)value;
- (id)same:(id)object;
- (double)a:(long)a b:(long)b c:(long)c range:(NSRange)range d:(char)d doubles:(Doubles)doubles e:(long)e;
- (Box)add:(Box)first tag:(float)tag to:(Box)second last:(float)last;
- (long)a:(int)a wide:(__int128)wide b:(long)b range:(NSRange)range c:(short)c large:(Large)large;
@end

@interface Shapes : NSObject <Shapes>
@end

// Sends each of those messages, and checks its result.
OBJC_EXTERN void checkShapes(id<Shapes> object);
