// Grand Central Dispatch, for C, C++ and Objective-C. A compiler without blocks gets the forms that take a function.
#pragma once

#include <dispatch/block.h>
#include <dispatch/data.h>
#include <dispatch/group.h>
#include <dispatch/object.h>
#include <dispatch/once.h>
#include <dispatch/queue.h>
#include <dispatch/semaphore.h>
#include <dispatch/source.h>
#include <dispatch/time.h>

// Programs count on getting these too.
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define DISPATCH_API_VERSION 20181008
