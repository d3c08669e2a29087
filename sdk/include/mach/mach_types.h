#pragma once

#include <mach/kern_return.h>

#include <stdint.h>
#include <sys/cdefs.h>

#define METALLOID_MACH_EXPORT extern __attribute__((visibility("default")))

typedef unsigned int natural_t;
typedef int integer_t;
typedef int boolean_t;
typedef int policy_t;
typedef natural_t mach_msg_type_number_t;

typedef natural_t mach_port_t;
typedef mach_port_t mach_port_name_t;
typedef mach_port_t task_t;
typedef mach_port_t task_name_t;
typedef mach_port_t task_id_token_t;
typedef mach_port_t vm_map_t;
typedef mach_port_t host_t;
#define MACH_PORT_NULL 0

typedef uintptr_t vm_offset_t;
typedef uintptr_t vm_address_t;
typedef uintptr_t vm_size_t;
typedef uint64_t mach_vm_address_t;
typedef uint64_t mach_vm_size_t;

typedef struct time_value {
  integer_t seconds, microseconds;
} time_value_t;

// The size of a structure in the units that the functions of Mach count in.
#define METALLOID_MACH_COUNT(Type) ((mach_msg_type_number_t)(sizeof(Type) / sizeof(natural_t)))
