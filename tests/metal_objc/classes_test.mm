// An object of every generated class, asked through the runtime whether it is what the header says.
#include "objc_rig.hpp"

#import <MetalPerformanceShaders/MetalPerformanceShaders.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <set>

namespace metalloid::test {
namespace {

// Takes over a list that a function of the runtime makes.
template <class Element> std::vector<Element> listOf(auto copy, auto... owner) {
  unsigned count = 0;
  const auto list = copy(owner..., &count);
  std::vector<Element> elements(list, list + count);
  std::free(static_cast<void*>(list));
  return elements;
}

// Apple's interfaces, and the classes that adopt Apple's protocols.
std::vector<Class> generatedClasses() {
  std::vector<Class> classes = listOf<Class>(objc_copyClassList);
  std::erase_if(classes, [](Class type) {
    const std::string name = class_getName(type), prefix = "_Metalloid";
    if (name.starts_with(prefix)) return !objc_getProtocol(("MTL" + name.substr(prefix.size())).c_str());
    return !name.starts_with("MTL") && !name.starts_with("MPS");
  });
  return classes;
}

bool definesInit(Class type) {
  return class_getMethodImplementation(type, @selector(init)) !=
         class_getMethodImplementation(class_getSuperclass(type), @selector(init));
}

std::string attribute(objc_property_t property, const char* letter) {
  const std::unique_ptr<char, decltype(&std::free)> value(property_copyAttributeValue(property, letter), std::free);
  return value ? value.get() : "";
}

// A type is encoded as @"MTLArchitecture", or @"<MTLDevice>".
bool hasType(id object, const std::string& encoding) {
  if (encoding.starts_with("@\"<")) {
    const std::string name = encoding.substr(3, encoding.size() - 5);
    return name == "MTLLogContainer" ? [object isKindOfClass:NSArray.class]
                                     : [object conformsToProtocol:objc_getProtocol(name.c_str())];
  }
  return encoding == "@" || [object isKindOfClass:objc_getClass(encoding.substr(2, encoding.size() - 3).c_str())];
}

class ObjCClasses : public ObjCRig {
public:
  // Notes the object's classes, and visits what its properties and its elements lead to.
  void visit(id object) {
    if (!object || [visited containsObject:object]) return;
    [visited addObject:object];
    if ([object isKindOfClass:NSDictionary.class]) return visit([object allValues]);
    if ([object isKindOfClass:NSArray.class]) {
      for (id element in object) visit(element);
      return;
    }
    for (Class type = [object class]; std::ranges::count(generated, type); type = class_getSuperclass(type)) {
      seen.insert(class_getName(type));
      for (const objc_property_t property : listOf<objc_property_t>(class_copyPropertyList, type))
        follow(object, property);
    }
  }

  void follow(id object, objc_property_t property) {
    const std::string type = attribute(property, "T"), name = property_getName(property);
    if (!type.starts_with("@")) return;
    const id value = reinterpret_cast<id (*)(id, SEL)>(&objc_msgSend)(object, sel_registerName(name.c_str()));
    EXPECT_TRUE(!value || hasType(value, type)) << object_getClassName(object) << '.' << name << " is not " << type;
    visit(value);
  }

  void visitCode() {
    const id<MTLLibrary> code =
        compile(@"constant int n [[function_constant(0)]];"
                 "\n#include <metal_stdlib>\n#include <metal_tensor>\n"
                 "using T = metal::tensor<device int, metal::extents<int, 2>>;"
                 "struct S { int v[2]; T t; metal::texture2d<float> image; };"
                 "[[visible]] int f() { return 1; }"
                 "kernel void special(device int& x) { x = n; }"
                 "kernel void k(device S& s, threadgroup int* t, T u, metal::texture1d<int> line) {"
                 " s.v[0] = t[0]; }");
    MTLComputePipelineDescriptor* const descriptor = [MTLComputePipelineDescriptor new];
    const id<MTLFunction> callee = [code newFunctionWithName:@"f"];
    MTLLinkedFunctions* const linked = [MTLLinkedFunctions linkedFunctions];
    linked.functions = @[ callee ];
    descriptor.linkedFunctions = linked;
    descriptor.computeFunction = [code newFunctionWithName:@"k"];
    MTLComputePipelineReflection* reflection = nil;
    const id<MTLComputePipelineState> state = [gpu newComputePipelineStateWithDescriptor:descriptor
                                                                                 options:MTLPipelineOptionBindingInfo
                                                                              reflection:&reflection
                                                                                   error:nil];
    MTLVisibleFunctionTableDescriptor* const table = [MTLVisibleFunctionTableDescriptor new];
    table.functionCount = 1;
    MTLCompileOptions* const dynamic = [MTLCompileOptions new];
    dynamic.libraryType = MTLLibraryTypeDynamic;
    dynamic.installName = @"libone.metallib";
    visit(@[
      code, [code newFunctionWithName:@"special"], state, reflection, descriptor.buffers[0],
      [reflection.arguments[0].bufferStructType memberByName:@"v"].arrayType,
      [reflection.arguments[0].bufferStructType memberByName:@"t"].tensorReferenceType,
      [reflection.arguments[0].bufferStructType memberByName:@"image"].textureReferenceType,
      [state functionHandleWithFunction:callee], [state newVisibleFunctionTableWithDescriptor:table],
      [descriptor.computeFunction newArgumentEncoderWithBufferIndex:0],
      [gpu newDynamicLibrary:[gpu newLibraryWithSource:@"int one() { return 1; }" options:dynamic error:nil] error:nil],
      [gpu newBinaryArchiveWithDescriptor:[MTLBinaryArchiveDescriptor new] error:nil]
    ]);
  }

