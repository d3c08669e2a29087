#pragma once

#include "engine/archive.hpp"
#include "metal/device.hpp"

#include <optional>

namespace metalloid::runtime {

// What the first of these archives to hold the key has for it. The array may be null.
std::optional<engine::CacheEntries> findArchived(const NS::Array* archives, const std::string& key);

// Sets the error for a function that the program wanted from an archive or not at all, and returns null.
std::nullptr_t reportArchiveMiss(const NS::String* name, NS::Error** error);

// Replaces the file in one step. Throws an Error that names it and the cause.
void writeTo(const NS::URL* url, std::string_view bytes);

} // namespace metalloid::runtime
