// A smart pointer that holds one reference to an object.
#pragma once

#include "NSObject.hpp"

#include <type_traits>
#include <utility>

namespace NS {

template <class Class> class SharedPtr {
  template <class Other> using IfDerived = std::enable_if_t<std::is_convertible_v<Other*, Class*>>;

public:
  SharedPtr() = default;
  SharedPtr(std::nullptr_t) noexcept {}
  SharedPtr(const SharedPtr& other) noexcept : object_(retained(other.object_)) {}
  SharedPtr(SharedPtr&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <class Other, class = IfDerived<Other>>
  SharedPtr(const SharedPtr<Other>& other) noexcept : object_(retained(other.object_)) {}
  template <class Other, class = IfDerived<Other>>
  SharedPtr(SharedPtr<Other>&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  ~SharedPtr() { reset(); }

  SharedPtr& operator=(SharedPtr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }

  Class* get() const { return object_; }
  Class* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

  void reset() {
    if (object_) std::exchange(object_, nullptr)->release();
  }

  // Forgets the object without releasing it.
  void detach() { object_ = nullptr; }

private:
  template <class Other> friend class SharedPtr;
  template <class Other> friend SharedPtr<Other> TransferPtr(Other* object);

  static Class* retained(Class* object) {
    if (object) object->retain();
    return object;
  }

  Class* object_ = nullptr;
};

// Takes over a reference that the caller owns.
template <class Class> SharedPtr<Class> TransferPtr(Class* object) {
  SharedPtr<Class> result;
  result.object_ = object;
  return result;
}

// Adds a reference of its own.
template <class Class> SharedPtr<Class> RetainPtr(Class* object) {
  if (object) object->retain();
  return TransferPtr(object);
}

template <class Left, class Right> bool operator==(const SharedPtr<Left>& left, const SharedPtr<Right>& right) {
  return left.get() == right.get();
}
template <class Left, class Right> bool operator!=(const SharedPtr<Left>& left, const SharedPtr<Right>& right) {
  return left.get() != right.get();
}
template <class Class> bool operator==(const SharedPtr<Class>& pointer, std::nullptr_t) { return !pointer; }
template <class Class> bool operator!=(const SharedPtr<Class>& pointer, std::nullptr_t) { return bool(pointer); }

} // namespace NS
