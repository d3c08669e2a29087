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
  OnContents,    // a buffer is copied only around calls of contents(), which the program must make before each use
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

// "unified", "on-demand", "write-tracking", "eager" or "on-contents", as METALLOID_COHERENCE spells them.
METALLOID_API const char* name(Coherence coherence);

// How to get a faster mode, or null if the fastest is in force.
METALLOID_API const char* coherenceAdvice(const MTL::Device* device);

// Compiles now what dispatches of whole threadgroups of this size would compile when encoded, for a grid of any size.
// It supposes buffers that are separate, under 2 GiB, and bound at multiples of 16 bytes. On a GPU it also supposes
// that either all the `constant` references come from `setBytes`, or none.
METALLOID_API bool precompile(const MTL::ComputePipelineState* pipeline, MTL::Size threadsPerThreadgroup,
                              NS::Error** error);

// Compiles text as if it were the file `path`, which messages then name, and beside which includes are looked for.
// `includeFolders` holds strings, or is null. The caller releases the library.
METALLOID_API MTL::Library* newLibrary(MTL::Device* device, const char* text, NS::UInteger length, const char* path,
                                       const NS::Array* includeFolders, const MTL::CompileOptions* options,
                                       NS::Error** error);

// Options for the compiler's warnings, as `metal` takes them: strings such as "-Wall" and "-Werror=portability".
METALLOID_API void setWarningOptions(MTL::CompileOptions* options, const NS::Array* flags);

// What a kernel's argument points or refers to, as the source spells it. The string is autoreleased.
METALLOID_API NS::String* typeName(const MTL::Binding* binding);
METALLOID_API bool isReference(const MTL::Binding* binding);
// Whether the kernel has code that may write through the argument.
METALLOID_API bool isWritten(const MTL::Binding* binding);

// Binds a tensor, or null, to a kernel's `tensor` argument. Metal does that only with Metal 4's argument tables.
METALLOID_API void setTensor(MTL::ComputeCommandEncoder* encoder, const MTL::Tensor* tensor, NS::UInteger index);

// The error that the calls so far have earned a command buffer, or null. It is for use before `commit`.
METALLOID_API NS::Error* encodingError(const MTL::CommandBuffer* commandBuffer);

// A private buffer over memory that is on the device already: on a GPU, in CUDA's primary context. The memory stays its
// owner's, and must outlast the work that uses it. The caller releases the buffer.
METALLOID_API MTL::Buffer* newBufferAtAddress(MTL::Device* device, MTL::GPUAddress address, NS::UInteger length);

// A format that textures can have, by a name such as "RGBA8Unorm_sRGB" in any case, and the bytes of its texel. For any
// other they give PixelFormatInvalid and 0.
METALLOID_API MTL::PixelFormat pixelFormatNamed(const char* name);
METALLOID_API NS::UInteger texelSize(MTL::PixelFormat format);

// As Buffer::newTexture, but of any type and format, and for rows that start at any multiple of a texel's size. The
// rows of each plane or slice follow those of the one before.
METALLOID_API MTL::Texture* newTexture(MTL::Buffer* buffer, const MTL::TextureDescriptor* descriptor,
                                       NS::UInteger offset, NS::UInteger bytesPerRow, NS::Error** error);

// A queue whose work goes into a CUstream or cudaStream_t of the program's; null is the default stream. If one thread
// at a time commits, and nothing waits for an event or is indirect, the work is in the stream when `commit` returns.
// The result is null for the CPU. The caller releases it.
METALLOID_API MTL::CommandQueue* newCommandQueueOnStream(MTL::Device* device, void* stream);

// The checker finds races and bad accesses in kernels. `Strict` makes its warnings errors, and those of
// the compiler's -Wportability.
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
