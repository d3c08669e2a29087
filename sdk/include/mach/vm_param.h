#pragma once

#include <mach/vm_page_size.h>

#ifndef PAGE_SIZE
#define PAGE_SIZE vm_page_size
#define PAGE_SHIFT vm_page_shift
#define PAGE_MASK vm_page_mask
#endif
