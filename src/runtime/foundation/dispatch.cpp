#include <Foundation/Dispatch.hpp>

dispatch_data_t dispatch_data_create(const void* bytes, std::size_t size, dispatch_queue_t /*queue*/,
                                     const std::function<void()>& destructor) {
  dispatch_data_t copy = dispatch_data_create(bytes, size, nullptr, DISPATCH_DATA_DESTRUCTOR_DEFAULT);
  if (destructor) destructor();
  return copy;
}
