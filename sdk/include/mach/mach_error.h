#pragma once

#include <mach/mach_types.h>

__BEGIN_DECLS

METALLOID_MACH_EXPORT const char* mach_error_string(kern_return_t error);

__END_DECLS
