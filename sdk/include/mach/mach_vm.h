#pragma once

#include <mach/vm_map.h>

#define mach_vm_allocate vm_allocate
#define mach_vm_deallocate vm_deallocate
