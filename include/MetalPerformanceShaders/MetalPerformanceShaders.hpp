// The matrix products and image filters of Metal Performance Shaders, in the style of metal-cpp.
#pragma once

#include "MPSImageConvolution.hpp"
#include "MPSImageHistogram.hpp"
#include "MPSImageKernel.hpp"
#include "MPSImageMedian.hpp"
#include "MPSImageResampling.hpp"
#include "MPSKernel.hpp"
#include "MPSMatrix.hpp"
#include "MPSMatrixMultiplication.hpp"
