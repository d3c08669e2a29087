// Visible functions, the tables that hold them, and the depth of calls.
#include "descriptor_rig.hpp"

namespace metalloid::test {
namespace {

const std::string operations = prelude + R"(
  constant uint factor [[function_constant(0)]];
  constant uint bias [[function_constant(1)]];
  constant uint added = is_function_constant_defined(bias) ? bias : 0;
  struct Pair { uint low; float high; };
  static uint helper(uint x) { return x + 1; }
  [[visible]] uint next(uint x) { return helper(x); }
  [[visible]] inline uint square(uint x) { return x * x; }
  [[stitchable]] uint scale(uint x) { return x * factor + added; }
  [[visible]] uint total(uint x) { return simd_sum(x); }
  [[visible]] Pair split(uint x, bool swaps) { return swaps ? Pair{x / 10, float(x % 10)} : Pair{x % 10, float(x / 10)}; }
  [[visible]] void poke(device uint* data, uint at) {
    data[at] = 7;
  }
  template <uint N> [[visible]] uint plus(uint x) { return x + N; }
  template [[host_name("plus_100")]] [[visible]] uint plus<100>(uint);)";

const std::string callers = prelude + R"(
  #define THREAD device uint* data, uint i [[thread_position_in_grid]]
  using Table = visible_function_table<uint(uint)>;
  struct Pair { uint low; float high; };
  struct Arguments { uint which; Table table; };
  static uint helper(uint x) { return x + 1000; }
  [[visible]] uint transform(uint x);
  kernel void k(THREAD, Table table [[buffer(1)]]) {
    [[function_groups("all")]] uint result = table[i % table.size()](data[i]);
    data[i] = result;
  }
  kernel void named(THREAD) { data[i] = transform(helper(data[i])); }
  kernel void indirect(THREAD, constant Arguments& arguments) { data[i] = arguments.table[arguments.which](data[i]); }
  kernel void several(THREAD, array<Table, 2> tables [[buffer(3)]]) {
    data[i] = is_null_visible_function_table(tables[i]) ? 99 : tables[i][1] ? 98 : tables[i][0](data[i]);
  }
  kernel void pairs(THREAD, visible_function_table<Pair(uint, bool)> table) {
    const Pair pair = table[0](data[i], i == 1);
    data[i] = pair.low * 100 + uint(pair.high);
  }
  kernel void stray(THREAD, visible_function_table<void(device uint*, uint)> table) { table[0](data, 5); })";

struct LinkedFunctions : DescriptorRig {
  MTL::Function* scale(uint32_t factor, const char* name = "scale") {
    auto* values = fresh<MTL::FunctionConstantValues>();
    values->setConstantValue(&factor, MTL::DataTypeUInt, NS::UInteger(0));
    auto* descriptor = MTL::FunctionDescriptor::functionDescriptor();
    descriptor->setName(string("scale"));
    descriptor->setSpecializedName(string(name));
    descriptor->setConstantValues(values);
    return visible->newFunction(descriptor, nullptr)->autorelease();
  }

  MTL::ComputePipelineDescriptor* link(const std::string& kernel, const std::vector<const NS::Object*>& functions) {
    auto* linked = MTL::LinkedFunctions::linkedFunctions();
    linked->setFunctions(arrayOf(functions));
    MTL::ComputePipelineDescriptor* descriptor = describe(kernels, kernel);
    descriptor->setLinkedFunctions(linked);
    return descriptor;
  }

  static MTL::VisibleFunctionTable* tableOf(MTL::ComputePipelineState* state, const std::vector<const char*>& names) {
    auto* descriptor = MTL::VisibleFunctionTableDescriptor::visibleFunctionTableDescriptor();
    descriptor->setFunctionCount(names.size());
    MTL::VisibleFunctionTable* table = state->newVisibleFunctionTable(descriptor)->autorelease();
    for (size_t i = 0; i < names.size(); ++i)
      if (names[i]) table->setFunction(state->functionHandle(string(names[i])), i);
    return table;
  }

  static Encode bind(MTL::VisibleFunctionTable* table, size_t index = 1) {
    return [=](Encoder* encoder) { encoder->setVisibleFunctionTable(table, index); };
  }

  MTL::Library *visible = library(operations), *kernels = library(callers);
  MTL::Function *next = function(visible, "next"), *square = function(visible, "square");
};

