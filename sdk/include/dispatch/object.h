// What all of dispatch's objects share. Each is an Objective-C object, whatever language holds it.
#pragma once

#include <dispatch/symbols.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
#define DISPATCH_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define DISPATCH_EXPORT extern __attribute__((visibility("default")))
#endif

#ifndef OS_OBJECT_USE_OBJC
#ifdef __OBJC__
#define OS_OBJECT_USE_OBJC 1
#else
#define OS_OBJECT_USE_OBJC 0
#endif
#endif

// A class is named as the structure is, so that a C++ function that takes a handle has one symbol in both languages.
#if OS_OBJECT_USE_OBJC
#include <objc/NSObject.h>

@protocol OS_dispatch_object <NSObject>
@end
__attribute__((visibility("default"), objc_runtime_name("OS_dispatch_object")))
@interface dispatch_object_s : NSObject<OS_dispatch_object>
@end
typedef dispatch_object_s* dispatch_object_t;

// clang-format off
#define DISPATCH_DECL(name)                                                                                            \
  @protocol OS_##name <OS_dispatch_object>                                                                             \
  @end                                                                                                                 \
  __attribute__((visibility("default"), objc_runtime_name("OS_" #name)))                                               \
  @interface name##_s : dispatch_object_s <OS_##name>                                                                  \
  @end                                                                                                                 \
  typedef name##_s* name##_t
// clang-format on
#define DISPATCH_RETURNS_RETAINED __attribute__((ns_returns_retained))
#elif defined(__cplusplus)
typedef struct dispatch_object_s {
}* dispatch_object_t;
#define DISPATCH_DECL(name) typedef struct name##_s : dispatch_object_s{} * name##_t
#define DISPATCH_RETURNS_RETAINED
#else
typedef void* dispatch_object_t;
#define DISPATCH_DECL(name) typedef struct name##_s* name##_t
#define DISPATCH_RETURNS_RETAINED
#endif

DISPATCH_DECL(dispatch_queue);

typedef void (*dispatch_function_t)(void* context);
#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);
#else
typedef const struct dispatch_block_s* dispatch_block_t;
#endif

#define DISPATCH_MANUAL_COUNTING
#if OS_OBJECT_USE_OBJC
#if __has_feature(objc_arc)
#undef DISPATCH_MANUAL_COUNTING
#define DISPATCH_MANUAL_COUNTING __attribute__((unavailable("ARC counts the references to dispatch objects")))
#endif
#endif

DISPATCH_EXPORT DISPATCH_MANUAL_COUNTING void dispatch_retain(dispatch_object_t object);
DISPATCH_EXPORT DISPATCH_MANUAL_COUNTING void dispatch_release(dispatch_object_t object);

DISPATCH_EXPORT void* dispatch_get_context(dispatch_object_t object);
DISPATCH_EXPORT void dispatch_set_context(dispatch_object_t object, void* context);
// When the object ends, its target queue calls the finalizer with the context, unless that is null.
DISPATCH_EXPORT void dispatch_set_finalizer_f(dispatch_object_t object, dispatch_function_t finalizer);

#define DISPATCH_TARGET_QUEUE_DEFAULT NULL
DISPATCH_EXPORT void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t queue);

// These are for queues and sources. The first resume of an inactive one activates it.
DISPATCH_EXPORT void dispatch_activate(dispatch_object_t object);
DISPATCH_EXPORT void dispatch_suspend(dispatch_object_t object);
DISPATCH_EXPORT void dispatch_resume(dispatch_object_t object);
