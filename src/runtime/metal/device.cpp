// A device's properties. Each kind of object defines the methods of MTL::Device that make it.
#include "metal/device.hpp"

#include "support/quota.hpp"

namespace metalloid::runtime {

template <> struct State<MTL::Architecture> : Object {
  explicit State(std::string_view text) : name(immortal(makeString(text))) {}
  NS::String* const name;
};

// MLX reads the generation and size of the GPU from the end of the architecture's name.
State<MTL::Device>::State(engine::Device& device)
    : engine(device), name(immortal(makeString(appleGpu ? appleGpu->name : device.facts().name))),
      architecture(immortal(make<MTL::Architecture>(appleGpu ? appleGpu->architecture : "metalloid_g14g"))) {}

namespace {

bool isCpu(const State<MTL::Device>& device) { return device.engine.facts().kind == engine::DeviceKind::Cpu; }

} // namespace
} // namespace metalloid::runtime

using namespace metalloid;
using namespace metalloid::runtime;

METALLOID_GETTER(MTL::Architecture, NS::String*, name, self.name)

METALLOID_GETTER(MTL::Device, MTL::Architecture*, architecture, self.architecture)
METALLOID_GETTER(MTL::Device, NS::String*, name, self.name)
METALLOID_GETTER(MTL::Device, uint64_t, registryID, self.engine.facts().registryId)
METALLOID_GETTER(MTL::Device, MTL::DeviceLocation, location, isCpu(self) ? DeviceLocationBuiltIn : DeviceLocationSlot)
METALLOID_GETTER(MTL::Device, NS::UInteger, locationNumber,
                 isCpu(self) ? 0 : self.engine.facts().registryId >> 8 & 0xFF)
METALLOID_GETTER(MTL::Device, bool, hasUnifiedMemory, self.engine.coherence().mode == engine::Coherence::Unified)
METALLOID_GETTER(MTL::Device, bool, isHeadless, true)
METALLOID_GETTER(MTL::Device, bool, isLowPower, false)
METALLOID_GETTER(MTL::Device, bool, isRemovable, false)
METALLOID_GETTER(MTL::Device, uint64_t, maxTransferRate, 0)
METALLOID_GETTER(MTL::Device, uint64_t, peerGroupID, 0)
METALLOID_GETTER(MTL::Device, uint32_t, peerIndex, 0)
METALLOID_GETTER(MTL::Device, uint32_t, peerCount, 0)
METALLOID_GETTER(MTL::Device, bool, supportsDynamicLibraries, true)
METALLOID_GETTER(MTL::Device, bool, supportsFunctionPointers, true)
METALLOID_GETTER(MTL::Device, MTL::ArgumentBuffersTier, argumentBuffersSupport, ArgumentBuffersTier2)
METALLOID_GETTER(MTL::Device, MTL::Size, maxThreadsPerThreadgroup,
                 Size(runtime::maxThreadsPerThreadgroup, runtime::maxThreadsPerThreadgroup,
                      runtime::maxThreadsPerThreadgroup))
METALLOID_GETTER(MTL::Device, NS::UInteger, maxThreadgroupMemoryLength, maxThreadgroupMemory)
METALLOID_GETTER(MTL::Device, NS::UInteger, maxBufferLength,
                 roundDown(self.engine.facts().memorySize / 16 * 15, mebibyte))
METALLOID_GETTER(MTL::Device, NS::UInteger, currentAllocatedSize, self.allocatedSize)
METALLOID_GETTER(MTL::Device, NS::UInteger, maximumConcurrentCompilationTaskCount, usableCores())
METALLOID_PROPERTY(MTL::Device, bool, shouldMaximizeConcurrentCompilation, setShouldMaximizeConcurrentCompilation)

// On the CPU, the rest of the system needs room too.
METALLOID_GETTER(MTL::Device, uint64_t, recommendedMaxWorkingSetSize,
                 roundDown(self.engine.facts().memorySize / 16 * (isCpu(self) ? 12 : 15), mebibyte))

bool MTL::Device::headless() const { return isHeadless(); }
bool MTL::Device::lowPower() const { return isLowPower(); }
bool MTL::Device::removable() const { return isRemovable(); }

// Unless another GPU is chosen, the families of an M1 under macOS 15: SIMD-group matrices, bfloat, and no tensors.
bool MTL::Device::supportsFamily(GPUFamily family) {
  return with(this, [&](auto& self) {
    const NS::Integer newest = self.appleGpu ? GPUFamilyApple1 + self.appleGpu->family - 1 : GPUFamilyApple7;
    return (family >= GPUFamilyApple1 && family <= newest) || family == GPUFamilyMac1 || family == GPUFamilyMac2 ||
           (family >= GPUFamilyCommon1 && family <= GPUFamilyCommon3) || family == GPUFamilyMetal3 ||
           (family == GPUFamilyMetal4 && self.appleGpu);
  });
}

// Those of macOS, which an M1 has all of.
bool MTL::Device::supportsFeatureSet(FeatureSet set) {
  return with(this,
              [&](auto&) { return set >= FeatureSet_macOS_GPUFamily1_v1 && set <= FeatureSet_macOS_GPUFamily2_v1; });
}

METALLOID_GETTER(MTL::Device, bool, supports32BitFloatFiltering, true)
METALLOID_GETTER(MTL::Device, bool, isDepth24Stencil8PixelFormatSupported, true)
METALLOID_GETTER(MTL::Device, MTL::ReadWriteTextureTier, readWriteTextureSupport, ReadWriteTextureTier2)
METALLOID_GETTER(MTL::Device, NS::UInteger, maxArgumentBufferSamplerCount, 1024)

bool MTL::Device::depth24Stencil8PixelFormatSupported() const { return isDepth24Stencil8PixelFormatSupported(); }

bool MTL::Device::supportsTextureSampleCount(NS::UInteger count) {
  return with(this, [&](auto&) { return count == 1; });
}

bool MTL::Device::supportsRaytracing() const { return false; }
bool MTL::Device::supportsRaytracingFromRender() const { return false; }
bool MTL::Device::supportsPrimitiveMotionBlur() const { return false; }
bool MTL::Device::supportsFunctionPointersFromRender() const { return false; }
bool MTL::Device::supportsRenderDynamicLibraries() const { return false; }
bool MTL::Device::supports32BitMSAA() const { return false; }
bool MTL::Device::supportsBCTextureCompression() const { return false; }
bool MTL::Device::supportsPullModelInterpolation() const { return false; }
bool MTL::Device::supportsQueryTextureLOD() const { return false; }
bool MTL::Device::supportsShaderBarycentricCoordinates() const { return false; }
bool MTL::Device::areBarycentricCoordsSupported() const { return false; }
bool MTL::Device::barycentricCoordsSupported() const { return false; }
bool MTL::Device::areProgrammableSamplePositionsSupported() const { return false; }
bool MTL::Device::programmableSamplePositionsSupported() const { return false; }
bool MTL::Device::areRasterOrderGroupsSupported() const { return false; }
bool MTL::Device::rasterOrderGroupsSupported() const { return false; }
bool MTL::Device::supportsVertexAmplificationCount(NS::UInteger /*count*/) { return false; }
NS::UInteger MTL::Device::sparseTileSizeInBytes() const { return 0; }
