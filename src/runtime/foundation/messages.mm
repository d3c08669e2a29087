// The parts of the C++ API that are messages to the Objective-C classes.
#include "foundation/ids.hpp"

#import <Foundation/NSBundle.h>
#import <Foundation/NSData.h>
#import <Foundation/NSLock.h>
#import <Foundation/NSProcessInfo.h>
#import <Foundation/NSSet.h>
#import <Foundation/NSValue.h>

#include <bit>

using namespace metalloid::runtime;

namespace {

// As `shielded`, for Objective-C's exceptions too. An object becomes the handle that the caller returns.
template <class Result> Result sent(auto message, const char* call = __builtin_FUNCTION()) {
  @try {
    if constexpr (std::is_convertible_v<Result, NS::Object*>)
      return reinterpret_cast<Result>(shielded(message, call));
    else
      return static_cast<Result>(shielded(message, call));
  } @catch (NSException* exception) {
    explain(call, exception.reason.UTF8String);
    return metalloid::zero<Result>();
  }
}

template <class Type> Type* as(const NS::Object* object) { return asId(object); }

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types

// These define a method of NS::Name as an expression. In the second, `self` is the object as an NSName.
#define METALLOID_FACTORY(Name, signature, ...)                                                                        \
  NS::Name* NS::Name::signature {                                                                                      \
    return sent<Name*>([&] { return __VA_ARGS__; });                                                                   \
  }

#define METALLOID_MESSAGE(Name, Type, signature, ...)                                                                  \
  Type NS::Name::signature {                                                                                           \
    return sent<Type>([&, self = as<NS##Name>(this)] { return __VA_ARGS__; });                                         \
  }

#define METALLOID_READER(Name, Type, name) METALLOID_MESSAGE(Name, Type, name() const, [self name])

// NOLINTEND(bugprone-macro-parentheses)

METALLOID_MESSAGE(String, NS::UInteger, maximumLengthOfBytes(StringEncoding encoding) const,
                  [self maximumLengthOfBytesUsingEncoding:encoding])
METALLOID_MESSAGE(String, NS::ComparisonResult, caseInsensitiveCompare(const String* other) const,
                  [self caseInsensitiveCompare:asId(other)])

NS::Range NS::String::rangeOfString(const String* part, StringCompareOptions options) const {
  const NSRange found = sent<NSRange>([&] { return [as<NSString>(this) rangeOfString:asId(part) options:options]; });
  return {found.location, found.length};
}

METALLOID_READER(Bundle, NS::URL*, executableURL)
METALLOID_READER(Bundle, NS::String*, executablePath)
METALLOID_READER(Bundle, NS::String*, bundleIdentifier)
METALLOID_READER(Bundle, NS::Dictionary*, infoDictionary)

NS::Array* NS::Bundle::allBundles() { return asHandle<Array>(NSBundle.allBundles); }
NS::Array* NS::Bundle::allFrameworks() { return asHandle<Array>(NSBundle.allFrameworks); }

METALLOID_READER(Data, const void*, bytes)
METALLOID_READER(Data, NS::UInteger, length)
METALLOID_MESSAGE(Data, void*, mutableBytes() const, const_cast<void*>(self.bytes))

METALLOID_FACTORY(Date, dateWithTimeIntervalSinceNow(TimeInterval seconds),
                  [NSDate dateWithTimeIntervalSinceNow:seconds])

METALLOID_FACTORY(Value, value(const void* bytes, const char* type), [NSValue valueWithBytes:bytes objCType:type])
METALLOID_FACTORY(Value, value(const void* pointer), [NSValue valueWithPointer:pointer])
METALLOID_FACTORY(Value, alloc(), [NSValue alloc])
METALLOID_MESSAGE(Value, NS::Value*, init(const void* bytes, const char* type),
                  [self initWithBytes:bytes objCType:type])
METALLOID_MESSAGE(Value, void, getValue(void* bytes, UInteger size) const, [self getValue:bytes size:size])
METALLOID_MESSAGE(Value, bool, isEqualToValue(const Value* other) const, [self isEqualToValue:asId(other)])
METALLOID_READER(Value, const char*, objCType)
METALLOID_READER(Value, void*, pointerValue)

METALLOID_FACTORY(Set, alloc(), [NSSet alloc])
METALLOID_MESSAGE(Set, NS::Set*, init(), [self init])
METALLOID_MESSAGE(Set, NS::Set*, init(const Object* const* objects, UInteger count),
                  [self initWithArray:asId(Array::array(objects, count))])
METALLOID_READER(Set, NS::UInteger, count)

NS::Enumerator<NS::Object>* NS::Set::objectEnumerator() const {
  return sent<Array*>([&] { return as<NSSet>(this).allObjects; })->objectEnumerator();
}

METALLOID_FACTORY(Condition, alloc(), [NSCondition alloc])
METALLOID_MESSAGE(Condition, NS::Condition*, init(), [self init])
METALLOID_MESSAGE(Condition, void, lock(), [self lock])
METALLOID_MESSAGE(Condition, void, unlock(), [self unlock])
METALLOID_MESSAGE(Condition, void, wait(), [self wait])
METALLOID_MESSAGE(Condition, bool, waitUntilDate(Date* limit), [self waitUntilDate:asId(limit)])
METALLOID_MESSAGE(Condition, void, signal(), [self signal])
METALLOID_MESSAGE(Condition, void, broadcast(), [self broadcast])

METALLOID_READER(Notification, NS::String*, name)
METALLOID_READER(Notification, NS::Object*, object)
METALLOID_READER(Notification, NS::Dictionary*, userInfo)

METALLOID_FACTORY(NotificationCenter, defaultCenter(), NSNotificationCenter.defaultCenter)
METALLOID_MESSAGE(NotificationCenter, void, removeObserver(Object* observer), [self removeObserver:asId(observer)])

NS::Object* NS::NotificationCenter::addObserver(NotificationName name, Object* sender, void* /*queue*/,
                                                const ObserverFunction& handler) {
  return sent<Object*>([&] {
    const ObserverFunction kept = handler; // NOLINT(performance-unnecessary-copy-initialization): the block copies it
    const auto block = ^(NSNotification* notification) {
      kept(asHandle<Notification>(notification));
    };
    return [as<NSNotificationCenter>(this) addObserverForName:asId(name)
                                                       object:asId(sender)
                                                        queue:nil
                                                   usingBlock:block];
  });
}

NS::String* const NS::ProcessInfoThermalStateDidChangeNotification =
    asHandle<String>(NSProcessInfoThermalStateDidChangeNotification);
NS::String* const NS::ProcessInfoPowerStateDidChangeNotification =
    asHandle<String>(NSProcessInfoPowerStateDidChangeNotification);

METALLOID_FACTORY(ProcessInfo, processInfo(), NSProcessInfo.processInfo)
METALLOID_READER(ProcessInfo, NS::Array*, arguments)
METALLOID_READER(ProcessInfo, NS::Dictionary*, environment)
METALLOID_READER(ProcessInfo, NS::String*, processName)
METALLOID_READER(ProcessInfo, int, processIdentifier)
METALLOID_READER(ProcessInfo, NS::String*, globallyUniqueString)
METALLOID_READER(ProcessInfo, NS::String*, hostName)
METALLOID_READER(ProcessInfo, NS::String*, userName)
METALLOID_READER(ProcessInfo, NS::String*, fullUserName)
METALLOID_READER(ProcessInfo, NS::UInteger, processorCount)
METALLOID_READER(ProcessInfo, NS::UInteger, activeProcessorCount)
METALLOID_READER(ProcessInfo, unsigned long long, physicalMemory)
METALLOID_READER(ProcessInfo, NS::TimeInterval, systemUptime)
METALLOID_READER(ProcessInfo, NS::String*, operatingSystemVersionString)
METALLOID_READER(ProcessInfo, bool, isiOSAppOnMac)
METALLOID_READER(ProcessInfo, bool, isMacCatalystApp)
METALLOID_READER(ProcessInfo, NS::ProcessInfoThermalState, thermalState)
METALLOID_READER(ProcessInfo, bool, isLowPowerModeEnabled)
METALLOID_MESSAGE(ProcessInfo, void, setProcessName(const String* name), [self setProcessName:asId(name)])
METALLOID_MESSAGE(ProcessInfo, NS::OperatingSystemVersion, operatingSystemVersion() const,
                  std::bit_cast<OperatingSystemVersion>(self.operatingSystemVersion))
METALLOID_MESSAGE(ProcessInfo, bool, isOperatingSystemAtLeastVersion(OperatingSystemVersion version) const,
                  [self isOperatingSystemAtLeastVersion:std::bit_cast<NSOperatingSystemVersion>(version)])
METALLOID_MESSAGE(ProcessInfo, NS::Object*, beginActivity(ActivityOptions options, const String* reason),
                  [self beginActivityWithOptions:options reason:asId(reason)])
METALLOID_MESSAGE(ProcessInfo, void, endActivity(Object* activity), [self endActivity:asId(activity)])

void NS::ProcessInfo::performActivity(ActivityOptions /*options*/, const String* /*reason*/,
                                      const std::function<void()>& activity) {
  shielded([&] { activity(); });
}
