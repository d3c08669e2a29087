#pragma once

#include <mach/task_info.h>
