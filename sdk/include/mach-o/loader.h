// A program is ELF here. Its header serves only to name it.
#pragma once

#include <mach/mach_types.h>

struct mach_header;
struct mach_header_64;

struct section_64 {
  char sectname[16], segname[16];
  uint64_t addr; // in memory, so the slide is 0
  uint64_t size;
  uint32_t offset; // in the file
  uint32_t align, reloff, nreloc, flags, reserved1, reserved2, reserved3;
};
