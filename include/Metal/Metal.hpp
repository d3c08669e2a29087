// Metal's compute API, with metal-cpp's names and signatures. The Objective-C API is generated from these headers, and
// the words in their comments that start with @ tell the generator what C++ does not.
#pragma once

#include "../Foundation/Foundation.hpp"
#include "MTLArgument.hpp"
#include "MTLArgumentEncoder.hpp"
#include "MTLCaptureManager.hpp"
#include "MTLCommandBuffer.hpp"
#include "MTLCommandEncoder.hpp"
#include "MTLComputePipeline.hpp"
#include "MTLDataType.hpp"
#include "MTLDevice.hpp"
#include "MTLEvent.hpp"
#include "MTLHeap.hpp"
#include "MTLLibrary.hpp"
#include "MTLLogState.hpp"
#include "MTLResidencySet.hpp"
#include "MTLResource.hpp"
#include "MTLTypes.hpp"
