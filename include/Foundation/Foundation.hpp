// The part of Foundation that compute programs use, with metal-cpp's names and signatures.
#pragma once

#include "DispatchData.hpp"
#include "NSCollections.hpp"
#include "NSError.hpp"
#include "NSNumber.hpp"
#include "NSObject.hpp"
#include "NSSharedPtr.hpp"
#include "NSString.hpp"
#include "NSTypes.hpp"
#include "NSURL.hpp"

// On macOS, Foundation brings these with it, and programs count on that.
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
