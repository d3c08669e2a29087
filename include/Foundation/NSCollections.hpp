// Immutable arrays, dictionaries and sets, which retain what they hold.
#pragma once

#include "NSObject.hpp"

namespace NS {

class Array;

class METALLOID_API FastEnumeration : public Referencing<FastEnumeration> {
protected:
  Object* next();
  Array* remaining();
};

template <class Class> class Enumerator : public Referencing<Enumerator<Class>, FastEnumeration> {
public:
  Class* nextObject() { return static_cast<Class*>(FastEnumeration::next()); }
  Array* allObjects() { return FastEnumeration::remaining(); }
};

class METALLOID_API Array : public Copying<Array> {
public:
  static Array* array();
  static Array* array(const Object* object);
  static Array* array(const Object* const* objects, UInteger count);

  static Array* alloc();
  Array* init();
  Array* init(const Object* const* objects, UInteger count);

  // Null past the end.
  template <class Class = Object> Class* object(UInteger index) const { return static_cast<Class*>(at(index)); }
  template <class Class = Object> Enumerator<Class>* objectEnumerator() const {
    return static_cast<Enumerator<Class>*>(elements());
  }
  UInteger count() const;

private:
  FastEnumeration* elements() const;
  Object* at(UInteger index) const;
};

class METALLOID_API Dictionary : public Copying<Dictionary> {
public:
  static Dictionary* dictionary();
  static Dictionary* dictionary(const Object* object, const Object* key);
  static Dictionary* dictionary(const Object* const* objects, const Object* const* keys, UInteger count);

  static Dictionary* alloc();
  Dictionary* init();
  Dictionary* init(const Object* const* objects, const Object* const* keys, UInteger count);

  template <class Key = Object> Enumerator<Key>* keyEnumerator() const { return static_cast<Enumerator<Key>*>(keys()); }
  template <class Class = Object> Class* object(const Object* key) const { return static_cast<Class*>(find(key)); }
  UInteger count() const;

private:
  FastEnumeration* keys() const;
  Object* find(const Object* key) const;
};

class METALLOID_API Set : public Copying<Set> {
public:
  static Set* alloc();
  Set* init();
  Set* init(const Object* const* objects, UInteger count);

  Enumerator<Object>* objectEnumerator() const;
  UInteger count() const;
};

} // namespace NS
