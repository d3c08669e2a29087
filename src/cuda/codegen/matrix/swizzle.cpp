#include "cuda/codegen/matrix/swizzle.hpp"

using namespace llvm;
using namespace metalloid::passes;

namespace metalloid::cuda {

Swizzle Swizzle::with(Flip flip) const {
  Swizzle longer = *this;
  longer.flips_.push_back(flip);
  return longer;
}

ThreadTable Swizzle::operator()(const ThreadTable& places) const {
  return {places.size(), [&](unsigned thread) {
            uint32_t place = places[thread];
            for (const auto [flipped, by] : flips_) place ^= place & by ? flipped : 0;
            return place;
          }};
}

Value* Swizzle::build(IRBuilderBase& builder, Value* place) const {
  for (const auto [flipped, by] : flips_)
    place = builder.CreateXor(place, builder.CreateLShr(builder.CreateAnd(place, by), Log2_32(by / flipped)));
  return place;
}

uint32_t Swizzle::additivePartOf(const ThreadTable& places) const {
  uint32_t part = places[0];
  for (const auto [flipped, by] : flips_) part &= ~(flipped | by);
  return (*this)(places - part) + part == (*this)(places) ? part : 0;
}

} // namespace metalloid::cuda