TEST_F(LinkedFunctions, AreObjectsOfTheirLibrary) {
  std::vector<std::string> names(visible->functionNames()->count());
  for (size_t i = 0; i < names.size(); ++i) names[i] = visible->functionNames()->object<NS::String>(i)->utf8String();
  EXPECT_EQ(names, (std::vector<std::string>{"next", "square", "scale", "total", "split", "poke", "plus_100"}));
  EXPECT_EQ(next->functionType(), MTL::FunctionTypeVisible);
  EXPECT_EQ(next->functionConstantsDictionary()->count(), 0U);
  const NS::Dictionary* constants = function(visible, "scale")->functionConstantsDictionary();
  EXPECT_TRUE(constants->object<MTL::FunctionConstant>(string("factor"))->required());
  EXPECT_FALSE(constants->object<MTL::FunctionConstant>(string("bias"))->required());
  EXPECT_EQ(refusal(describe(visible, "next")), "'next' is a visible function, and a pipeline needs a kernel");
}

TEST_F(LinkedFunctions, EachThreadCallsItsOwnEntryOfATable) {
  MTL::ComputePipelineState* state =
      build(link("k", {next, square, scale(2, "twice"), scale(3, "thrice"), function(visible, "plus_100"), next}));
  MTL::VisibleFunctionTable* table = tableOf(state, {"next", "square", "twice", "thrice", "plus_100"});
  EXPECT_EQ(apply(state, Words(6, 5), bind(table)), (Words{6, 25, 10, 15, 105, 6}));
  const MTL::FunctionHandle* handles[] = {state->functionHandle(square), state->functionHandle(next)};
  table->setFunctions(handles, {0, 2});
  EXPECT_EQ(apply(state, Words(2, 5), bind(table)), (Words{25, 6}));
  EXPECT_STREQ(handles[0]->name()->utf8String(), "square");
  EXPECT_EQ(state->reflection()->bindings()->object<MTL::Binding>(1)->type(), MTL::BindingTypeVisibleFunctionTable);
}

TEST_F(LinkedFunctions, SimdFunctionsSeeTheLanesThatCall) {
  MTL::ComputePipelineState* state = build(link("k", {function(visible, "total"), next}));
  EXPECT_EQ(apply(state, {1, 2, 3, 4}, bind(tableOf(state, {"total", "next"}))), (Words{4, 3, 4, 5}));
}

TEST_F(LinkedFunctions, PassStructuresAndBools) {
  MTL::ComputePipelineState* state = build(link("pairs", {function(visible, "split")}));
  EXPECT_EQ(apply(state, {42, 42}, bind(tableOf(state, {"split"}))), (Words{204, 402}));
}

TEST_F(LinkedFunctions, TellApartStructuresOfOneLayout) {
  const std::string box = prelude + "template <class T> struct Box { T first, second; };";
  MTL::Library* other = library(box + R"(
    [[visible]] Box<uint> spread(uint x) { return {x, x + 1}; }
    [[visible]] Box<uint> twice(Box<uint> box) { return {2 * box.first, 2 * box.second}; })");
  kernels = library(box + R"(
    Box<int> flip(Box<int> box) { return {box.second, box.first}; }
    [[visible]] Box<uint> twice(Box<uint> box);
    kernel void k(device uint* data, visible_function_table<Box<uint>(uint)> table) {
      const int start = flip({0, int(*data)}).first;
      const Box<uint> box = twice(table[0](start));
      *data = box.first * 10 + box.second;
    })");
  MTL::ComputePipelineState* state = build(link("k", {function(other, "spread"), function(other, "twice")}));
  EXPECT_EQ(apply(state, {3}, bind(tableOf(state, {"spread"}))), Words{68});
}

TEST_F(LinkedFunctions, ReachWhatIsAtProgramScope) {
  kernels = library(prelude + R"(
    uint place [[thread_position_in_grid]];
    device uint* constant offsets [[buffer(2)]];
    [[visible]] uint shift(uint x) { return x + offsets[place]; }
    kernel void k(device uint* data, visible_function_table<uint(uint)> table) { data[place] = table[0](data[place]); })");
  MTL::ComputePipelineState* state = build(link("k", {function(kernels, "shift")}));
  const auto bindBoth = [&](Encoder* encoder) {
    encoder->setVisibleFunctionTable(tableOf(state, {"shift"}), 1);
    encoder->setBuffer(buffer(Words{10, 20}), 0, 2);
  };
  EXPECT_EQ(apply(state, {1, 2}, bindBoth), (Words{11, 22}));
}

