// Mach's pages, and its accounts of the task's memory and the host's.
#include "darwin/system_values.hpp"
#include "support/quota.hpp"

#include <mach/mach.h>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <cstring>

namespace {

constexpr mach_port_t ownTask = 1, ownHost = 2;

uint64_t bytesOfProcess(std::string_view label) {
  return std::strtoull(metalloid::darwin::labelledValue("/proc/self/status", label).c_str(), nullptr, 10) * 1024;
}

template <class Make> kern_return_t report(integer_t* info, mach_msg_type_number_t* count, Make make) try {
  using Info = decltype(make());
  if (!info || !count || *count < METALLOID_MACH_COUNT(Info)) return KERN_INVALID_ARGUMENT;
  const Info made = make();
  std::memcpy(info, &made, sizeof made);
  *count = METALLOID_MACH_COUNT(Info);
  return KERN_SUCCESS;
} catch (const std::exception&) {
  return KERN_RESOURCE_SHORTAGE;
}

template <class Info> Info basicInfo() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const auto valueOf = [](timeval time) { return time_value_t{integer_t(time.tv_sec), integer_t(time.tv_usec)}; };
  Info info{.virtual_size = bytesOfProcess("VmSize"),
            .resident_size = bytesOfProcess("VmRSS"),
            .user_time = valueOf(usage.ru_utime),
            .system_time = valueOf(usage.ru_stime)};
  if constexpr (requires { info.resident_size_max; }) info.resident_size_max = bytesOfProcess("VmHWM");
  return info;
}

task_vm_info memoryInfo() {
  task_vm_info info{.virtual_size = bytesOfProcess("VmSize"),
                    .page_size = integer_t(vm_page_size),
                    .resident_size = bytesOfProcess("VmRSS"),
                    .resident_size_peak = bytesOfProcess("VmHWM"),
                    .internal = bytesOfProcess("RssAnon") + bytesOfProcess("RssShmem"),
                    .external = bytesOfProcess("RssFile"),
                    .compressed = bytesOfProcess("VmSwap")};
  info.phys_footprint = info.internal + info.compressed;
  return info;
}

template <class Statistics> Statistics hostStatistics() {
  const uint64_t all = metalloid::usableMemory(), free = std::min(all, metalloid::availableMemory());
  return {.free_count = natural_t(free / vm_page_size), .active_count = natural_t((all - free) / vm_page_size)};
}

} // namespace

vm_size_t vm_page_size = getpagesize();
vm_size_t vm_page_mask = vm_page_size - 1;
int vm_page_shift = std::countr_zero(vm_page_size);

mach_port_t mach_task_self() { return ownTask; }
mach_port_t mach_host_self() { return ownHost; }

kern_return_t mach_port_deallocate(task_t task, mach_port_name_t /*name*/) {
  return task == ownTask ? KERN_SUCCESS : KERN_INVALID_ARGUMENT;
}

const char* mach_error_string(kern_return_t error) {
  switch (error) {
  case KERN_SUCCESS: return "(os/kern) successful";
  case KERN_INVALID_ADDRESS: return "(os/kern) invalid address";
  case KERN_PROTECTION_FAILURE: return "(os/kern) protection failure";
  case KERN_NO_SPACE: return "(os/kern) no space available";
  case KERN_INVALID_ARGUMENT: return "(os/kern) invalid argument";
  case KERN_FAILURE: return "(os/kern) failure";
  case KERN_RESOURCE_SHORTAGE: return "(os/kern) resource shortage";
  default: return "unknown error code";
  }
}

kern_return_t vm_allocate(vm_map_t task, vm_address_t* address, vm_size_t size, int flags) {
  if (task != ownTask || !address) return KERN_INVALID_ARGUMENT;
  const bool isFixed = (flags & VM_FLAGS_ANYWHERE) == 0;
  void* pages =
      size == 0 ? nullptr
                : mmap(isFixed ? reinterpret_cast<void*>(trunc_page(*address)) : nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | (isFixed ? MAP_FIXED_NOREPLACE : 0), -1, 0);
  if (pages == MAP_FAILED) return KERN_NO_SPACE;
  *address = reinterpret_cast<vm_address_t>(pages);
  return KERN_SUCCESS;
}

kern_return_t vm_deallocate(vm_map_t task, vm_address_t address, vm_size_t size) {
  if (task != ownTask) return KERN_INVALID_ARGUMENT;
  const vm_address_t first = trunc_page(address);
  const bool isDone = size == 0 || munmap(reinterpret_cast<void*>(first), address + size - first) == 0;
  return isDone ? KERN_SUCCESS : KERN_INVALID_ARGUMENT;
}

kern_return_t task_info(task_name_t task, task_flavor_t flavor, task_info_t info, mach_msg_type_number_t* count) {
  if (task != ownTask) return KERN_INVALID_ARGUMENT;
  switch (flavor) {
  case TASK_BASIC_INFO: return report(info, count, basicInfo<task_basic_info>);
  case MACH_TASK_BASIC_INFO: return report(info, count, basicInfo<mach_task_basic_info>);
  case TASK_VM_INFO: return report(info, count, memoryInfo);
  default: return KERN_INVALID_ARGUMENT;
  }
}

kern_return_t host_page_size(host_t host, vm_size_t* size) {
  if (host != ownHost || !size) return KERN_INVALID_ARGUMENT;
  *size = vm_page_size;
  return KERN_SUCCESS;
}

kern_return_t host_statistics(host_t host, host_flavor_t flavor, host_info_t info, mach_msg_type_number_t* count) {
  if (host != ownHost || flavor != HOST_VM_INFO) return KERN_INVALID_ARGUMENT;
  return report(info, count, hostStatistics<vm_statistics>);
}

kern_return_t host_statistics64(host_t host, host_flavor_t flavor, host_info64_t info, mach_msg_type_number_t* count) {
  if (host != ownHost || flavor != HOST_VM_INFO64) return host_statistics(host, flavor, info, count);
  return report(info, count, hostStatistics<vm_statistics64>);
}
