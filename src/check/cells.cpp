#include "check/cells.hpp"

namespace metalloid::check {

void Cells::setLayers(unsigned layers) {
  for (; layers_ < layers; ++layers_) stamps_[layers_] = std::make_unique<Stamp[]>(count());
  while (layers_ > layers) stamps_[--layers_].reset();
}

void Cells::refine(unsigned shift) {
  Cells finer(bytes_);
  finer.shift_ = shift;
  finer.setLayers(layers_);
  for (unsigned layer = 0; layer < layers_; ++layer)
    for (uint32_t index = 0; index < finer.count(); ++index)
      finer.stamps_[layer][index] = stamps_[layer][indexOf(index << shift)];
  *this = std::move(finer);
}

} // namespace metalloid::check
