// A kernel's parameter, and the data that suits it.
#pragma once

#include "calling/element.hpp"
#include "calling/fields.hpp"

#include <future>

namespace metalloid::calling {

// What matters of an array's type and shape.
struct ArrayForm {
  Scalar scalar;
  size_t bytes = 0;
  size_t rowLength = 0;      // the last extent, if there are several
  std::vector<Field> fields; // if its items are structured
};

struct Parameter {
  enum class Kind { Buffer, ThreadgroupMemory, Texture, Sampler };

  // Both describe the same parameter.
  Parameter(const MTL::Binding* binding, const MTL::Argument* argument);

  // Throws unless the kernel would read such an array as its owner does.
  void requireFit(const ArrayForm& array) const;
  void requireRoom(size_t bytes) const;

  // As "float* x".
  std::string declaration() const;

  std::string name;
  Kind kind;
  std::string typeName;
  Element element; // of a texture, the component of its colours
  // If the element is a struct. They may be millions, so they are listed only for an array that has fields.
  std::shared_future<std::vector<Field>> members;
  size_t index;
  size_t alignment; // that its memory needs, which is never more than malloc gives
  bool isReference, isUsed, isWritten, isReadOnly;
  size_t arrayLength; // of textures or samplers, else 1
  MTL::TextureType textureType;
  bool isDepth;
};

// Runs `body`, and puts `subject()` before the message of a complaint about a type or a value.
template <class Subject, class Body> auto concerning(Subject subject, Body body) {
  try {
    return body();
  } catch (const WrongType& problem) {
    throw WrongType(subject() + ": " + problem.what());
  } catch (const std::invalid_argument& problem) {
    throw std::invalid_argument(subject() + ": " + problem.what());
  }
}

} // namespace metalloid::calling