TEST_F(LinkedFunctions, LeaveTheKernelItsOwnConstants) {
  kernels = library(prelude + R"(
    constant uint base [[function_constant(0)]];
    constant bool hasExtra [[function_constant(1)]];
    uint raised(uint x) { return x + base; }
    [[visible]] uint transform(uint x);
    kernel void k(device uint* data, device uint* extra [[buffer(1), function_constant(hasExtra)]]) {
      *data = transform(*data) + (is_function_constant_defined(hasExtra) ? *extra : 100 * base);
    })");
  MTL::Library* other = library("uint raised(uint x); [[visible]] uint transform(uint x) { return raised(x); }");
  MTL::ComputePipelineDescriptor* descriptor = link("k", {function(other, "transform")});
  const uint32_t base = 3;
  auto* values = fresh<MTL::FunctionConstantValues>();
  values->setConstantValue(&base, MTL::DataTypeUInt, NS::UInteger(0));
  descriptor->setComputeFunction(
      kernels->newFunction(string("k"), values, static_cast<NS::Error**>(nullptr))->autorelease());
  EXPECT_EQ(apply(build(descriptor), {1}), Words{304});
}

TEST_F(LinkedFunctions, TablesMayBeInArraysAndArgumentBuffers) {
  MTL::ComputePipelineState* state = build(link("several", {square}));
  EXPECT_EQ(apply(state, {3, 3}, bind(tableOf(state, {"square", nullptr}), 4)), (Words{99, 9}));

  state = build(link("indirect", {next, square}));
  MTL::VisibleFunctionTable* table = tableOf(state, {"next", "square"});
  MTL::ArgumentEncoder* writer = function(kernels, "indirect")->newArgumentEncoder(1)->autorelease();
  MTL::Buffer* arguments = buffer(Bytes(writer->encodedLength()));
  writer->setArgumentBuffer(arguments, 0);
  *static_cast<uint32_t*>(writer->constantData(0)) = 1;
  writer->setVisibleFunctionTable(table, 1);
  const auto bindArguments = [&](Encoder* encoder) {
    encoder->setBuffer(arguments, 0, 1);
    encoder->useResource(table, MTL::ResourceUsageRead);
  };
  EXPECT_EQ(apply(state, {3, 4}, bindArguments), (Words{9, 16}));
}

TEST_F(LinkedFunctions, ADeclarationIsLinkedByItsName) {
  MTL::ComputePipelineDescriptor* descriptor = link("named", {});
  EXPECT_EQ(refusal(descriptor), "kernel 'named' calls 'transform(uint)', which is not defined");
  for (const uint32_t factor : {2, 3}) {
    MTL::Function* transform = scale(factor, "transform");
    descriptor->linkedFunctions()->setPrivateFunctions(arrayOf({transform}));
    MTL::ComputePipelineState* state = build(descriptor);
    EXPECT_EQ(apply(state, {1}), Words{1001 * factor});
    EXPECT_EQ(state->functionHandle(transform), nullptr);
  }
  MTL::Library* other = library("[[visible]] float transform(float x) { return x; }");
  EXPECT_EQ(refusal(link("named", {function(other, "transform")})),
            "'transform(uint)' is linked to a definition of another type");
  EXPECT_EQ(refusal(link("named", {other})), "element 0 of the linked functions is of another class");
}

TEST_F(LinkedFunctions, AnUnusedDeclarationNeedsNoCompleteType) {
  kernels = library(addOne + "struct Later; [[visible]] Later make(Later); [[visible]] auto deduce(uint);");
  EXPECT_EQ(apply(build(describe(kernels)), {1}), Words{2});
}

TEST_F(LinkedFunctions, MayCallOneAnotherAndRecurse) {
  MTL::Library* other = library(R"(
    [[visible]] uint square(uint x);
    [[visible]] uint transform(uint x) { return x <= 1000 ? 0 : transform(x - 1) ^ square(x - 1000); })");
  EXPECT_EQ(apply(build(link("named", {function(other, "transform"), square})), {3}), Words{1 ^ 4 ^ 9});
}

