#pragma once

#include <dispatch/data.h>

#include <string_view>

namespace metalloid::dispatch {

// All the bytes in one piece, which lasts as long as the data. Empty for null.
std::string_view bytesOf(dispatch_data_t data);

} // namespace metalloid::dispatch
