#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <map>

namespace metalloid::bench {

// The CPU device of each platform that has one, by the peer's name.
std::map<std::string, cl::Device> openclDevices();

// Compiles with fast math.
cl::Program buildOpenCL(const cl::Context& context, const std::string& source);

} // namespace metalloid::bench
