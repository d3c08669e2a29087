// What the process uses. A field that Linux does not count is 0.
#pragma once

#include <mach/mach_init.h>

typedef natural_t task_flavor_t;
typedef integer_t* task_info_t;

#define TASK_BASIC_INFO 18
#define TASK_BASIC_INFO_COUNT METALLOID_MACH_COUNT(task_basic_info_data_t)
typedef struct task_basic_info {
  integer_t suspend_count;
  vm_size_t virtual_size, resident_size;
  time_value_t user_time, system_time;
  policy_t policy;
} task_basic_info_data_t, *task_basic_info_t;

#define TASK_BASIC_INFO_64 TASK_BASIC_INFO
#define TASK_BASIC_INFO_64_COUNT TASK_BASIC_INFO_COUNT
#define task_basic_info_64 task_basic_info
typedef task_basic_info_data_t task_basic_info_64_data_t;

#define MACH_TASK_BASIC_INFO 20
#define MACH_TASK_BASIC_INFO_COUNT METALLOID_MACH_COUNT(mach_task_basic_info_data_t)
typedef struct mach_task_basic_info {
  mach_vm_size_t virtual_size, resident_size, resident_size_max;
  time_value_t user_time, system_time;
  policy_t policy;
  integer_t suspend_count;
} mach_task_basic_info_data_t, *mach_task_basic_info_t;

#define TASK_VM_INFO 22
#define TASK_VM_INFO_COUNT METALLOID_MACH_COUNT(task_vm_info_data_t)
#define TASK_VM_INFO_REV1_COUNT TASK_VM_INFO_COUNT
typedef struct task_vm_info {
  mach_vm_size_t virtual_size;
  integer_t region_count, page_size;
  mach_vm_size_t resident_size, resident_size_peak, device, device_peak, internal, internal_peak, external,
      external_peak, reusable, reusable_peak, purgeable_volatile_pmap, purgeable_volatile_resident,
      purgeable_volatile_virtual, compressed, compressed_peak, compressed_lifetime, phys_footprint;
} task_vm_info_data_t, *task_vm_info_t;

__BEGIN_DECLS

METALLOID_MACH_EXPORT kern_return_t task_info(task_name_t task, task_flavor_t flavor, task_info_t info,
                                              mach_msg_type_number_t* count);

__END_DECLS
