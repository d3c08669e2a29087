#include "helpers.hpp"

#include <QuartzCore/QuartzCore.hpp>

#include <thread>

namespace metalloid::test {
namespace {

using Foundation = Rig;

TEST_F(Foundation, MethodsOfNullGiveZero) {
  MTL::Buffer* volatile buffer = nullptr;
  EXPECT_EQ(buffer->length(), 0U);
  EXPECT_EQ(buffer->contents(), nullptr);
  EXPECT_EQ(buffer->retain()->autorelease(), nullptr);
  buffer->release();
  NS::Error* volatile error = nullptr;
  EXPECT_EQ(error->localizedDescription()->utf8String(), nullptr);
  MTL::Device* volatile none = nullptr;
  EXPECT_EQ(none->newCommandQueue()->commandBuffer()->computeCommandEncoder(), nullptr);
  EXPECT_EQ(none->newBuffer(16, MTL::ResourceStorageModeShared), nullptr);
  EXPECT_EQ(none->newDefaultLibrary()->newFunction(string("k")), nullptr);
}

TEST_F(Foundation, AnOuterPoolDrainsTheInnerOnes) {
  NS::String* text = string("x");
  NS::AutoreleasePool* outer = NS::AutoreleasePool::alloc()->init();
  text->retain()->autorelease();
  NS::AutoreleasePool* inner = NS::AutoreleasePool::alloc()->init();
  inner->addObject(text->retain());
  EXPECT_EQ(text->retainCount(), 3U);
  outer->drain();
  EXPECT_EQ(text->retainCount(), 1U);
  text->retain()->autorelease();
  inner->release();
  EXPECT_EQ(text->retainCount(), 2U);
}

TEST_F(Foundation, AThreadsEndDrainsWhatNoPoolHolds) {
  NS::String* text = string("x");
  std::thread([=] { text->retain()->autorelease(); }).join();
  EXPECT_EQ(text->retainCount(), 1U);
}

TEST_F(Foundation, SharedPointersConvertToBases) {
  const NS::SharedPtr<NS::String> text = NS::RetainPtr(string("x"));
  NS::SharedPtr<NS::Object> object = text;
  EXPECT_TRUE(object == text);
  EXPECT_EQ(text->retainCount(), 3U);
  object = nullptr;
  EXPECT_TRUE(object == nullptr);
  EXPECT_EQ(text->retainCount(), 2U);
}

TEST_F(Foundation, StringsCountUtf16Units) {
  NS::String* text = string("aß尺😀");
  EXPECT_EQ(text->length(), 5U);
  EXPECT_EQ(text->lengthOfBytes(NS::UTF8StringEncoding), 10U);
  const std::u16string want = u"aß尺😀";
  for (size_t i = 0; i <= want.size(); ++i) EXPECT_EQ(text->character(i), NS::unichar(want[i]));
  EXPECT_EQ(text->cString(NS::ASCIIStringEncoding), nullptr);
  EXPECT_TRUE(string("a")->stringByAppendingString(string("b"))->isEqualToString(MTLSTR("ab")));
  EXPECT_EQ(string("ab")->hash(), MTLSTR("ab")->hash());
  EXPECT_EQ(NS::String::string(nullptr, NS::UTF8StringEncoding), nullptr);
}

TEST_F(Foundation, ConstantStringsSurviveReleases) {
  for (int round = 0; round < 3; ++round)
    for (NS::String* constant : {MTLSTR("kept"), device->name()}) {
      ASSERT_GT(constant->retainCount(), 3U);
      constant->release();
    }
}

TEST_F(Foundation, NumbersConvertAndCompare) {
  EXPECT_EQ(NS::Number::number(-2.75)->intValue(), -2);
  EXPECT_EQ(NS::Number::number(UINT64_MAX)->unsignedLongValue(), UINT64_MAX);
  EXPECT_STREQ(NS::Number::number(0.1F)->stringValue()->utf8String(), "0.1");
  EXPECT_STREQ(NS::Number::number(true)->stringValue()->utf8String(), "1");
  EXPECT_TRUE(NS::Number::number(3)->isEqualToNumber(NS::Number::number(3.0)));
  EXPECT_EQ(NS::Number::number(-1)->compare(NS::Number::number(UINT64_MAX)), NS::OrderedAscending);
}

TEST_F(Foundation, CollectionsRetainAndFindByValue) {
  const NS::Object* keys[] = {string("a"), string("b")};
  const NS::Object* values[] = {NS::Number::number(1), NS::Number::number(2)};
  NS::Dictionary* dictionary = NS::Dictionary::dictionary(values, keys, 2);
  EXPECT_EQ(values[0]->retainCount(), 2U);
  EXPECT_EQ(dictionary->object<NS::Number>(string("b"))->intValue(), 2);
  EXPECT_EQ(dictionary->object(string("c")), nullptr);
  NS::Enumerator<NS::String>* names = dictionary->keyEnumerator<NS::String>();
  EXPECT_STREQ(names->nextObject()->utf8String(), "a");
  EXPECT_TRUE(names->allObjects()->isEqual(NS::Array::array(string("b"))));
  EXPECT_EQ(names->nextObject(), nullptr);
  EXPECT_EQ(NS::Array::array(values, 2)->object(2), nullptr);
  EXPECT_STREQ(NS::Array::array(keys, 2)->description()->utf8String(), "(a, b)");
  EXPECT_STREQ(dictionary->description()->utf8String(), "{ a = 1; b = 2; }");
}

TEST_F(Foundation, CollectionsPassOverNulls) {
  EXPECT_EQ(NS::Array::array(nullptr, 2)->count(), 0U);
  EXPECT_EQ(NS::Dictionary::dictionary(nullptr, nullptr, 2)->count(), 0U);
  EXPECT_EQ(NS::Dictionary::dictionary(nullptr, string("a"))->count(), 0U);
}

TEST_F(Foundation, ErrorsDescribeThemselves) {
  NS::Dictionary* details = NS::Dictionary::dictionary(string("it broke"), NS::LocalizedDescriptionKey);
  NS::Error* error = NS::Error::error(NS::POSIXErrorDomain, 5, details);
  EXPECT_EQ(message(error), "it broke");
  EXPECT_STREQ(error->description()->utf8String(), "Error Domain=NSPOSIXErrorDomain Code=5 \"it broke\"");
  EXPECT_EQ(message(NS::Error::error(NS::CocoaErrorDomain, 4, nullptr)), "Error Domain=NSCocoaErrorDomain Code=4");
}

TEST_F(Foundation, UrlsDecodeEscapesAndPathsDoNot) {
  EXPECT_STREQ(NS::URL::alloc()->init(string("file:///a%20b/100%"))->autorelease()->fileSystemRepresentation(),
               "/a b/100%");
  EXPECT_STREQ(NS::URL::fileURLWithPath(string("/a%20b"))->fileSystemRepresentation(), "/a%20b");
  EXPECT_EQ(NS::URL::fileURLWithPath(string("c"))->fileSystemRepresentation(), std::filesystem::current_path() / "c");
  EXPECT_EQ(NS::Bundle::bundle(string("/no/such/folder")), nullptr);
}

TEST_F(Foundation, ACopyOfADescriptorIsSeparate) {
  auto* original = fresh<MTL::HeapDescriptor>();
  original->setSize(100);
  MTL::HeapDescriptor* copy = original->copy()->autorelease();
  original->setSize(200);
  EXPECT_EQ(copy->size(), 100U);
  EXPECT_EQ(copy->retainCount(), 1U);
}

TEST_F(Foundation, DescriptionsGiveTheClassAndTheLabel) {
  queue->setLabel(string("main"));
  EXPECT_STREQ(queue->label()->utf8String(), "main");
  EXPECT_TRUE(contains(queue->description()->utf8String(), {"<MTL::CommandQueue: 0x", "> main"}));
}

TEST_F(Foundation, TimestampsShareTheMediaClock) {
  MTL::Timestamp cpu = 0, gpu = 0;
  const double before = CACurrentMediaTime();
  device->sampleTimestamps(&cpu, &gpu);
  EXPECT_GE(double(cpu + 1) / 1e9, before);
  EXPECT_LE(double(gpu) / 1e9, CACurrentMediaTime());
}

} // namespace
} // namespace metalloid::test
