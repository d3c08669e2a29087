#include "calling/objects.hpp"

#include <pthread.h>

namespace metalloid::calling {

MTL::Device* openDevice(const std::string& name) {
  // A child has the library's locks and queues, but not the threads that serve them, so it might hang.
  static bool isForked = false;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { isForked = true; });
  if (isForked)
    throw Failure("this process was forked from one that had used Metalloid. With multiprocessing, use the start "
                  "method 'spawn'");
  const auto pool = newPool();
  return created([&](NS::Error** error) { return Metalloid::newDevice(name.c_str(), error); }).get();
}

} // namespace metalloid::calling
