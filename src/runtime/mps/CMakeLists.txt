target_sources(metalloid PRIVATE kernel.cpp matrix.cpp multiplication.cpp widening.cpp images/convolution.cpp
  images/histogram.cpp images/median.cpp images/pass.cpp images/scaling.cpp images/unary.cpp)