  void visitResources() {
    MTLHeapDescriptor* const heap = [MTLHeapDescriptor new];
    heap.size = 1 << 16;
    MTLCounterSampleBufferDescriptor* const samples = [MTLCounterSampleBufferDescriptor new];
    samples.counterSet = gpu.counterSets[0];
    samples.sampleCount = 2;
    MTLIndirectCommandBufferDescriptor* const indirect = [MTLIndirectCommandBufferDescriptor new];
    indirect.commandTypes = MTLIndirectCommandTypeConcurrentDispatch;
    const id<MTLIndirectCommandBuffer> list = [gpu newIndirectCommandBufferWithDescriptor:indirect
                                                                          maxCommandCount:1
                                                                                  options:0];
    const id<MTLSharedEvent> event = [gpu newSharedEvent];
    visit(@[
      floats({1}), [gpu newTensorWithDescriptor:[MTLTensorDescriptor new] error:nil], [gpu newHeapWithDescriptor:heap],
      [gpu newCounterSampleBufferWithDescriptor:samples error:nil], list, [list indirectComputeCommandAtIndex:0],
      [gpu newTextureWithDescriptor:[MTLTextureDescriptor new]],
      [gpu newSamplerStateWithDescriptor:[MTLSamplerDescriptor new]], [gpu newFence], [gpu newEvent], event,
      [event newSharedEventHandle], [gpu newResidencySetWithDescriptor:[MTLResidencySetDescriptor new] error:nil],
      [gpu newLogStateWithDescriptor:[MTLLogStateDescriptor new] error:nil], MTLCaptureManager.sharedCaptureManager,
      [MTLCaptureManager.sharedCaptureManager newCaptureScopeWithCommandQueue:commandQueue]
    ]);
  }

