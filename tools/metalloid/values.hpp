// The values that a command line gives to a kernel's parameters.
#pragma once

#include "calling/parameter.hpp"
#include "npy.hpp"

namespace metalloid::command {

// As "1,2.5", "[1, 2.5]" or "true".
std::vector<calling::Number> numbersIn(std::string_view text);
uint64_t countIn(std::string_view text, uint64_t least = 0);

// As "64" or "8,8,2".
MTL::Size sizeIn(std::string_view text);

// From numbers, "zeros:N", "range:N" or a file's name.
NpyArray arrayFor(const calling::Parameter& parameter, const std::string& text);

// For a texture, from "zeros:W,H" or a file's name. Zeros have four channels, of bytes if they are `forPng`.
NpyArray imageFor(const calling::Parameter& parameter, const std::string& text, bool forPng);

// From "filter::linear,address::repeat", or "default".
NS::SharedPtr<MTL::SamplerDescriptor> samplerIn(std::string_view text);

// Its first `most` and last `most` elements as a list, in which a struct is its bytes in hexadecimal.
std::string elementsAsText(const calling::Element& element, std::span<const std::byte> bytes, size_t most);

} // namespace metalloid::command
