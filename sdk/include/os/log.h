// Messages go to standard error. As on a Mac that nobody is watching, those of the types info and debug are dropped.
#pragma once

#include <os/object.h>

#if OS_OBJECT_USE_OBJC
__attribute__((visibility("default"), objc_runtime_name("OS_os_log")))
@interface os_log_s : NSObject
@end
typedef os_log_s* os_log_t;
#else
typedef struct os_log_s* os_log_t;
#endif

typedef uint8_t os_log_type_t;
enum {
  OS_LOG_TYPE_DEFAULT = 0,
  OS_LOG_TYPE_INFO = 1,
  OS_LOG_TYPE_DEBUG = 2,
  OS_LOG_TYPE_ERROR = 16,
  OS_LOG_TYPE_FAULT = 17,
};

OS_EXPORT os_log_t _os_log_default(void);
#define OS_LOG_DEFAULT _os_log_default()
#define OS_LOG_DISABLED ((os_log_t)0)

OS_EXPORT DISPATCH_RETURNS_RETAINED os_log_t os_log_create(const char* subsystem, const char* category);
OS_EXPORT bool os_log_type_enabled(os_log_t log, os_log_type_t type);
#define os_log_info_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_INFO)
#define os_log_debug_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_DEBUG)

// The format is NSString's, and what stands in braces after a % is skipped.
OS_EXPORT void os_log_with_type(os_log_t log, os_log_type_t type, const char* format, ...);
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)
