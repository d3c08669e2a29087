// Facts about the machine, which `sysctl -a` lists under `metalloid exec`. None can be set.
#pragma once

#include <mach/mach_types.h>

#include <stddef.h>
#include <sys/time.h>
#include <sys/types.h>

#define CTL_KERN 1
#define KERN_OSTYPE 1
#define KERN_OSRELEASE 2
#define KERN_HOSTNAME 10
#define KERN_OSVERSION 65

#define CTL_HW 6
#define HW_MACHINE 1
#define HW_MODEL 2
#define HW_NCPU 3
#define HW_PAGESIZE 7
#define HW_CACHELINE 16
#define HW_L1DCACHESIZE 18
#define HW_L2CACHESIZE 20
#define HW_MEMSIZE 24
#define HW_AVAILCPU 25

__BEGIN_DECLS

METALLOID_MACH_EXPORT int sysctlbyname(const char* name, void* value, size_t* size, void* newValue, size_t newSize);
METALLOID_MACH_EXPORT int sysctl(int* name, unsigned length, void* value, size_t* size, void* newValue, size_t newSize);

__END_DECLS
