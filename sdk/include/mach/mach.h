#pragma once

#include <mach/clock_types.h>
#include <mach/mach_error.h>
#include <mach/mach_host.h>
#include <mach/mach_time.h>
#include <mach/task_info.h>
#include <mach/vm_map.h>
#include <mach/vm_param.h>
