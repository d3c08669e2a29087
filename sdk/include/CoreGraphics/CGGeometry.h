// Points, sizes and rectangles.
#pragma once

#include <CoreGraphics/CGBase.h>

typedef struct CGPoint {
  CGFloat x, y;
} CGPoint;

typedef struct CGSize {
  CGFloat width, height;
} CGSize;

typedef struct CGRect {
  CGPoint origin;
  CGSize size;
} CGRect;

static const CGPoint CGPointZero = {0, 0};
static const CGSize CGSizeZero = {0, 0};
static const CGRect CGRectZero = {{0, 0}, {0, 0}};

CF_INLINE CGPoint CGPointMake(CGFloat x, CGFloat y) {
  const CGPoint point = {x, y};
  return point;
}

CF_INLINE CGSize CGSizeMake(CGFloat width, CGFloat height) {
  const CGSize size = {width, height};
  return size;
}

CF_INLINE CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) {
  const CGRect rectangle = {{x, y}, {width, height}};
  return rectangle;
}

CF_INLINE bool CGPointEqualToPoint(CGPoint left, CGPoint right) { return left.x == right.x && left.y == right.y; }

CF_INLINE bool CGSizeEqualToSize(CGSize left, CGSize right) {
  return left.width == right.width && left.height == right.height;
}

// A rectangle with a negative size lies before its origin.
CF_INLINE CGFloat CGRectGetWidth(CGRect rectangle) { return __builtin_fabs(rectangle.size.width); }
CF_INLINE CGFloat CGRectGetHeight(CGRect rectangle) { return __builtin_fabs(rectangle.size.height); }
CF_INLINE CGFloat CGRectGetMidX(CGRect rectangle) { return rectangle.origin.x + rectangle.size.width / 2; }
CF_INLINE CGFloat CGRectGetMidY(CGRect rectangle) { return rectangle.origin.y + rectangle.size.height / 2; }

CF_INLINE CGFloat CGRectGetMinX(CGRect rectangle) {
  return rectangle.origin.x + (rectangle.size.width < 0 ? rectangle.size.width : 0);
}

CF_INLINE CGFloat CGRectGetMinY(CGRect rectangle) {
  return rectangle.origin.y + (rectangle.size.height < 0 ? rectangle.size.height : 0);
}

CF_INLINE CGFloat CGRectGetMaxX(CGRect rectangle) { return CGRectGetMinX(rectangle) + CGRectGetWidth(rectangle); }
CF_INLINE CGFloat CGRectGetMaxY(CGRect rectangle) { return CGRectGetMinY(rectangle) + CGRectGetHeight(rectangle); }
