#pragma once

#include <mach/mach_types.h>

__BEGIN_DECLS

METALLOID_MACH_EXPORT vm_size_t vm_page_size;
METALLOID_MACH_EXPORT vm_size_t vm_page_mask;
METALLOID_MACH_EXPORT int vm_page_shift;

__END_DECLS

#define vm_kernel_page_size vm_page_size
#define trunc_page(size) ((size) & ~vm_page_mask)
#define round_page(size) trunc_page((size) + vm_page_mask)
#define mach_vm_trunc_page(size) trunc_page((mach_vm_size_t)(size))
#define mach_vm_round_page(size) round_page((mach_vm_size_t)(size))
