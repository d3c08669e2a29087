#include "placement.hpp"

#include <fmt/format.h>

namespace metalloid::python {

MTL::Device* deviceNamed(nb::handle name) {
  return name.is_none() ? nullptr : calling::openDevice(nb::str(name).c_str());
}

void Placement::add(const Array& array) {
  mustWait_ |= !array.stream;
  if (!array.gpu) return;
  if (Metalloid::checkMode() != Metalloid::CheckMode::Off)
    throw std::invalid_argument(fmt::format("the array is on cuda:{}, and the checker runs on the CPU", *array.gpu));
  if (gpu_ && gpu_ != array.gpu)
    throw std::invalid_argument(
        fmt::format("the array is on cuda:{}, and an earlier one on cuda:{}", *array.gpu, *gpu_));
  void* stream = array.stream.value_or(nullptr);
  if (gpu_ && stream_ != stream)
    throw std::invalid_argument("the array's library works in another CUDA stream than an earlier one's");
  gpu_ = array.gpu;
  stream_ = stream;
}

calling::Queue& Placement::queue(MTL::Device* wanted) const {
  if (!gpu_ && Metalloid::checkMode() != Metalloid::CheckMode::Off)
    return calling::Queue::of(calling::openDevice("cpu"));
  MTL::Device* device = gpu_     ? calling::openDevice(fmt::format("cuda:{}", *gpu_))
                        : wanted ? wanted
                                 : calling::openDevice("");
  if (wanted && wanted != device)
    throw std::invalid_argument(fmt::format("the arrays are on {}, and the device asked for is {}",
                                            Metalloid::identifier(device), Metalloid::identifier(wanted)));
  return calling::Queue::of(device, stream_);
}

calling::Queue::Until Placement::until() const {
  return gpu_ && !mustWait_ ? calling::Queue::Until::Started : calling::Queue::Until::Finished;
}

} // namespace metalloid::python
