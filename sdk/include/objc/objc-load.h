// Hands a program's or a library's classes to the runtime as it is loaded, since nothing in Apple's ABI does so on ELF.
#pragma once

#include <objc/objc-api.h>

// The lists that Clang writes, each in a section of that name.
#define METALLOID_OBJC_SECTIONS(X)                                                                                     \
  X(objc_selrefs)                                                                                                      \
  X(objc_protolist)                                                                                                    \
  X(objc_protorefs)                                                                                                    \
  X(objc_classlist)                                                                                                    \
  X(objc_catlist)                                                                                                      \
  X(objc_nlclslist)                                                                                                    \
  X(objc_nlcatlist)

struct metalloid_objc_section {
  void** start;
  void** stop;
};

struct metalloid_objc_image {
#define METALLOID_OBJC_FIELD(name) struct metalloid_objc_section name;
  METALLOID_OBJC_SECTIONS(METALLOID_OBJC_FIELD)
  int loaded;
};

OBJC_EXPORT void metalloid_objc_load(struct metalloid_objc_image* image);

#ifdef __OBJC__

// Each file has the constructor, and all the files of an image share one record of it.
#define METALLOID_OBJC_SHARED __attribute__((weak, visibility("hidden")))
#define METALLOID_OBJC_DECLARE(name)                                                                                   \
  OBJC_EXTERN METALLOID_OBJC_SHARED void* __start_##name[];                                                            \
  OBJC_EXTERN METALLOID_OBJC_SHARED void* __stop_##name[];
#define METALLOID_OBJC_BOUNDS(name) {__start_##name, __stop_##name},

METALLOID_OBJC_SECTIONS(METALLOID_OBJC_DECLARE)
OBJC_EXTERN METALLOID_OBJC_SHARED struct metalloid_objc_image metalloid_objc_this_image;
struct metalloid_objc_image metalloid_objc_this_image = {METALLOID_OBJC_SECTIONS(METALLOID_OBJC_BOUNDS) 0};

__attribute__((constructor(101))) static void metalloid_objc_load_this_image(void) {
  metalloid_objc_load(&metalloid_objc_this_image);
}

#endif
