// The only task is this process.
#pragma once

#include <mach/vm_page_size.h>

__BEGIN_DECLS

METALLOID_MACH_EXPORT mach_port_t mach_task_self(void);
METALLOID_MACH_EXPORT mach_port_t mach_host_self(void);
METALLOID_MACH_EXPORT kern_return_t mach_port_deallocate(task_t task, mach_port_name_t name);

__END_DECLS

#define mach_task_self_ mach_task_self()
#define current_task() mach_task_self()
