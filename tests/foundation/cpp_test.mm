// The C++ classes, over the same objects.
#include "helpers.hpp"
#include "rig.hpp"

#include <thread>

namespace metalloid::test {
namespace {

using Cpp = Rig;

template <class Class> Class* handle(id object) { return (__bridge Class*)object; }
id object(const NS::Object* handle) { return (__bridge id) const_cast<NS::Object*>(handle); }

TEST_F(Cpp, ObjectsCrossBetweenTheLanguages) {
  NSDictionary* dictionary = @{@"name" : @"é", @"sizes" : @[ @4 ]};
  EXPECT_STREQ(handle<NS::Dictionary>(dictionary)->object<NS::String>(MTLSTR("name"))->utf8String(), "é");
  EXPECT_TRUE(NS::Array::array(NS::Number::number(4))->isEqual(handle<NS::Array>(dictionary[@"sizes"])));
  EXPECT_TEXT("É", [dictionary[object(string("name"))] uppercaseString]);
  EXPECT_EQ(handle<NS::Data>(bytes("abc"))->length(), 3U);
}

TEST_F(Cpp, WhatTheLibraryKeepsIsACopy) {
  NSMutableString* name = [@"first" mutableCopy];
  NSMutableDictionary* macros = [@{@"NAME" : @"k", @"SIZE" : @4} mutableCopy];
  MTL::CompileOptions* options = safeMath();
  options->setPreprocessorMacros(handle<NS::Dictionary>(macros));
  queue->setLabel(handle<NS::String>(name));
  NS::Dictionary* byName = NS::Dictionary::dictionary(queue, handle<NS::String>(name));
  [name setString:@"second"];
  [macros removeAllObjects];
  EXPECT_STREQ(queue->label()->utf8String(), "first");
  EXPECT_EQ(byName->object(MTLSTR("first")), queue);
  EXPECT_LIST("k", object(library("static_assert(SIZE == 4, \"\"); kernel void NAME() {}", options)->functionNames()));
}

TEST_F(Cpp, StringsSearchAndConvert) {
  NS::String* latin = NS::String::string("caf\xE9", NS::ISOLatin1StringEncoding);
  EXPECT_STREQ(latin->utf8String(), "café");
  EXPECT_STREQ(latin->cString(NS::ISOLatin1StringEncoding), "caf\xE9");
  EXPECT_EQ(latin->caseInsensitiveCompare(string("CAFÉ")), NS::OrderedSame);
  EXPECT_TRUE(latin->rangeOfString(string("F"), NS::CaseInsensitiveSearch).Equal({2, 1}));
}

TEST_F(Cpp, SetsAndValuesHoldWhatTheyAreGiven) {
  const NS::Object* objects[] = {string("a"), nullptr, string("a"), NS::Value::value(&objects)};
  const auto set = NS::TransferPtr(NS::Set::alloc()->init(objects, 4));
  EXPECT_EQ(set->count(), 2U);
  EXPECT_EQ(set->objectEnumerator()->allObjects()->object<NS::Value>(1)->pointerValue(), &objects);
  EXPECT_STREQ(NS::Number::number(1.5F)->objCType(), "f");
}

TEST_F(Cpp, AnExceptionBecomesALine) {
  char byte = 0;
  testing::internal::CaptureStderr();
  NS::Number::number(1.5)->getValue(&byte, 1);
  EXPECT_TRUE(contains(testing::internal::GetCapturedStderr(), {"getValue", "8 bytes"}));
}

TEST_F(Cpp, ConditionsWaitAndWake) {
  const auto condition = NS::TransferPtr(NS::Condition::alloc()->init());
  bool isReady = false;
  condition->lock();
  EXPECT_FALSE(condition->waitUntilDate(NS::Date::dateWithTimeIntervalSinceNow(0.001)));
  const std::jthread other([&] {
    condition->lock();
    isReady = true;
    condition->signal();
    condition->unlock();
  });
  while (!isReady) condition->wait();
  condition->unlock();
}

TEST_F(Cpp, ProcessInfoAndNotificationsAreShared) {
  NS::ProcessInfo* info = NS::ProcessInfo::processInfo();
  EXPECT_EQ(info->physicalMemory(), NSProcessInfo.processInfo.physicalMemory);
  EXPECT_TRUE(info->isOperatingSystemAtLeastVersion({13, 3, 0}));
  EXPECT_EQ(info->operatingSystemVersion().majorVersion, NSProcessInfo.processInfo.operatingSystemVersion.majorVersion);
  NS::Object* sender = nullptr;
  NS::NotificationCenter* center = NS::NotificationCenter::defaultCenter();
  NS::Object* observer = center->addObserver(NS::ProcessInfoPowerStateDidChangeNotification, nullptr, nullptr,
                                             [&](NS::Notification* notification) { sender = notification->object(); });
  [NSNotificationCenter.defaultCenter postNotificationName:NSProcessInfoPowerStateDidChangeNotification
                                                    object:object(info)];
  center->removeObserver(observer);
  EXPECT_EQ(sender, info);
}

} // namespace
} // namespace metalloid::test
