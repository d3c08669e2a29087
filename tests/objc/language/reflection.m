// objc/runtime.h
#include "shapes.h"

#include <stdlib.h>

@protocol Inspected <NSObject>
@property(readonly) int size;
@optional
+ (void)perhaps:(double)value;
@end

@interface Specimen : NSObject <Inspected>
@property(nonatomic, copy) NSString* title;
@property(weak) id observer;
@end

@implementation Specimen
@synthesize size = _size;
- (int)one {
  return 1;
}
- (int)two {
  return 2;
}
@end

@interface SpecimenChild : Specimen
@end

@implementation SpecimenChild
@end

static BOOL frees(char* copy, const char* expected) {
  const BOOL same = copy && strcmp(copy, expected) == 0;
  free(copy);
  return same;
}

TEST(ClassesAreFoundByName) {
  Class cls = [Specimen class], meta = objc_getMetaClass("Specimen");
  CHECK(objc_getClass("Specimen") == cls && !objc_getClass("NoSuchClass") && !objc_lookUpClass(NULL));
  CHECK(meta == object_getClass(cls) && class_isMetaClass(meta) && object_isClass(cls) && !class_isMetaClass(cls));
  CHECK(class_getSuperclass(objc_getMetaClass("NSObject")) == [NSObject class] && class_getInstanceSize(cls) == 32);
  unsigned count = 0, found = 0;
  Class* all = objc_copyClassList(&count);
  for (unsigned index = 0; index < count; ++index) found += class_getSuperclass(all[index]) == cls;
  CHECK(found == 1 && !all[count] && objc_getClassList(NULL, 0) == (int)count);
  free(all);
}

TEST(MethodsAreListedWithTheirTypes) {
  unsigned count = 1, found = 0;
  CHECK(!class_copyMethodList([SpecimenChild class], &count) && count == 0);
  Method* methods = class_copyMethodList([Shapes class], &count);
  Method scale = class_getInstanceMethod([Shapes class], @selector(scale:by:));
  for (unsigned index = 0; index < count; ++index) found += methods[index] == scale;
  free((void*)methods);
  CHECK(count == 12 && found == 1 && method_getNumberOfArguments(scale) == 4);
  CHECK(frees(method_copyReturnType(scale), @encode(Large)) && frees(method_copyArgumentType(scale, 3), "i"));
  CHECK(!method_copyArgumentType(scale, 4) && class_getClassMethod([Shapes class], @selector(alloc)));
}

TEST(ChangedMethodsReachSubclassesAtOnce) {
  Specimen* child = [SpecimenChild new];
  Method one = class_getInstanceMethod([Specimen class], @selector(one));
  Method two = class_getInstanceMethod([Specimen class], @selector(two));
  CHECK([child one] == 1 && [child two] == 2);
  method_exchangeImplementations(one, two);
  CHECK([child one] == 2 && [child two] == 1);
  const IMP returnsTwo = method_setImplementation(one, method_getImplementation(two));
  CHECK([child one] == 1 && !class_addMethod([Specimen class], @selector(two), returnsTwo, "i@:"));
  CHECK(class_replaceMethod([Specimen class], @selector(two), returnsTwo, "i@:") && [child two] == 2);
}

TEST(ThreadsSendWhileMethodsChange) {
  Class cls = objc_allocateClassPair([Specimen class], "Growing", 0);
  objc_registerClassPair(cls);
  id object = [cls new];
  const IMP one = [Specimen instanceMethodForSelector:@selector(one)];
  onThreads(^(int thread) {
    for (int round = 0; round < 200; ++round) {
      const SEL selector = NSSelectorFromString([NSString stringWithFormat:@"added%d_%d", thread, round]);
      CHECK(class_addMethod(cls, selector, one, "i@:"));
      CHECK(((int (*)(id, SEL))objc_msgSend)(object, selector) == 1 && [object two] == 2);
    }
  });
}

TEST(IvarsKeepTheirOwnership) {
  Specimen* specimen = [SpecimenChild new];
  Ivar title = class_getInstanceVariable([SpecimenChild class], "_title");
  Ivar observer = class_getInstanceVariable([Specimen class], "_observer");
  CHECK_TEXT(ivar_getTypeEncoding(title), "@\"NSString\"");
  @autoreleasepool {
    object_setIvar(specimen, title, [Tracked newNamed:"title"]);
    object_setIvar(specimen, observer, specimen.title);
    CHECK(specimen.title && object_getIvar(specimen, observer) == object_getIvar(specimen, title));
    CHECK_NOTES("");
    specimen.title = nil;
  }
  CHECK_NOTES("title");
  CHECK(!specimen.observer);
  unsigned count = 0;
  free((void*)class_copyIvarList([Specimen class], &count));
  CHECK(count == 3);
}