TEST_F(LinkedFunctions, MayRecurseThroughATable) {
  kernels = library(prelude + R"(
    struct Steps { visible_function_table<uint(uint, thread Steps&)> table; };
    [[visible]] uint halve(uint x, thread Steps& steps) { return 1 + steps.table[x / 2 == 1 ? 2 : x / 2 % 2](x / 2, steps); }
    [[visible]] uint triple(uint x, thread Steps& steps) { return 1 + steps.table[0](3 * x + 1, steps); }
    [[visible]] uint stop(uint x, thread Steps& steps) { return 0; }
    kernel void k(device uint* data, Steps steps, uint i [[thread_position_in_grid]]) {
      data[i] = steps.table[data[i] % 2](data[i], steps);
    })");
  MTL::ComputePipelineDescriptor* descriptor =
      link("k", {function(kernels, "halve"), function(kernels, "triple"), function(kernels, "stop")});
  descriptor->setMaxCallStackDepth(120);
  MTL::ComputePipelineState* state = build(descriptor);
  EXPECT_EQ(apply(state, {2, 6, 27}, bind(tableOf(state, {"halve", "triple", "stop"}))), (Words{1, 8, 111}));
}

TEST_F(LinkedFunctions, APipelineMayGainMore) {
  MTL::ComputePipelineDescriptor* descriptor = link("k", {next});
  NS::Error* error = nullptr;
  EXPECT_EQ(build(descriptor)->newComputePipelineState(arrayOf({square}), &error), nullptr);
  EXPECT_TRUE(contains(message(error), {"supportAddingBinaryFunctions"}));
  descriptor->setSupportAddingBinaryFunctions(true);
  MTL::ComputePipelineState* first = build(descriptor);
  MTL::VisibleFunctionTable* table = tableOf(first, {"next", nullptr});
  MTL::ComputePipelineState* second = first->newComputePipelineState(arrayOf({square}), &error)->autorelease();
  table->setFunction(second->functionHandle(square), 1);
  EXPECT_EQ(apply(second, {5, 5}, bind(table)), (Words{6, 25}));
}

TEST_F(LinkedFunctions, TheCheckerQuotesTheirOwnSource) {
  if (!defaultIsCpu()) GTEST_SKIP();
  const Checking checking;
  MTL::ComputePipelineState* state = build(link("stray", {function(visible, "poke")}));
  const MTL::CommandBuffer* commands = submit([&](Encoder* encoder) {
    encoder->setComputePipelineState(state);
    encoder->setBuffer(buffer(Words(4)), 0, 0);
    encoder->setVisibleFunctionTable(tableOf(state, {"poke"}), 1);
    encoder->dispatchThreads(size(1), size(1));
  });
  EXPECT_TRUE(contains(message(commands->error()), {"data[at] = 7;", "program_source (2):"}));
}

struct CallDepth : DescriptorRig {
  // The depth that a kernel reached, or 0 if its command buffer failed.
  uint32_t descend(MTL::ComputePipelineState* state, uint32_t depth) {
    MTL::Buffer* data = buffer(Words{depth});
    const MTL::CommandBuffer* commands = submit([&](Encoder* encoder) {
      encoder->setComputePipelineState(state);
      encoder->setBuffer(data, 0, 0);
      encoder->dispatchThreads(size(1), size(1));
    });
    return commands->error() ? 0 : read<uint32_t>(data)[0];
  }

  MTL::ComputePipelineDescriptor* recursion(size_t wordsInAFrame, size_t depth) {
    MTL::ComputePipelineDescriptor* descriptor = describe(library("#define N " + std::to_string(wordsInAFrame) + R"(
      uint f(uint x) { uint a[N]; a[x % N] = x; return x == 1 ? 1 : metal::min(f(x - 1) + 1, a[x % N]); }
      kernel void k(device uint* data) { *data = f(*data); })"));
    EXPECT_EQ(descriptor->maxCallStackDepth(), 1U);
    descriptor->setMaxCallStackDepth(depth);
    return descriptor;
  }
};

TEST_F(CallDepth, LengthensTheStack) {
  MTL::ComputePipelineState* state = build(recursion(2, 500));
  EXPECT_EQ(descend(state, 500), 500U);
  EXPECT_EQ(descend(state, 502), 0U);
  EXPECT_EQ(descend(build(recursion(2, 4)), 64), 64U);
  EXPECT_EQ(descend(build(recursion(2, NS::UIntegerMax)), 2000), 2000U);
}

TEST_F(CallDepth, ShortensAStackThatWouldNotFit) {
  EXPECT_TRUE(contains(refusal(recursion(2000, 1)), {"the limit is 262144"}));
  EXPECT_EQ(descend(build(recursion(2000, 8)), 8), 8U);
}

} // namespace
} // namespace metalloid::test
