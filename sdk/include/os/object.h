#pragma once

#include <dispatch/object.h>

#define OS_EXPORT DISPATCH_EXPORT

OS_EXPORT DISPATCH_MANUAL_COUNTING void* os_retain(void* object);
OS_EXPORT DISPATCH_MANUAL_COUNTING void os_release(void* object);
