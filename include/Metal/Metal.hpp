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
#include "MTLCounterSampling.hpp"
#include "MTLDataType.hpp"
#include "MTLDevice.hpp"
#include "MTLDeviceFeatures.hpp"
#include "MTLDiagnostics.hpp"
#include "MTLEvent.hpp"
#include "MTLFunctionTable.hpp"
#include "MTLHeap.hpp"
#include "MTLIndirectCommands.hpp"
#include "MTLLibrary.hpp"
#include "MTLLogState.hpp"
#include "MTLPackedTypes.hpp"
#include "MTLPassDescriptors.hpp"
#include "MTLPixelFormat.hpp"
#include "MTLResidencySet.hpp"
#include "MTLResource.hpp"
#include "MTLSampler.hpp"
#include "MTLStoredCode.hpp"
#include "MTLTensor.hpp"
#include "MTLTexture.hpp"
#include "MTLTypes.hpp"

// The release of metal-cpp whose names these are.
#define METALCPP_VERSION_MAJOR 370
#define METALCPP_VERSION_MINOR 63
#define METALCPP_VERSION_PATCH 1

#define METALCPP_SUPPORTS_VERSION(major, minor, patch)                                                                 \
  ((major) != METALCPP_VERSION_MAJOR   ? (major) < METALCPP_VERSION_MAJOR                                              \
   : (minor) != METALCPP_VERSION_MINOR ? (minor) < METALCPP_VERSION_MINOR                                              \
                                       : (patch) <= METALCPP_VERSION_PATCH)
