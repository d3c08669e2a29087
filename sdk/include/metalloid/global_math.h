// <math.h> as on macOS, where C++ has each overload of its functions outside std too.
#pragma once

// GCC's <math.h> would make std::lerp global, and programs have a lerp of their own.
#ifdef __cplusplus
#include <cmath>
#endif
#pragma push_macro("lerp")
#undef lerp
#define lerp abs
#include <math.h>
#pragma pop_macro("lerp")
