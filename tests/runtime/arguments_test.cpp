// Argument encoders, and the reflection of structures.
#include "helpers.hpp"

namespace metalloid::test {
namespace {

const std::string source = prelude + R"(
  struct Term { const device uint* values [[id(1)]]; ushort weight [[id(3)]]; };
  struct Node { device Node* next; uint value; };
  struct Table {
    device uint* out;              // 0
    Term terms[2];                 // 2 and 4, 6 and 8
    float3 scale;                  // 9
    uint shifts [[id(20)]] [2];    // 20 and 21
    array<device uint*, 2> extra;  // 22 and 23
    device Node* list;             // 24
    char last[3] [[id(30)]];
  };
  constant bool isPlain [[function_constant(0)]];
  constant bool isTable = !is_function_constant_defined(isPlain);
  kernel void k(device Term* other [[buffer(1), function_constant(isPlain)]],
                constant Table* tables [[buffer(1), function_constant(isTable)]], device uint* plain [[buffer(2)]]) {
    constant Table& table = tables[1];
    uint sum = table.scale.z + table.shifts[1] + *table.extra[1] + table.list->next->value + table.last[2];
    for (int i = 0; i < 2; ++i) sum += table.terms[i].values[0] * table.terms[i].weight;
    *table.out = sum;
  })";

struct Arguments : Rig {
  template <class T> static void set(MTL::ArgumentEncoder* encoder, size_t id, T value) {
    void* place = encoder->constantData(id);
    ASSERT_NE(place, nullptr);
    std::memcpy(place, &value, sizeof value);
  }

  static MTL::ArgumentDescriptor* describe(MTL::DataType type, size_t index, size_t length = 0) {
    MTL::ArgumentDescriptor* descriptor = MTL::ArgumentDescriptor::argumentDescriptor();
    descriptor->setDataType(type);
    descriptor->setIndex(index);
    descriptor->setArrayLength(length);
    return descriptor;
  }

  MTL::ArgumentEncoder* encoderFor(const std::vector<const NS::Object*>& members) {
    return device->newArgumentEncoder(NS::Array::array(members.data(), members.size()))->autorelease();
  }

  static void expectComplaint(const std::string& want, const std::function<void()>& misuse) {
    testing::internal::CaptureStderr();
    misuse();
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "Metalloid: " + want + "\n");
  }

  MTL::Library* code = library(source);
  MTL::Function* function = code->newFunction(string("k"))->autorelease();
};

TEST_F(Arguments, AreEncodedByTheirIds) {
  MTL::Argument* described = nullptr;
  MTL::ArgumentEncoder* table = function->newArgumentEncoder(1, &described)->autorelease();
  EXPECT_STREQ(described->name()->utf8String(), "tables");
  EXPECT_EQ(table->encodedLength(), 112U);
  EXPECT_EQ(table->alignment(), 16U);
  MTL::Buffer *tables = output<uint8_t>(16 + 2 * 112), *out = output<uint32_t>(1), *nodes = output<uint8_t>(32),
              *numbers = buffer(Words{1, 10, 5000000});
  table->setArgumentBuffer(tables, 16, 1);
  table->setBuffer(out, 0, 0);
  table->setBuffer(numbers, 0, 2);
  set<uint16_t>(table, 4, 2);
  table->setBuffer(numbers, 4, 6);
  set<uint16_t>(table, 8, 3);
  set(table, 9, std::array{0.0F, 0.0F, 400.0F});
  set<uint32_t>(table, 21, 6000);
  const MTL::Buffer* const extra[] = {nullptr, numbers};
  table->setBuffers(extra, std::array<NS::UInteger, 2>{0, 8}.data(), {22, 2});
  table->setBuffer(nodes, 0, 24);
  set<char>(table, 32, 7);

  MTL::ArgumentEncoder* node = table->newArgumentEncoder(24)->autorelease()->newArgumentEncoder(0)->autorelease();
  node->setArgumentBuffer(nodes, 0);
  node->setBuffer(nodes, 16, 0);
  node->setArgumentBuffer(nodes, 16);
  set<uint32_t>(node, 1, 80000);

  run(pipeline(code), {}, size(1), size(1), [&](Encoder* encoder) {
    encoder->setBuffer(tables, 16, 1);
    encoder->useResource(out, MTL::ResourceUsageWrite);
    for (MTL::Buffer* input : {numbers, nodes}) encoder->useResource(input, MTL::ResourceUsageRead);
  });
  EXPECT_EQ(read<uint32_t>(out), Words{5086439});
}

