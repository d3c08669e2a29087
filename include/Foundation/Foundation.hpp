// The part of Foundation that compute programs use, with metal-cpp's names and signatures.
#pragma once

#include "Dispatch.hpp"
#include "NSCollections.hpp"
#include "NSData.hpp"
#include "NSDate.hpp"
#include "NSError.hpp"
#include "NSLock.hpp"
#include "NSNotification.hpp"
#include "NSNumber.hpp"
#include "NSObject.hpp"
#include "NSProcessInfo.hpp"
#include "NSSharedPtr.hpp"
#include "NSString.hpp"
#include "NSTypes.hpp"
#include "NSURL.hpp"
