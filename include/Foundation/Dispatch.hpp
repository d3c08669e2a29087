// Grand Central Dispatch. All of it is there when the headers for Objective-C are on the path, as `metalloid exec` has
// them. Otherwise this declares a library's bytes, and semaphores for completion handlers to signal.
#pragma once

#include "NSTypes.hpp"

#include <functional>

// A real libdispatch has no such file.
#if __has_include(<dispatch/symbols.h>)
#include <dispatch/dispatch.h>
#else
using dispatch_data_t = struct dispatch_data_s*;
using dispatch_queue_t = struct dispatch_queue_s*;
using dispatch_semaphore_t = struct dispatch_semaphore_s*;
using dispatch_time_t = std::uint64_t;

#define DISPATCH_DATA_DESTRUCTOR_DEFAULT nullptr
#define DISPATCH_TIME_NOW 0ULL
#define DISPATCH_TIME_FOREVER (~0ULL)
#ifndef NSEC_PER_SEC
#define NSEC_PER_SEC 1000000000ULL
#endif
#ifndef NSEC_PER_MSEC
#define NSEC_PER_MSEC 1000000ULL
#endif

METALLOID_API std::size_t dispatch_data_get_size(dispatch_data_t data);
METALLOID_API void dispatch_retain(dispatch_data_t data);
METALLOID_API void dispatch_release(dispatch_data_t data);

inline dispatch_queue_t dispatch_get_main_queue() { return nullptr; }

// `delay` is in nanoseconds.
METALLOID_API dispatch_time_t dispatch_time(dispatch_time_t when, std::int64_t delay);

// Null for a negative value.
METALLOID_API dispatch_semaphore_t dispatch_semaphore_create(std::intptr_t value);
// 0 unless the time ran out.
METALLOID_API std::intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout);
// 0 unless a thread was waiting.
METALLOID_API std::intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore);
METALLOID_API void dispatch_retain(dispatch_semaphore_t semaphore);
METALLOID_API void dispatch_release(dispatch_semaphore_t semaphore);
#endif

// In Objective-C++ a lambda becomes a block.
#ifndef __OBJC__
// Copies the bytes, then calls `destructor` on this thread, whatever the queue.
METALLOID_API dispatch_data_t dispatch_data_create(const void* bytes, std::size_t size, dispatch_queue_t queue,
                                                   const std::function<void()>& destructor);
#endif
