// The states of the Foundation objects that the rest of the library reads, and shorthands for making them.
#pragma once

#include "foundation/collections/table.hpp"
#include "foundation/object.hpp"
#include "foundation/text/text.hpp"

#include <vector>

namespace metalloid::runtime {

template <> struct State<NS::String> : Object {
  explicit State(Text contents = {}) : text(std::move(contents)) {}
  size_t hash() const override { return std::hash<std::string_view>()(text.view().utf8); }
  bool equals(const Object& other) const override;
  std::string description() const override { return std::string(text.view().utf8); }
  Object* copy() override;

  Text text;
};

template <> struct State<NS::Array> : Object {
  explicit State(std::vector<Ref<NS::Object>> elements = {}) : objects(std::move(elements)) {}
  size_t hash() const override { return objects.size(); }
  bool equals(const Object& other) const override;
  std::string description() const override;
  Object* copy() override;

  std::vector<Ref<NS::Object>> objects;
  unsigned long mutations = 0;
};

template <> struct State<NS::Dictionary> : Object, Table {
  size_t hash() const override { return entries.size(); }
  bool equals(const Object& other) const override;
  std::string description() const override;
  Object* copy() override;
};

template <> struct State<NS::URL> : Object {
  explicit State(std::string_view file = {}) : path(file) {}
  size_t hash() const override { return std::hash<std::string>()(path); }
  bool equals(const Object& other) const override;
  std::string description() const override { return "file://" + path; }

  void parse(std::string_view text);

  std::string path; // or all the text of a URL that names no file, which Metal takes as a path
  bool isFile = true;
};

template <> struct State<NS::Bundle> : Object {
  std::string folder;
};

template <> struct State<NS::Error> : Object {
  std::string description() const override;

  Ref<NS::String> domain;
  NS::Integer code = 0;
  Ref<NS::Dictionary> userInfo;
};

inline Ref<NS::String> makeString(std::string_view text) { return make<NS::String>(Text(text)); }
Ref<NS::Data> makeData(std::string_view bytes);

// These are empty for null.
inline TextView viewOf(const NS::String* string) { return string ? stateOf(string).text.view() : TextView(); }
inline std::string_view textOf(const NS::String* string) { return viewOf(string).utf8; }
std::string_view bytesOf(const NS::Data* data);

// Replaces each % and two hexadecimal digits with that byte.
std::string percentDecoded(std::string_view text);

Ref<NS::Error> makeError(NS::String* domain, NS::Integer code, std::string_view description);

// The body of a public function that takes an NS::Error**. An exception becomes an error with this domain and code, or
// goes to standard error if the program asked for none.
template <class Body> auto reporting(NS::Error** error, NS::String* domain, NS::Integer code, Body body) {
  if (error) *error = nullptr;
  return shielded([&]() -> decltype(body()) {
    try {
      return body();
    } catch (const std::exception& problem) {
      if (error)
        *error = autoreleased(makeError(domain, code, causeOf(problem)));
      else
        complain(causeOf(problem));
      return {};
    }
  });
}

} // namespace metalloid::runtime
