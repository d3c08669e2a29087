// The sections that -sectcreate, assembly or an attribute made. A function with no header looks in the program.
#pragma once

#include <mach-o/loader.h>

__BEGIN_DECLS

METALLOID_MACH_EXPORT uint8_t* getsectiondata(const struct mach_header_64* header, const char* segment,
                                              const char* section, unsigned long* size);
METALLOID_MACH_EXPORT char* getsectdata(const char* segment, const char* section, unsigned long* size);
METALLOID_MACH_EXPORT const struct section_64* getsectbyname(const char* segment, const char* section);
METALLOID_MACH_EXPORT const struct section_64* getsectbynamefromheader_64(const struct mach_header_64* header,
                                                                          const char* segment, const char* section);

__END_DECLS
