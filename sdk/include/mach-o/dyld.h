// The program, which is image 0, and its libraries.
#pragma once

#include <mach-o/loader.h>

__BEGIN_DECLS

// If the path does not fit, this gives -1 and the size that it needs.
METALLOID_MACH_EXPORT int _NSGetExecutablePath(char* path, uint32_t* size);
METALLOID_MACH_EXPORT uint32_t _dyld_image_count(void);
METALLOID_MACH_EXPORT const struct mach_header* _dyld_get_image_header(uint32_t index);
METALLOID_MACH_EXPORT const char* _dyld_get_image_name(uint32_t index);
METALLOID_MACH_EXPORT intptr_t _dyld_get_image_vmaddr_slide(uint32_t index);

__END_DECLS
