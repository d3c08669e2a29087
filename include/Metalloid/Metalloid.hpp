// What Metal has no call for. The strings that these functions return last as long as the program.
#pragma once

#include "../Metal/Metal.hpp"

namespace Metalloid {

enum class DeviceKind { CPU, CUDA };

// How the host's view of a shared buffer is kept in step with the device's.
enum class Coherence {
  Unified,       // there is only one copy
  OnDemand,      // pages move when the other side changed them and this side needs them
  WriteTracking, // the host's writes go page by page, and whatever kernels may have written comes back at once
  Eager,         // buffers are copied before and after the work that uses them
};

// Metalloid's own, as "0.1.0".
METALLOID_API const char* version();

METALLOID_API MTL::LanguageVersion newestLanguageVersion();

// The GPUs, then the CPU, whatever METALLOID_DEVICE says. The caller releases the array.
METALLOID_API NS::Array* copyAllDevices();

// The device called "cpu", "cuda" or "cuda:N". A null or empty name asks for the default one. The caller releases it.
METALLOID_API MTL::Device* newDevice(const char* identifier, NS::Error** error);

// Why there is no GPU (no driver, a driver that is too old, no card), or null if there is one.
METALLOID_API const char* missingGPUReason();

// "cpu" or "cuda:N".
METALLOID_API const char* identifier(const MTL::Device* device);
METALLOID_API DeviceKind kind(const MTL::Device* device);

// Of the device's memory, in bytes a second. 0 if it is unknown.
METALLOID_API double peakBandwidth(const MTL::Device* device);

METALLOID_API Coherence coherence(const MTL::Device* device);

// "unified", "on-demand", "write-tracking" or "eager", as METALLOID_COHERENCE spells them.
METALLOID_API const char* name(Coherence coherence);

// How to get a faster mode, or null if the fastest is in force.
METALLOID_API const char* coherenceAdvice(const MTL::Device* device);

// Compiles now what a dispatch of whole threadgroups of this size, on separate buffers, would compile when encoded.
METALLOID_API bool precompile(const MTL::ComputePipelineState* pipeline, MTL::Size threadsPerThreadgroup,
                              NS::Error** error);

// The checker finds races and bad accesses in kernels. `Strict` makes its warnings errors.
enum class CheckMode { Off, On, Strict };

// The mode starts as METALLOID_CHECK says, and applies to each dispatch as it is encoded, with any pipeline. Unless it
// is `Off`, the default device is the CPU, and a dispatch on a GPU is an error.
METALLOID_API CheckMode checkMode();
METALLOID_API void setCheckMode(CheckMode mode);

// Whether each new report goes to standard error, as it does at first.
METALLOID_API void setPrintsCheckReports(bool prints);

struct CheckReports {
  NS::UInteger errors, warnings;
  NS::String* text; // autoreleased
  NS::String* json; // autoreleased: an array with an object for each report
};

// What the checker has found since the last call.
METALLOID_API CheckReports takeCheckReports();

} // namespace Metalloid
