// Whole pages of zeros, such as a buffer with no copy needs.
#pragma once

#include <mach/mach_init.h>

#define VM_FLAGS_FIXED 0
#define VM_FLAGS_ANYWHERE 1
#define VM_MAKE_TAG(tag) ((tag) << 24)

__BEGIN_DECLS

METALLOID_MACH_EXPORT kern_return_t vm_allocate(vm_map_t task, vm_address_t* address, vm_size_t size, int flags);
METALLOID_MACH_EXPORT kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size);

__END_DECLS
