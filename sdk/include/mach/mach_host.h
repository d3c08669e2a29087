// The machine's memory, in pages. What the process could still take is free, and the rest is active.
#pragma once

#include <mach/mach_init.h>

typedef integer_t host_flavor_t;
typedef integer_t *host_info_t, *host_info64_t;

#define HOST_VM_INFO 2
#define HOST_VM_INFO_COUNT METALLOID_MACH_COUNT(vm_statistics_data_t)
typedef struct vm_statistics {
  natural_t free_count, active_count, inactive_count, wire_count, zero_fill_count, reactivations, pageins, pageouts,
      faults, cow_faults, lookups, hits, purgeable_count, purges, speculative_count;
} vm_statistics_data_t, *vm_statistics_t;

#define HOST_VM_INFO64 4
#define HOST_VM_INFO64_COUNT METALLOID_MACH_COUNT(vm_statistics64_data_t)
typedef struct vm_statistics64 {
  natural_t free_count, active_count, inactive_count, wire_count;
  uint64_t zero_fill_count, reactivations, pageins, pageouts, faults, cow_faults, lookups, hits, purges;
  natural_t purgeable_count, speculative_count;
  uint64_t decompressions, compressions, swapins, swapouts;
  natural_t compressor_page_count, throttled_count, external_page_count, internal_page_count;
  uint64_t total_uncompressed_pages_in_compressor;
} vm_statistics64_data_t, *vm_statistics64_t;

__BEGIN_DECLS

METALLOID_MACH_EXPORT kern_return_t host_page_size(host_t host, vm_size_t* size);
METALLOID_MACH_EXPORT kern_return_t host_statistics(host_t host, host_flavor_t flavor, host_info_t info,
                                                    mach_msg_type_number_t* count);
METALLOID_MACH_EXPORT kern_return_t host_statistics64(host_t host, host_flavor_t flavor, host_info64_t info,
                                                      mach_msg_type_number_t* count);

__END_DECLS
