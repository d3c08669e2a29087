#pragma once

#include <mach-o/loader.h>

// Each is the header of the program or library that names it.
#define METALLOID_OWN_HEADER __asm__("__ehdr_start") __attribute__((visibility("hidden")))
extern const struct mach_header_64 _mh_execute_header METALLOID_OWN_HEADER;
extern const struct mach_header_64 _mh_dylib_header METALLOID_OWN_HEADER;
extern const struct mach_header_64 _mh_bundle_header METALLOID_OWN_HEADER;
