#include "foundation/text/format.hpp"

#include <CoreFoundation/CFArray.h>
#include <CoreFoundation/CFData.h>
#include <CoreFoundation/CFDictionary.h>
#include <CoreFoundation/CFString.h>
#import <Foundation/NSArray.h>
#import <Foundation/NSData.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSSet.h>

using namespace metalloid::runtime;

namespace {

template <class Type = NSObject> Type* bridged(CFTypeRef object) {
  return static_cast<Type*>(const_cast<void*>(object));
}
CFStringRef referenceTo(NSString* string) { return reinterpret_cast<CFStringRef>(string); }

// A type's identifier is the address of its class.
CFTypeID typeOf(Class type) { return reinterpret_cast<CFTypeID>(type); }

NSStringEncoding encodingOf(CFStringEncoding encoding) {
  switch (encoding) {
  case kCFStringEncodingMacRoman: return NSMacOSRomanStringEncoding;
  case kCFStringEncodingUTF16: return NSUTF16StringEncoding;
  case kCFStringEncodingISOLatin1: return NSISOLatin1StringEncoding;
  case kCFStringEncodingASCII: return NSASCIIStringEncoding;
  case kCFStringEncodingUTF8: return NSUTF8StringEncoding;
  default: return 0;
  }
}

} // namespace

const CFAllocatorRef kCFAllocatorDefault = nullptr;

CFTypeRef CFRetain(CFTypeRef object) { return [bridged(object) retain]; }
void CFRelease(CFTypeRef object) { [bridged(object) release]; }
CFTypeRef CFAutorelease(CFTypeRef object) { return [bridged(object) autorelease]; }
CFIndex CFGetRetainCount(CFTypeRef object) { return CFIndex([bridged(object) retainCount]); }
Boolean CFEqual(CFTypeRef left, CFTypeRef right) { return [bridged(left) isEqual:bridged(right)]; }
CFHashCode CFHash(CFTypeRef object) { return bridged(object).hash; }

CFTypeID CFGetTypeID(CFTypeRef object) {
  for (const Class type : {NSString.class, NSData.class, NSArray.class, NSDictionary.class})
    if ([bridged(object) isKindOfClass:type]) return typeOf(type);
  return typeOf(NSObject.class);
}

CFStringRef CFCopyDescription(CFTypeRef object) {
  @autoreleasepool {
    return referenceTo([bridged(object).description copy]);
  }
}

void CFShow(CFTypeRef object) {
  @autoreleasepool {
    std::fprintf(stderr, "%s\n", (bridged(object).description ?: @"(null)").UTF8String);
  }
}

// For compilers that cannot make a literal. Each text gets one string, which is kept for good.
CFStringRef __CFStringMakeConstantString(const char* text) { // NOLINT(bugprone-reserved-identifier)
  static NSMutableSet* const constants = [NSMutableSet new];
  const Ref<NS::String> string = makeString(text);
  @synchronized(constants) {
    if (![constants containsObject:asId(string)]) [constants addObject:asId(immortal(string))];
    return referenceTo([constants member:asId(string)]);
  }
}

CFTypeID CFStringGetTypeID() { return typeOf(NSString.class); }

CFStringRef CFStringCreateWithCString(CFAllocatorRef /*allocator*/, const char* text, CFStringEncoding encoding) {
  return referenceTo([[NSString alloc] initWithCString:text encoding:encodingOf(encoding)]);
}

CFStringRef CFStringCreateWithBytes(CFAllocatorRef /*allocator*/, const UInt8* bytes, CFIndex length,
                                    CFStringEncoding encoding, Boolean /*isExternalRepresentation*/) {
  return referenceTo([[NSString alloc] initWithBytes:bytes length:length encoding:encodingOf(encoding)]);
}

CFStringRef CFStringCreateWithFormat(CFAllocatorRef /*allocator*/, CFTypeRef /*options*/, CFStringRef format, ...) {
  METALLOID_VARIADIC(arguments, format);
  return referenceTo([[NSString alloc] initWithFormat:bridged<NSString>(format) arguments:arguments]);
}

CFStringRef CFStringCreateCopy(CFAllocatorRef /*allocator*/, CFStringRef string) { return CFCopyDescription(string); }
CFIndex CFStringGetLength(CFStringRef string) { return CFIndex(bridged<NSString>(string).length); }

UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index) {
  return [bridged<NSString>(string) characterAtIndex:index];
}

Boolean CFStringGetCString(CFStringRef string, char* buffer, CFIndex size, CFStringEncoding encoding) {
  return [bridged<NSString>(string) getCString:buffer maxLength:std::max(size, 0L) encoding:encodingOf(encoding)];
}

const char* CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding) {
  const TextView text = viewOf(bridged<NSString>(string));
  const bool isStored = encoding == kCFStringEncodingUTF8 || (text.isAscii() && encoding != kCFStringEncodingUTF16);
  return string && isStored ? text.utf8.data() : nullptr;
}

CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding encoding) {
  return length * (encoding == kCFStringEncodingUTF8 ? 3 : encoding == kCFStringEncodingUTF16 ? 2 : 1);
}

CFComparisonResult CFStringCompare(CFStringRef left, CFStringRef right, CFStringCompareFlags options) {
  return CFComparisonResult([bridged<NSString>(left) compare:bridged<NSString>(right) options:options]);
}

Boolean CFStringHasPrefix(CFStringRef string, CFStringRef prefix) {
  return [bridged<NSString>(string) hasPrefix:bridged<NSString>(prefix)];
}

Boolean CFStringHasSuffix(CFStringRef string, CFStringRef suffix) {
  return [bridged<NSString>(string) hasSuffix:bridged<NSString>(suffix)];
}

CFTypeID CFDataGetTypeID() { return typeOf(NSData.class); }

CFDataRef CFDataCreate(CFAllocatorRef /*allocator*/, const UInt8* bytes, CFIndex length) {
  return reinterpret_cast<CFDataRef>([[NSData alloc] initWithBytes:bytes length:length]);
}

CFIndex CFDataGetLength(CFDataRef data) { return CFIndex(bridged<NSData>(data).length); }
const UInt8* CFDataGetBytePtr(CFDataRef data) { return static_cast<const UInt8*>(bridged<NSData>(data).bytes); }

CFTypeID CFArrayGetTypeID() { return typeOf(NSArray.class); }
CFIndex CFArrayGetCount(CFArrayRef array) { return CFIndex(bridged<NSArray>(array).count); }
const void* CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index) { return bridged<NSArray>(array)[index]; }

CFTypeID CFDictionaryGetTypeID() { return typeOf(NSDictionary.class); }
CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary) { return CFIndex(bridged<NSDictionary>(dictionary).count); }

const void* CFDictionaryGetValue(CFDictionaryRef dictionary, const void* key) {
  return [bridged<NSDictionary>(dictionary) objectForKey:bridged(key)];
}
