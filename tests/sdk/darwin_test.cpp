// The calls of Mach, sysctl and dyld.
#include "emulation.hpp"
#include "sdk_rig.hpp"

#include <QuartzCore/QuartzCore.hpp>
#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <sys/sysctl.h>

#include <cstring>

namespace metalloid::test {
namespace {

TEST(MachTime, IsTheClockOfCommandBuffers) {
  mach_timebase_info_data_t base{};
  ASSERT_EQ(mach_timebase_info(&base), KERN_SUCCESS);
  const double before = CACurrentMediaTime();
  const uint64_t deadline = mach_absolute_time() + 2 * NSEC_PER_MSEC;
  mach_wait_until(deadline);
  const double seconds = double(deadline) * base.numer / base.denom / NSEC_PER_SEC;
  EXPECT_GT(seconds, before);
  EXPECT_LE(seconds, CACurrentMediaTime());
}

uint64_t footprint() {
  task_vm_info_data_t info{};
  mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
  EXPECT_EQ(task_info(mach_task_self(), TASK_VM_INFO, reinterpret_cast<task_info_t>(&info), &count), KERN_SUCCESS);
  return info.phys_footprint;
}

TEST(MachMemory, PagesAreZeroAndCountWhileTheyLast) {
  SKIP_IF_EMULATED("the emulator lays out the address space, and its own memory is counted");
  constexpr vm_size_t size = 32 << 20;
  const uint64_t before = footprint();
  vm_address_t address = 0;
  ASSERT_EQ(vm_allocate(mach_task_self(), &address, size - 1, VM_FLAGS_ANYWHERE), KERN_SUCCESS);
  EXPECT_EQ(address % vm_page_size, 0U);
  EXPECT_EQ(reinterpret_cast<char*>(address)[size - 1], 0);
  std::memset(reinterpret_cast<void*>(address), 1, size);
  EXPECT_NEAR(double(footprint() - before), size, size / 4.0);
  EXPECT_EQ(vm_allocate(mach_task_self(), &address, 1, VM_FLAGS_FIXED), KERN_NO_SPACE);

  mach_task_basic_info_data_t info{};
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  ASSERT_EQ(task_info(mach_task_self(), MACH_TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info), &count), 0);
  EXPECT_GT(info.resident_size, size);
  EXPECT_GT(info.virtual_size, info.resident_size);
  count = 1;
  EXPECT_EQ(task_info(mach_task_self(), TASK_BASIC_INFO, reinterpret_cast<task_info_t>(&info), &count),
            KERN_INVALID_ARGUMENT);

  ASSERT_EQ(vm_deallocate(mach_task_self(), address, size - 1), KERN_SUCCESS);
  EXPECT_LT(footprint(), before + size / 4);
  EXPECT_STREQ(mach_error_string(vm_allocate(mach_task_self(), &address, vm_size_t(1) << 60, VM_FLAGS_ANYWHERE)),
               "(os/kern) no space available");
}

TEST(Sysctl, AnswersByNameAndByNumber) {
  uint64_t byName = 0, byNumber = 0;
  size_t size = sizeof byName;
  int name[] = {CTL_HW, HW_MEMSIZE};
  ASSERT_EQ(sysctlbyname("hw.memsize", &byName, &size, nullptr, 0), 0);
  ASSERT_EQ(sysctl(name, 2, &byNumber, &size, nullptr, 0), 0);
  EXPECT_EQ(byName, byNumber);

  vm_statistics64_data_t pages{};
  mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
  ASSERT_EQ(host_statistics64(mach_host_self(), HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count), 0);
  EXPECT_GT(pages.free_count, 0U);
  EXPECT_NEAR(pages.free_count + pages.active_count, double(byName) / vm_page_size, 2);

  int pageSize = 0;
  size = sizeof pageSize;
  ASSERT_EQ(sysctlbyname("hw.pagesize", &pageSize, &size, nullptr, 0), 0);
  EXPECT_EQ(pageSize, getpagesize());
}

TEST(Sysctl, GivesTheSizeOfATextAndRefusesWithACause) {
  char text[8] = {};
  size_t size = 0;
  ASSERT_EQ(sysctlbyname("kern.ostype", nullptr, &size, nullptr, 0), 0);
  EXPECT_EQ(size, 7U);
  ASSERT_EQ(sysctlbyname("kern.ostype", text, &size, nullptr, 0), 0);
  EXPECT_STREQ(text, "Darwin");

  const auto causeOf = [](int result) { return result == -1 ? errno : 0; };
  size = 3;
  EXPECT_EQ(causeOf(sysctlbyname("kern.ostype", text, &size, nullptr, 0)), ENOMEM);
  EXPECT_EQ(causeOf(sysctlbyname("hw.optional.arm64", text, &size, nullptr, 0)), ENOENT);
  EXPECT_EQ(causeOf(sysctlbyname("hw.ncpu", nullptr, nullptr, text, 4)), EPERM);
}

TEST(Dyld, KnowsTheProgramAndItsLibraries) {
  uint32_t size = 0;
  ASSERT_EQ(_NSGetExecutablePath(nullptr, &size), -1);
  std::string path(size - 1, ' ');
  ASSERT_EQ(_NSGetExecutablePath(path.data(), &size), 0);
  EXPECT_TRUE(path.ends_with("/bin/test_sdk")) << path;

  std::string names;
  for (uint32_t index = 0; index < _dyld_image_count(); ++index) names += _dyld_get_image_name(index);
  EXPECT_TRUE(contains(names, {"test_sdk", "libmetalloid.so"}));
  EXPECT_EQ(_dyld_get_image_header(_dyld_image_count()), nullptr);
}

using CLibrary = SdkRig;

TEST_F(CLibrary, HasWhatMacOSAdds) {
  save("a.m", R"(#include <mach/mach_time.h>
    #include <math.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <time.h>
    int main(int count, char** arguments) {
      char text[6];
      memset_pattern4(text, "abc", sizeof text);
      const size_t copied = strlcpy(text + 4, "xyz", 2), joined = strlcat(text, "defg", sizeof text);
      const uint64_t before = mach_absolute_time(), now = clock_gettime_nsec_np(CLOCK_UPTIME_RAW);
      printf("%s %zu %zu %d %llu %g", text, copied, joined, before <= now && now <= mach_absolute_time(),
             (uint64_t)arc4random_uniform(1), sin(count * M_PI_2));
    })");
  EXPECT_EQ(resultOf("cc -std=c99 -Wall a.m"), "abcde 3 7 1 0 1");
}

} // namespace
} // namespace metalloid::test
