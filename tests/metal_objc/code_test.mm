// Libraries, functions, pipelines and their reflection.
#include "objc_rig.hpp"

#include <future>

extern "C" void* MTLCodeGenServiceCreate(const char* client);
extern "C" void MTLCodeGenServiceBuildRequest(void* service, void* plugin, int type, const void* request, size_t size,
                                              void (^callback)(int, const char*, size_t, const char*));

namespace metalloid::test {
namespace {

class ObjCCode : public ObjCRig {
public:
  // What the function's one thread writes to buffer 0.
  float resultOf(id<MTLFunction> function) {
    const id<MTLBuffer> result = floats({0});
    compute(^(id<MTLComputeCommandEncoder> encoder) {
      [encoder setComputePipelineState:[gpu newComputePipelineStateWithFunction:function error:nil]];
      [encoder setBuffer:result offset:0 atIndex:0];
      [encoder dispatchThreads:MTLSizeMake(1, 1, 1) threadsPerThreadgroup:MTLSizeMake(1, 1, 1)];
    });
    return contentsOf<float>(result)[0];
  }
};

TEST_F(ObjCCode, MacrosComeFromALiteralOrAMutableDictionary) {
  NSMutableDictionary<NSString*, NSObject*>* const macros = [@{@"A" : @40, @"B" : @"(1 + 1)"} mutableCopy];
  MTLCompileOptions* const options = [MTLCompileOptions new];
  options.preprocessorMacros = macros;
  macros[@"A"] = @0;
  const id<MTLLibrary> made = [gpu newLibraryWithSource:@"kernel void k(device float& x) { x = A + B; }"
                                                options:options
                                                  error:nil];
  EXPECT_TRUE([made.functionNames isEqual:@[ @"k" ]]);
  EXPECT_EQ(resultOf([made newFunctionWithName:@"k"]), 42);
}

TEST_F(ObjCCode, ACompileErrorHasItsDomainCodeAndText) {
  NSError* error = nil;
  EXPECT_TRUE([gpu newLibraryWithSource:@"kernel void k() { missing(); }" options:nil error:&error] == nil);
  EXPECT_TRUE(error.domain == MTLLibraryErrorDomain);
  EXPECT_EQ(error.code, NSInteger(MTLLibraryErrorCompileFailure));
  EXPECT_TRUE(contains(text(error.localizedDescription), {"program_source:1:19", "missing"}));

  EXPECT_TRUE([gpu newLibraryWithURL:[NSURL fileURLWithPath:@"/no such.metallib"] error:&error] == nil);
  EXPECT_EQ(error.code, NSInteger(MTLLibraryErrorFileNotFound));
}

TEST_F(ObjCCode, FunctionConstantsAreSetAndListed) {
  const id<MTLLibrary> made = compile(@"constant float a [[function_constant(0)]];"
                                       "constant int b [[function_constant(3)]];"
                                       "kernel void k(device float& x) { x = a * b; }");
  MTLFunctionConstant* const described = [made newFunctionWithName:@"k"].functionConstantsDictionary[@"b"];
  EXPECT_EQ(described.index, 3U);
  EXPECT_EQ(described.type, MTLDataTypeInt);

  const float a = 1.5;
  const int b = 4;
  MTLFunctionConstantValues* const values = [MTLFunctionConstantValues new];
  [values setConstantValue:&a type:MTLDataTypeFloat atIndex:0];
  [values setConstantValue:&b type:MTLDataTypeInt withName:@"b"];
  EXPECT_EQ(resultOf([made newFunctionWithName:@"k" constantValues:values error:nil]), 6);
}

TEST_F(ObjCCode, CompletionHandlersGetTheObjectOrTheError) {
  const auto names = std::make_shared<std::promise<std::string>>();
  const id<MTLDevice> maker = gpu;
  const MTLNewComputePipelineStateWithReflectionCompletionHandler reflect =
      ^(id<MTLComputePipelineState>, MTLComputePipelineReflection* reflection, NSError*) {
        names->set_value(text(reflection.bindings[0].name) + " " + text(reflection.bindings[1].name));
      };
  [gpu newLibraryWithSource:scaleSource
                    options:nil
          completionHandler:^(id<MTLLibrary> made, NSError*) {
            [maker newComputePipelineStateWithFunction:[made newFunctionWithName:@"scale"]
                                               options:MTLPipelineOptionBindingInfo
                                     completionHandler:reflect];
          }];
  EXPECT_EQ(names->get_future().get(), "values factor");

  const auto failure = std::make_shared<std::promise<NSInteger>>();
  [gpu newLibraryWithSource:@"wrong"
                    options:nil
          completionHandler:^(id<MTLLibrary> made, NSError* error) {
            failure->set_value(made ? 0 : error.code);
          }];
  EXPECT_EQ(failure->get_future().get(), NSInteger(MTLLibraryErrorCompileFailure));
}

TEST_F(ObjCCode, ABindingsClassFollowsItsKind) {
  MTLComputePipelineDescriptor* const descriptor = [MTLComputePipelineDescriptor new];
  descriptor.computeFunction =
      [compile(@"struct S { int n; float4 v[3]; };"
                "kernel void k(device S& s, threadgroup short* t) { s.n = t[0]; }") newFunctionWithName:@"k"];
  MTLComputePipelineReflection* reflection = nil;
  [gpu newComputePipelineStateWithDescriptor:descriptor
                                     options:MTLPipelineOptionBindingInfo | MTLPipelineOptionBufferTypeInfo
                                  reflection:&reflection
                                       error:nil];
  ASSERT_EQ(reflection.bindings.count, 2U);
  const auto first = (id<MTLBufferBinding>)reflection.bindings[0];
  const auto second = (id<MTLThreadgroupBinding>)reflection.bindings[1];
  EXPECT_TRUE([first conformsToProtocol:@protocol(MTLBufferBinding)]);
  EXPECT_FALSE([first conformsToProtocol:@protocol(MTLThreadgroupBinding)]);
  EXPECT_FALSE([second respondsToSelector:@selector(bufferDataSize)]);
  EXPECT_TRUE(first.used && first.isUsed);
  EXPECT_EQ([first.bufferStructType memberByName:@"v"].arrayType.arrayLength, 3U);
  EXPECT_EQ(second.threadgroupMemoryDataSize, 2U);

  std::string active;
  for (MTLArgument* argument in reflection.arguments)
    if ([argument isKindOfClass:MTLArgument.class] && argument.active) active += text(argument.name);
  EXPECT_EQ(active, "st");
}

struct Reply {
  int error = -1;
  std::string bytes, message;
};

Reply build(const std::string& request, int type = 13) {
  __block Reply reply;
  MTLCodeGenServiceBuildRequest(MTLCodeGenServiceCreate("test"), nullptr, type, request.data(), request.size(),
                                ^(int error, const char* bytes, size_t size, const char* message) {
                                  reply = {error, {bytes, bytes + size}, message ? message : ""};
                                });
  return reply;
}

std::string requestFor(std::string source, std::string options) {
  source.resize(source.size() / 4 * 4 + 4);
  options += '\0';
  const uint64_t sizes[] = {source.size(), options.size()};
  return std::string(reinterpret_cast<const char*>(sizes), sizeof sizes) + source + options;
}

TEST_F(ObjCCode, TheCodeGenerationServiceGivesALibrarysBytes) {
  const Reply reply = build(requestFor("#warning careful\nkernel void k(device float& x) { x = VALUE; }",
                                       R"(-std=metal3.1 --driver-mode=metal -x metal -DVALUE="2 + 3" )"
                                       R"(-fmodules-cache-path="/a b" -fno-caret-diagnostics)"));
  ASSERT_EQ(reply.error, 0) << reply.message;
  uint32_t sizes[2];
  std::memcpy(sizes, reply.bytes.data() + 8, sizeof sizes);
  EXPECT_TRUE(contains(reply.bytes.substr(sizes[0], sizes[1]), {"careful"}));
  const std::string bytes = reply.bytes.substr(sizes[0] + sizes[1]);
  EXPECT_TRUE(bytes.starts_with("MTLB") && bytes.ends_with("ENDT"));

  const auto open = [&](size_t size, NSError* __autoreleasing* error) {
    return [gpu newLibraryWithData:dispatch_data_create(bytes.data(), size, nil, DISPATCH_DATA_DESTRUCTOR_DEFAULT)
                             error:error];
  };
  EXPECT_EQ(resultOf([open(bytes.size(), nullptr) newFunctionWithName:@"k"]), 5);
  NSError* __autoreleasing error = nil;
  EXPECT_TRUE(open(bytes.size() / 2, &error) == nil);
  EXPECT_TRUE(contains(text(error.localizedDescription), {"truncated"}));
}

TEST_F(ObjCCode, TheCodeGenerationServiceSaysWhyItRefuses) {
  const std::string good = requestFor("kernel void k() {}", "");
  const std::pair<Reply, const char*> refusals[] = {{build(requestFor("kernel void k() { x; }", "")), "'x'"},
                                                    {build(requestFor("", "-unheard-of")), "'-unheard-of'"},
                                                    {build(good.substr(0, good.size() - 2)), "truncated"},
                                                    {build(""), "truncated"},
                                                    {build(good, 7), "type 7"}};
  for (const auto& [reply, cause] : refusals) {
    EXPECT_GT(reply.error, 0);
    EXPECT_TRUE(contains(reply.message, {cause}));
  }
}

} // namespace
} // namespace metalloid::test
