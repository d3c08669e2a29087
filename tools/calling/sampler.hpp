#pragma once

#include "calling/objects.hpp"

#include <map>

namespace metalloid::calling {

// From the options of MSL's own samplers, such as "filter" with "linear". Throws for one that there is not.
NS::SharedPtr<MTL::SamplerDescriptor> describeSampler(std::map<std::string, std::string> options);

} // namespace metalloid::calling
