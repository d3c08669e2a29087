#include "shapes.h"

#include <stdarg.h>

@implementation Shapes
- (Large)scale:(Large)large by:(int)factor {
  return (Large){large.x * factor, large.y * factor, large.z * factor};
}
- (Mixed)swap:(Mixed)mixed {
  return (Mixed){mixed.y, mixed.x, -mixed.tag};
}
- (Doubles)doubles {
  return (Doubles){1.5, 2.5};
}
- (NSRange)after:(NSRange)range {
  return (NSRange){range.location + range.length, 1};
}
- (float)half:(float)value {
  return value / 2;
}
- (long double)twice:(long double)value {
  return value * 2;
}
- (_Complex long double)complex {
  return __builtin_complex(3.0L, 4.0L);
}
- (short)negate:(signed char)value {
  return (short)-value;
}
- (id)same:(id)object {
  return object;
}
- (double)a:(long)a b:(long)b c:(long)c range:(NSRange)range d:(char)d doubles:(Doubles)doubles e:(long)e {
  const double digits[] = {a, b, c, range.location, range.length, d, doubles.x, doubles.y, e};
  double number = 0;
  for (int index = 0; index < 9; ++index) number = number * 10 + digits[index];
  return number;
}
- (Box)add:(Box)first tag:(float)tag to:(Box)second last:(float)last {
  for (int side = 0; side < 4; ++side) first.sides[side] += tag * second.sides[side] + last;
  return first;
}
- (long)a:(int)a wide:(__int128)wide b:(long)b range:(NSRange)range c:(short)c large:(Large)large {
  const long digits[] = {
      a, (long)(wide >> 64), (long)wide, b, (long)range.location, (long)range.length, c, large.x, large.z};
  long number = 0;
  for (int index = 0; index < 9; ++index) number = number * 10 + digits[index];
  return number;
}
+ (double)sumOf:(int)count, ... {
  va_list values;
  va_start(values, count);
  double sum = 0;
  while (count--) sum += va_arg(values, double);
  va_end(values);
  return sum;
}
@end

void checkShapes(id<Shapes> object) {
  const Large large = [object scale:(Large){1, 2, 3} by:-2];
  CHECK(large.x == -2 && large.y == -4 && large.z == -6);
  const Mixed mixed = [object swap:(Mixed){1, 2, 3}];
  CHECK(mixed.x == 2 && mixed.y == 1 && mixed.tag == -3);
  CHECK([object doubles].x == 1.5 && [object doubles].y == 2.5);
  CHECK(NSEqualRanges([object after : (NSRange){3, 4}], (NSRange) { 7, 1 }));
  CHECK([object half:3] == 1.5F && [object twice:1.25L] == 2.5L);
  CHECK([object complex] == __builtin_complex(3.0L, 4.0L));
  CHECK([object negate:-5] == 5 && [object negate:5] == -5 && [object same:object] == object);
  CHECK([object a:1 b:2 c:3 range:(NSRange){4, 5} d:6 doubles:(Doubles){7, 8} e:9] == 123456789);
  const Box box = [object add:(Box) { {1, 2, 3, 4} } tag:10 to:(Box) { {5, 6, 7, 8} } last:100];
  CHECK(box.sides[0] == 151 && box.sides[1] == 162 && box.sides[2] == 173 && box.sides[3] == 184);
  CHECK([object a:1 wide:(__int128)2 << 64 | 3 b:4 range:(NSRange){5, 6} c:7 large:(Large){8, 0, 9}] == 123456789);
}

@interface MoreShapes : Shapes
@end

@implementation MoreShapes
- (Large)scale:(Large)large by:(int)factor {
  note("scale");
  return [super scale:large by:factor];
}
- (long double)twice:(long double)value {
  note("twice");
  return [super twice:value];
}
+ (NSString*)description {
  return [[super description] stringByAppendingString:@"!"];
}
@end

@interface NSObject (Missing)
- (Large)missing:(int)value;
+ (void)absent;
@end

// The first message takes the slow path.
TEST(ValuesOfEveryShapeArrive) {
  checkShapes([Shapes new]);
  checkShapes([Shapes new]);
  CHECK([Shapes sumOf:10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.] == 55);
}

TEST(SuperStartsAtTheParent) {
  checkShapes([MoreShapes new]);
  CHECK_NOTES("scale twice");
  CHECK_TEXT([MoreShapes description].UTF8String, "MoreShapes!");
}

TEST(NilAnswersZero) {
  Shapes* volatile nothing = nil;
  const Large large = [nothing scale:(Large){1, 2, 3} by:2];
  const Mixed mixed = [nothing swap:(Mixed){1, 2, 3}];
  CHECK(large.x == 0 && large.y == 0 && large.z == 0 && mixed.x == 0 && mixed.y == 0 && mixed.tag == 0);
  CHECK([nothing doubles].y == 0 && [nothing after:(NSRange){3, 4}].length == 0 && ![nothing same:@""]);
  CHECK([nothing half:3] == 0 && [nothing twice:3] == 0 && [nothing complex] == 0);
  CHECK([nothing add:(Box) { {1, 2, 3, 4} } tag:1 to:(Box) { {5, 6, 7, 8} } last:1].sides[3] == 0);
}

TEST(CodeForAppleSiliconNeedsNoStret) {
  MoreShapes* object = [MoreShapes new];
  const Large large = {1, 2, 3};
  CHECK(((Large (*)(id, SEL, Large, int))objc_msgSend)(object, @selector(scale:by:), large, 2).z == 6);
  CHECK_NOTES("scale");
  struct objc_super parent = {object, [Shapes class]};
  CHECK(((Large (*)(void*, SEL, Large, int))objc_msgSendSuper)(&parent, @selector(scale:by:), large, 3).z == 9);
  Method half = class_getInstanceMethod([Shapes class], @selector(half:));
  CHECK(((float (*)(id, Method, float))method_invoke)(object, half, 5) == 2.5F);
  CHECK_NOTES("");
}

TEST(ABoolFillsAnInt) {
  int (*ask)(id, SEL, id) = (int (*)(id, SEL, id))objc_msgSend;
  id object = [NSObject new];
  CHECK(ask(object, @selector(isMemberOfClass:), [Shapes class]) == 0);
  CHECK(ask(object, @selector(isMemberOfClass:), [NSObject class]) == 1);
  CHECK(ask(@"a", @selector(isEqual:), @"b") == 0);
}

TEST(AnUnknownSelectorIsNamed) {
  CHECK(raises(NSInvalidArgumentException, "-[Shapes missing:]: unrecognized selector sent to instance 0x", ^{
    [[Shapes new] missing:1];
  }));
  CHECK(raises(NSInvalidArgumentException, "+[Shapes absent]: unrecognized selector sent to class 0x", ^{
    [Shapes absent];
  }));
  CHECK(![Shapes respondsToSelector:@selector(absent)] && [Shapes instancesRespondToSelector:@selector(half:)]);
}

TEST(SelectorsArePerformed) {
  Shapes* object = [Shapes new];
  CHECK([object performSelector:@selector(self)] == object);
  CHECK([[object performSelector:@selector(same:) withObject:@"x"] isEqual:@"x"]);
  CHECK(((float (*)(id, SEL, float))[object methodForSelector:@selector(half:)])(object, @selector(half:), 1) == 0.5F);
  CHECK(sel_registerName("half:") == @selector(half:) && sel_isMapped(@selector(half:)));
  CHECK_TEXT(sel_getName(@selector(scale:by:)), "scale:by:");
}
