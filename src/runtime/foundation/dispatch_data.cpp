#include "foundation/values.hpp"

using namespace metalloid::runtime;

// The bytes are kept in a string object.
namespace {

NS::String* stringOf(dispatch_data_t data) { return reinterpret_cast<NS::String*>(data); }

} // namespace

const std::string& metalloid::runtime::bytesOf(dispatch_data_t data) { return stateOf(stringOf(data)).text; }

dispatch_data_t dispatch_data_create(const void* bytes, std::size_t size, dispatch_queue_t /*queue*/,
                                     const std::function<void()>& destructor) {
  NS::String* copy = shielded([&] { return owned(makeString({static_cast<const char*>(bytes), size})); });
  if (destructor) destructor();
  return reinterpret_cast<dispatch_data_t>(copy);
}

std::size_t dispatch_data_get_size(dispatch_data_t data) { return textOf(stringOf(data)).size(); }
void dispatch_retain(dispatch_data_t data) { stringOf(data)->retain(); }
void dispatch_release(dispatch_data_t data) { stringOf(data)->release(); }
