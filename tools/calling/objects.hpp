// The host API's strings, errors and pools, in C++'s terms.
#pragma once

#include <Metalloid/Metalloid.hpp>

#include <stdexcept>
#include <string>

namespace metalloid::calling {

// What the host API refused, in its own words.
struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
  explicit Failure(const NS::Error* error)
      : Failure(error ? error->localizedDescription()->utf8String() : "the host is out of memory") {}
};

// Work that failed as it ran, which the library has reported on standard error.
struct Fault : Failure {
  using Failure::Failure;
};

inline NS::String* string(const std::string& text) { return NS::String::string(text.c_str(), NS::UTF8StringEncoding); }

inline NS::SharedPtr<NS::AutoreleasePool> newPool() { return NS::TransferPtr(NS::AutoreleasePool::alloc()->init()); }

// Calls `make` with somewhere to put an error, and takes over what it returns.
template <class Thrown = Failure, class Make> auto created(Make make) {
  NS::Error* error = nullptr;
  auto object = NS::TransferPtr(make(&error));
  if (!object) throw Thrown(error);
  return object;
}

// "cpu", "cuda" or "cuda:N"; the default device if the name is empty. Devices last as long as the program.
inline MTL::Device* openDevice(const std::string& name) {
  const auto pool = newPool();
  return created([&](NS::Error** error) { return Metalloid::newDevice(name.c_str(), error); }).get();
}

} // namespace metalloid::calling
