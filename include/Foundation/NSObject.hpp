// Reference counts and autorelease pools.
//
// The caller owns what a method named alloc, new, copy, Copy or Create returns, and releases it. Any other object is
// borrowed, or in the thread's innermost pool. A method called on a null pointer does nothing and returns zero.
#pragma once

#include "NSTypes.hpp"

namespace NS {

class String;

class METALLOID_API Object {
public:
  Object() = delete;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() = delete;

  Object* retain();
  void release();
  Object* autorelease();
  UInteger retainCount() const;

  UInteger hash() const;
  bool isEqual(const Object* other) const;
  String* description() const;
  String* debugDescription() const;

protected:
  Object* copyObject() const;
};

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility): no public class can be constructed
template <class Class, class Base = Object> class Referencing : public Base {
public:
  Class* retain() { return static_cast<Class*>(Object::retain()); }
  Class* autorelease() { return static_cast<Class*>(Object::autorelease()); }
};

template <class Class, class Base = Object> class Copying : public Referencing<Class, Base> {
public:
  Class* copy() const { return static_cast<Class*>(Object::copyObject()); }
};
// NOLINTEND(bugprone-crtp-constructor-accessibility)

// Releasing a pool drains it, and the pools that the thread made after it. A thread's end drains what no pool holds.
class METALLOID_API AutoreleasePool : public Object {
public:
  static AutoreleasePool* alloc();
  AutoreleasePool* init();

  void drain();
  void addObject(Object* object);
};

} // namespace NS
