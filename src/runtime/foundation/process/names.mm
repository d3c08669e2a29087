#include "foundation/ids.hpp"

#include <objc/runtime.h>

using namespace metalloid::runtime;

NSString* NSStringFromClass(Class type) { return type ? stringWith(class_getName(type)) : nil; }
Class NSClassFromString(NSString* name) { return name ? objc_lookUpClass(name.UTF8String) : Nil; }
NSString* NSStringFromSelector(SEL selector) { return selector ? stringWith(sel_getName(selector)) : nil; }
SEL NSSelectorFromString(NSString* name) { return name ? sel_registerName(name.UTF8String) : nullptr; }
NSString* NSStringFromProtocol(Protocol* protocol) { return protocol ? stringWith(protocol_getName(protocol)) : nil; }
Protocol* NSProtocolFromString(NSString* name) { return name ? objc_getProtocol(name.UTF8String) : nil; }
