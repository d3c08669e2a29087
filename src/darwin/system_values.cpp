#include "darwin/system_values.hpp"

#include "darwin/macos_release.hpp"
#include "support/processor.hpp"
#include "support/quota.hpp"

#include <sys/sysctl.h>

#include <sys/utsname.h>
#include <unistd.h>

#include <fstream>

namespace metalloid::darwin {
namespace {

// Memory and cores are the process's share, since programs size their work by them.
std::vector<SystemValue> measure() {
  utsname system{};
  uname(&system);
  const auto cores = int32_t(usableCores());
  return {
      {"hw.activecpu", cores, {CTL_HW, HW_AVAILCPU}},
      {"hw.byteorder", BYTE_ORDER},
      {"hw.cachelinesize", sysconf(_SC_LEVEL1_DCACHE_LINESIZE), {CTL_HW, HW_CACHELINE}},
      {"hw.l1dcachesize", sysconf(_SC_LEVEL1_DCACHE_SIZE), {CTL_HW, HW_L1DCACHESIZE}},
      {"hw.l1icachesize", sysconf(_SC_LEVEL1_ICACHE_SIZE)},
      {"hw.l2cachesize", sysconf(_SC_LEVEL2_CACHE_SIZE), {CTL_HW, HW_L2CACHESIZE}},
      {"hw.l3cachesize", sysconf(_SC_LEVEL3_CACHE_SIZE)},
      {"hw.logicalcpu", cores},
      {"hw.logicalcpu_max", cores},
      {"hw.machine", system.machine, {CTL_HW, HW_MACHINE}},
      {"hw.memsize", int64_t(usableMemory()), {CTL_HW, HW_MEMSIZE}},
      {"hw.model", "Metalloid", {CTL_HW, HW_MODEL}},
      {"hw.ncpu", cores, {CTL_HW, HW_NCPU}},
      {"hw.nperflevels", 1},
      {"hw.pagesize", sysconf(_SC_PAGESIZE), {CTL_HW, HW_PAGESIZE}},
      {"hw.perflevel0.logicalcpu", cores},
      {"hw.perflevel0.physicalcpu", cores},
      {"hw.physicalcpu", cores},
      {"hw.physicalcpu_max", cores},
      {"kern.hostname", system.nodename, {CTL_KERN, KERN_HOSTNAME}},
      {"kern.osproductversion", macOsRelease().version},
      {"kern.osrelease", macOsRelease().darwin, {CTL_KERN, KERN_OSRELEASE}},
      {"kern.ostype", "Darwin", {CTL_KERN, KERN_OSTYPE}},
      {"kern.osversion", macOsRelease().build, {CTL_KERN, KERN_OSVERSION}},
      {"machdep.cpu.brand_string", processorName()},
      {"machdep.cpu.core_count", cores},
      {"machdep.cpu.thread_count", cores},
  };
}

} // namespace

const std::vector<SystemValue>& systemValues() {
  static const std::vector<SystemValue> values = measure();
  return values;
}

std::string labelledValue(const char* file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with(label)) return line.erase(0, line.find_first_not_of(": \t", label.size()));
  return {};
}

} // namespace metalloid::darwin