TEST_F(Arguments, AreReflectedMemberByMember) {
  auto* binding = pipeline(code)->reflection()->bindings()->object<MTL::BufferBinding>(0);
  EXPECT_EQ(device->newArgumentEncoder(binding)->autorelease()->encodedLength(), 112U);
  EXPECT_TRUE(binding->bufferPointerType()->elementIsArgumentBuffer());
  EXPECT_EQ(binding->bufferPointerType()->access(), MTL::BindingAccessReadOnly);

  MTL::StructType* table = binding->bufferStructType();
  std::string members;
  auto* each = table->members()->objectEnumerator<MTL::StructMember>();
  while (const MTL::StructMember* member = each->nextObject())
    members += member->name()->utf8String() + ("@" + std::to_string(member->offset())) + "#" +
               std::to_string(member->argumentIndex()) + " ";
  EXPECT_EQ(members, "out@0#0 terms@8#1 scale@48#9 shifts@64#20 extra@72#22 list@88#24 last@96#30 ");
  EXPECT_EQ(table->memberByName(string("absent")), nullptr);
  EXPECT_EQ(table->memberByName(string("scale"))->dataType(), MTL::DataTypeFloat3);
  EXPECT_EQ(table->memberByName(string("scale"))->structType(), nullptr);

  MTL::ArrayType* terms = table->memberByName(string("terms"))->arrayType();
  EXPECT_EQ(terms->arrayLength(), 2U);
  EXPECT_EQ(terms->stride(), 16U);
  EXPECT_EQ(terms->argumentIndexStride(), 4U);
  MTL::PointerType* values = terms->elementStructType()->memberByName(string("values"))->pointerType();
  EXPECT_EQ(values->elementType(), MTL::DataTypeUInt);
  EXPECT_EQ(values->access(), MTL::BindingAccessReadOnly);
  EXPECT_EQ(table->memberByName(string("extra"))->arrayType()->elementPointerType()->access(),
            MTL::BindingAccessReadWrite);

  auto* plain = pipeline(code)->reflection()->arguments()->object<MTL::Argument>(1);
  EXPECT_EQ(plain->bufferStructType(), nullptr);
  EXPECT_EQ(plain->bufferPointerType()->dataSize(), 4U);
  EXPECT_FALSE(plain->bufferPointerType()->elementIsArgumentBuffer());
}

TEST_F(Arguments, StartWithTheMembersOfTheirBases) {
  auto* binding = pipeline("struct A { device float* a; }; struct B { int b; }; struct C : A, B { device float* c; };"
                           "kernel void k(constant C& all) { *all.a = all.c[all.b]; }")
                      ->reflection()
                      ->bindings()
                      ->object<MTL::BufferBinding>(0);
  for (const auto& [name, id] : {std::pair{"a", 0U}, {"b", 1U}, {"c", 2U}}) {
    MTL::StructMember* member = binding->bufferStructType()->memberByName(string(name));
    ASSERT_NE(member, nullptr) << name;
    EXPECT_EQ(member->argumentIndex(), id);
    EXPECT_EQ(member->offset(), 8 * id);
  }
}

TEST_F(Arguments, FromDescriptorsLieAsAStructuresMembersDo) {
  MTL::ArgumentEncoder* encoder = encoderFor({describe(MTL::DataTypePointer, 5, 2), describe(MTL::DataTypeChar, 0),
                                              describe(MTL::DataTypeHalf4x3, 1), describe(MTL::DataTypeFloat3, 7),
                                              describe(MTL::DataTypeShort, 9, 3)});
  EXPECT_EQ(encoder->encodedLength(), 96U);
  MTL::Buffer* target = output<uint8_t>(96);
  encoder->setArgumentBuffer(target, 0);
  for (const auto [id, offset] : {std::pair{0, 0}, {1, 8}, {5, 40}, {6, 48}, {7, 64}, {11, 84}})
    EXPECT_EQ(encoder->constantData(id), bytesOf(target) + offset) << id;
  encoder->setBuffer(target, 4, 6);
  EXPECT_EQ(read<uint64_t>(target)[6], target->gpuAddress() + 4);
}

TEST_F(Arguments, MisusedWriteNothingAndSayWhy) {
  expectComplaint("newArgumentEncoder: kernel 'k' has no buffer at index 0",
                  [&] { EXPECT_EQ(function->newArgumentEncoder(0), nullptr); });
  expectComplaint("newArgumentEncoder: the argument buffer is not a structure or an array",
                  [&] { function->newArgumentEncoder(2); });
  expectComplaint("newArgumentEncoder: two arguments have the index 1",
                  [&] { encoderFor({describe(MTL::DataTypeInt, 0, 2), describe(MTL::DataTypeInt, 1)}); });
  expectComplaint("newArgumentEncoder: the data type 1 is not a scalar, a vector, a matrix, a pointer or a resource",
                  [&] { encoderFor({describe(MTL::DataTypeStruct, 0)}); });
  expectComplaint("newArgumentEncoder: the argument at index 0 passes the limit of 2147483647 bytes or ids",
                  [&] { encoderFor({describe(MTL::DataTypeInt, 0, size_t(1) << 62)}); });
  expectComplaint("newArgumentEncoder: the array holds something other than an ArgumentDescriptor",
                  [&] { encoderFor({string("x")}); });

  MTL::ArgumentEncoder* encoder = function->newArgumentEncoder(1)->autorelease();
  MTL::Buffer* target = buffer(Bytes(200));
  expectComplaint(
      "setArgumentBuffer: element 1 of 112 bytes, from offset 0, passes the end of the argument buffer, which has 200",
      [&] { encoder->setArgumentBuffer(target, 0, 1); });
  expectComplaint("setBuffer: no argument buffer has been set", [&] { encoder->setBuffer(target, 0, 0); });
  encoder->setArgumentBuffer(target, 0);
  expectComplaint("setBuffer: what has the id 9 is not a pointer", [&] { encoder->setBuffer(target, 0, 9); });
  expectComplaint("setBuffer: the offset 201 is past the end of the buffer, which has 200 bytes",
                  [&] { encoder->setBuffer(target, 201, 0); });
  for (const size_t id : {1, 3, 10, 33})
    expectComplaint("constantData: the argument buffer has nothing with the id " + std::to_string(id),
                    [&] { EXPECT_EQ(encoder->constantData(id), nullptr); });
  EXPECT_EQ(read<uint8_t>(target), Bytes(200));
}

} // namespace
} // namespace metalloid::test
