// What C++ sees of the objects that only Objective-C knows.
#include "objc/plain_object.hpp"

#include "objc/locks.hpp"
#include "objc/selector.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/ConvertUTF.h>

#include <unordered_map>

extern "C" {
OBJC_VISIBLE void* __CFConstantStringClassReference[32]; // NOLINT(bugprone-reserved-identifier)
}

namespace metalloid::objc {
namespace {

struct StandIn : PlainObject {
  explicit StandIn(id object) : original(object) { isa = nullptr; }
  id original;
};

// What Clang writes for @"..." and CFSTR.
struct ConstantString {
  static constexpr uintptr_t utf16Flags = 0x7D0, largestFlags = 0xFFF;

  std::string text(uintptr_t flags) const {
    if (flags != utf16Flags) return {static_cast<const char*>(characters), length};
    std::string utf8;
    llvm::convertUTF16ToUTF8String(llvm::ArrayRef(static_cast<const llvm::UTF16*>(characters), length), utf8);
    return utf8;
  }

  Object& standIn() {
    uintptr_t word = flagsOrStandIn.load(std::memory_order_acquire);
    if (word > largestFlags) return *reinterpret_cast<Object*>(word);
    std::unique_ptr<Object> made(newString(text(word)));
    made->references = Object::immortalCount;
    if (flagsOrStandIn.compare_exchange_strong(word, reinterpret_cast<uintptr_t>(made.get()))) return *made.release();
    return *reinterpret_cast<Object*>(word);
  }

  Class isa;
  std::atomic<uintptr_t> flagsOrStandIn;
  const void* characters;
  size_t length;
};

[[gnu::constructor(afterLoading)]] void makeConstantStringClass() {
  makeClassAt(__CFConstantStringClassReference, "NSString", "__NSCFConstantString", objc_class::noPrefix);
  id (*const itself)(id, SEL, void*) = [](id self, SEL, void*) { return self; };
  class_addMethod(reinterpret_cast<Class>(__CFConstantStringClassReference), "copyWithZone:"_sel,
                  reinterpret_cast<IMP>(itself), "@@:^v");
}

} // namespace

size_t PlainObject::hash() const { return send<size_t>(handle(), "hash"_sel); }
bool PlainObject::equals(const Object& other) const { return send<BOOL>(handle(), "isEqual:"_sel, other.handle()); }
std::string PlainObject::description() const { return descriptionOf(handle()); }

Object* PlainObject::copy() {
  id made = send(handle(), "copy"_sel);
  return made ? &objectOf(made) : nullptr;
}

id Object::handleOfStandIn() const { return static_cast<const StandIn*>(this)->original; }

Object& standInFor(const void* object) {
  if (isaOf(object) == static_cast<void*>(__CFConstantStringClassReference))
    return static_cast<ConstantString*>(const_cast<void*>(object))->standIn();
  const std::lock_guard lock(locks.standIns);
  static std::unordered_map<const void*, StandIn> standIns;
  return standIns.try_emplace(object, static_cast<id>(const_cast<void*>(object))).first->second;
}

} // namespace metalloid::objc
