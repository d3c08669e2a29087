// The part of Foundation that compute programs use, with metal-cpp's names and signatures.
#pragma once

#include "Dispatch.hpp"
#include "NSCollections.hpp"
#include "NSError.hpp"
#include "NSNumber.hpp"
#include "NSObject.hpp"
#include "NSSharedPtr.hpp"
#include "NSString.hpp"
#include "NSTypes.hpp"
#include "NSURL.hpp"

// On macOS, Foundation brings these with it, and programs count on that.
#include <unistd.h>

#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

#ifndef nil
inline constexpr std::nullptr_t nil = nullptr;
#endif
