// The basic types of Objective-C.
#pragma once

#include <objc/objc-api.h>
#include <objc/objc-load.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct objc_class* Class;
struct objc_object {
  Class isa;
};
typedef struct objc_object* id;
typedef struct objc_selector* SEL;

#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_OLD_DISPATCH_PROTOTYPES 0
#endif

#if OBJC_OLD_DISPATCH_PROTOTYPES
typedef id (*IMP)(id, SEL, ...);
#else
// Cast it to the method's own type before a call.
typedef void (*IMP)(void);
#endif

// As on Apple silicon.
#define OBJC_BOOL_IS_BOOL 1
#define OBJC_BOOL_DEFINED
typedef bool BOOL;

#ifdef __OBJC__
#define YES __objc_yes
#define NO __objc_no
#else
#define YES true
#define NO false
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define Nil nullptr
#else
#define Nil NULL
#endif
#ifndef nil
#define nil Nil
#endif

OBJC_EXPORT SEL sel_registerName(const char* name);
OBJC_EXPORT SEL sel_getUid(const char* name);
OBJC_EXPORT const char* sel_getName(SEL selector);
OBJC_EXPORT BOOL sel_isMapped(SEL selector);
OBJC_EXPORT const char* object_getClassName(id object);
OBJC_EXPORT void* object_getIndexedIvars(id object) OBJC_ARC_UNAVAILABLE;
