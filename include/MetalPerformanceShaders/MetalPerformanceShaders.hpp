// The matrix products of Metal Performance Shaders, in the style of metal-cpp.
#pragma once

#include "MPSKernel.hpp"
#include "MPSMatrix.hpp"
#include "MPSMatrixMultiplication.hpp"
