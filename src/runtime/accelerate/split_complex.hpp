// Complex numbers whose parts lie in two arrays.
#pragma once

#include <Accelerate/vDSP.h>

#include <complex>

namespace metalloid::accelerate {

template <class Split> using ComplexOf = std::complex<std::remove_pointer_t<decltype(Split::realp)>>;

template <class Split> ComplexOf<Split> load(const Split* numbers, vDSP_Stride place) {
  return {numbers->realp[place], numbers->imagp[place]};
}

template <class Split> void store(const Split* numbers, vDSP_Stride place, ComplexOf<Split> value) {
  numbers->realp[place] = value.real();
  numbers->imagp[place] = value.imag();
}

} // namespace metalloid::accelerate