  // The checker, which runs on the CPU, gives a command buffer its logs.
  void visitFailedCommands() {
    const Metalloid::CheckMode before = Metalloid::checkMode();
    Metalloid::setCheckMode(Metalloid::CheckMode::On);
    const id<MTLDevice> cpu = (__bridge_transfer id)Metalloid::newDevice("cpu", nullptr);
    const id<MTLLibrary> code = [cpu newLibraryWithSource:@"kernel void k(device int* x) { x[1] = 0; }"
                                                  options:nil
                                                    error:nil];
    MTLCommandBufferDescriptor* const descriptor = [MTLCommandBufferDescriptor new];
    descriptor.errorOptions = MTLCommandBufferErrorOptionEncoderExecutionStatus;
    const id<MTLCommandBuffer> commands = [[cpu newCommandQueue] commandBufferWithDescriptor:descriptor];
    const id<MTLBlitCommandEncoder> blit = [commands blitCommandEncoder];
    [blit endEncoding];
    const id<MTLComputeCommandEncoder> encoder = [commands computeCommandEncoder];
    [encoder setComputePipelineState:[cpu newComputePipelineStateWithFunction:[code newFunctionWithName:@"k"]
                                                                        error:nil]];
    [encoder setBuffer:[cpu newBufferWithLength:sizeof(int) options:0] offset:0 atIndex:0];
    [encoder dispatchThreads:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
    [encoder endEncoding];
    [commands commit];
    [commands waitUntilCompleted];
    Metalloid::setCheckMode(before);
    EXPECT_EQ(Metalloid::takeCheckReports().errors, 1U);
    for (id<MTLFunctionLog> log in commands.logs) visit(log);
    visit(@[ commands, blit, encoder, commands.error.userInfo[MTLCommandBufferEncoderInfoErrorKey] ]);
  }

  void visitMatrices() {
    const id<MTLCommandBuffer> commands = [commandQueue commandBuffer];
    MPSMatrixDescriptor* const matrix = [MPSMatrixDescriptor matrixDescriptorWithRows:1
                                                                              columns:1
                                                                             rowBytes:4
                                                                             dataType:MPSDataTypeFloat32];
    MPSVectorDescriptor* const vector = [MPSVectorDescriptor vectorDescriptorWithLength:1 dataType:MPSDataTypeFloat32];
    visit(@[
      matrix, vector, [MPSTemporaryMatrix temporaryMatrixWithCommandBuffer:commands matrixDescriptor:matrix],
      [MPSTemporaryVector temporaryVectorWithCommandBuffer:commands descriptor:vector],
      [[MPSMatrixMultiplication alloc] initWithDevice:gpu resultRows:1 resultColumns:1 interiorColumns:1],
      [[MPSMatrixVectorMultiplication alloc] initWithDevice:gpu rows:1 columns:1]
    ]);
  }

  void visitFilters() {
    for (const Class type : {MPSImageConvolution.class, MPSImageLaplacian.class, MPSImageTent.class,
                             MPSImageGaussianBlur.class, MPSImageSobel.class, MPSImageMedian.class,
                             MPSImageLanczosScale.class, MPSImageBilinearScale.class, MPSImageHistogram.class})
      visit([[[type alloc] initWithDevice:gpu] copy]);
  }

  const std::vector<Class> generated = generatedClasses();
  NSMutableSet* const visited = [NSMutableSet new];
  std::set<std::string> seen;
};

TEST_F(ObjCClasses, EachHasAnInstanceWhosePropertiesHaveTheirTypes) {
  for (const Class type : generated)
    if (definesInit(type)) visit([type new]);
  visitCode();
  visitResources();
  visitFailedCommands();
  visitMatrices();
  visitFilters();
  EXPECT_GT(generated.size(), 70U);
  for (const Class type : generated) EXPECT_TRUE(seen.contains(class_getName(type))) << class_getName(type);
}

TEST_F(ObjCClasses, ADescriptorsCopyIsAnotherOfItsClass) {
  size_t descriptors = 0;
  for (const Class type : generated) {
    if (!definesInit(type) || ![type conformsToProtocol:@protocol(NSCopying)]) continue;
    const id original = [type new], copy = [original copy];
    EXPECT_TRUE(copy != original && [copy isMemberOfClass:type]) << class_getName(type);
    ++descriptors;
  }
  EXPECT_GT(descriptors, 15U);
}

TEST_F(ObjCClasses, ArraysOfDescriptorsTakeSubscripts) {
  MTLComputePipelineDescriptor* const descriptor = [MTLComputePipelineDescriptor new];
  descriptor.buffers[1].mutability = MTLMutabilityImmutable;
  descriptor.buffers[2] = descriptor.buffers[1];
  descriptor.buffers[1] = nil;
  EXPECT_EQ(descriptor.buffers[1].mutability, MTLMutabilityDefault);
  EXPECT_EQ(descriptor.buffers[2].mutability, MTLMutabilityImmutable);

  MTLComputePassDescriptor* const pass = [MTLComputePassDescriptor computePassDescriptor];
  pass.sampleBufferAttachments[0].startOfEncoderSampleIndex = 3;
  EXPECT_EQ(pass.sampleBufferAttachments[0].startOfEncoderSampleIndex, 3U);
  EXPECT_EQ(pass.sampleBufferAttachments[0].endOfEncoderSampleIndex, MTLCounterDontSample);
}

TEST_F(ObjCClasses, StructuresAreMadeAsInCpp) {
  const auto equal = [](const auto& left, const auto& right) {
    static_assert(sizeof left == sizeof right);
    using Bytes = std::array<char, sizeof left>;
    return std::bit_cast<Bytes>(left) == std::bit_cast<Bytes>(right);
  };
  EXPECT_TRUE(equal(MTLRegionMake1D(2, 3), MTL::Region(2, 3)));
  EXPECT_TRUE(equal(MTLRegionMake2D(2, 3, 4, 5), MTL::Region(2, 3, 4, 5)));
  EXPECT_TRUE(equal(MTLRegionMake3D(2, 3, 4, 5, 6, 7), MTL::Region(2, 3, 4, 5, 6, 7)));
  EXPECT_TRUE(equal(MTLPackedFloat3Make(1, 2, 3), MTL::PackedFloat3(1, 2, 3)));
  EXPECT_TRUE(equal(MTLPackedFloatQuaternionMake(1, 2, 3, 4), MTL::PackedFloatQuaternion(1, 2, 3, 4)));
}

} // namespace
} // namespace metalloid::test