TEST(PropertiesHaveAttributes) {
  objc_property_t title = class_getProperty([SpecimenChild class], "title");
  CHECK_TEXT(property_getAttributes(title), "T@\"NSString\",C,N,V_title");
  CHECK(frees(property_copyAttributeValue(title, "V"), "_title") && !property_copyAttributeValue(title, "W"));
  unsigned count = 0;
  objc_property_attribute_t* attributes = property_copyAttributeList(title, &count);
  CHECK(count == 4 && class_addProperty([SpecimenChild class], "twin", attributes, count));
  free(attributes);
  objc_property_t* added = class_copyPropertyList([SpecimenChild class], &count);
  CHECK(count == 1 && strcmp(property_getName(added[0]), "twin") == 0);
  CHECK_TEXT(property_getAttributes(added[0]), property_getAttributes(title));
  free((void*)added);
}

TEST(ProtocolsAreInspectedAndBuilt) {
  Protocol* inspected = objc_getProtocol("Inspected");
  CHECK(inspected == @protocol(Inspected) && protocol_getProperty(inspected, "size", YES, YES));
  CHECK_TEXT(protocol_getMethodDescription(inspected, @selector(perhaps:), NO, NO).types, "v24@0:8d16");
  CHECK(protocol_getMethodDescription(inspected, @selector(hash), YES, YES).name == @selector(hash));
  CHECK(!protocol_getMethodDescription(inspected, @selector(perhaps:), YES, NO).name);

  Protocol* built = objc_allocateProtocol("Built");
  protocol_addProtocol(built, inspected);
  protocol_addMethodDescription(built, @selector(one), "i@:", YES, YES);
  objc_registerProtocol(built);
  unsigned count = 0;
  free(protocol_copyMethodDescriptionList(built, YES, YES, &count));
  CHECK(count == 1 && objc_getProtocol("Built") == built && !objc_allocateProtocol("Built"));
  CHECK(class_addProtocol([Shapes class], built) && [Shapes conformsToProtocol:inspected]);
}

TEST(AClassIsBuiltAndDisposedOf) {
  Class cls = objc_allocateClassPair([Shapes class], "Built", 0);
  CHECK(class_addIvar(cls, "value", sizeof(id), 3, "@") && !class_addIvar(cls, "value", 1, 0, "c"));
  const IMP scale = imp_implementationWithBlock(^(id self, Large large, int factor) {
    note(object_getClassName(self));
    return [[Shapes new] scale:large by:factor];
  });
  class_addMethod(cls, @selector(scale:by:), scale, "{?=qqq}@:{?=qqq}i");
  CHECK(!objc_getClass("Built"));
  objc_registerClassPair(cls);
  CHECK(!objc_allocateClassPair([Shapes class], "Built", 0) && !class_addIvar(cls, "late", 1, 0, "c"));
  @autoreleasepool {
    id object = [objc_getClass("Built") new];
    checkShapes(object);
    CHECK_NOTES("Built");
    object_setIvar(object, class_getInstanceVariable(cls, "value"), @"kept");
    CHECK([object_getIvar(object, class_getInstanceVariable(cls, "value")) isEqual:@"kept"]);
    CHECK(object_setClass(object, [Shapes class]) == cls && [object class] == [Shapes class]);
  }
  objc_disposeClassPair(cls);
  CHECK(!objc_getClass("Built") && imp_removeBlock(scale));
}

TEST(AnyNumberOfBlocksBecomeMethods) {
  enum { count = 600 };
  IMP methods[count];
  for (int index = 0; index < count; ++index)
    methods[index] = imp_implementationWithBlock(^(id self, int more) {
      return self ? index + more : 0;
    });
  for (int index = 0; index < count; ++index) {
    CHECK(((int (*)(id, SEL, int))methods[index])(@"", NULL, 1) == index + 1 && imp_getBlock(methods[index]));
    CHECK(imp_removeBlock(methods[index]) && !imp_removeBlock(methods[index]));
  }
}
