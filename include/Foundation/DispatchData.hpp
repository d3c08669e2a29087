// As much of libdispatch as it takes to hand a library's bytes to MTL::Device::newLibrary.
#pragma once

#include "NSTypes.hpp"

#include <functional>

using dispatch_data_t = struct dispatch_data_s*;
using dispatch_queue_t = struct dispatch_queue_s*;

#define DISPATCH_DATA_DESTRUCTOR_DEFAULT nullptr

// Copies the bytes, then calls `destructor` on this thread, whatever the queue.
METALLOID_API dispatch_data_t dispatch_data_create(const void* bytes, std::size_t size, dispatch_queue_t queue,
                                                   const std::function<void()>& destructor);
METALLOID_API std::size_t dispatch_data_get_size(dispatch_data_t data);
METALLOID_API void dispatch_retain(dispatch_data_t data);
METALLOID_API void dispatch_release(dispatch_data_t data);

inline dispatch_queue_t dispatch_get_main_queue() { return nullptr; }
