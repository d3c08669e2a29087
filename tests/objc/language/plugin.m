// A library that classes.m opens.
#include <objc/NSObject.h>

@protocol Named <NSObject>
@end

@implementation NSObject (Plugin)
- (const char*)origin {
  return "a category";
}
@end

static BOOL wasLoaded;

@interface Plugin : NSObject
@end

@implementation Plugin
+ (void)load {
  wasLoaded = YES;
}
+ (BOOL)wasLoaded {
  return wasLoaded;
}
+ (Protocol*)namedProtocol {
  return @protocol(Named);
}
- (const char*)origin {
  return "a class";
}
@end
