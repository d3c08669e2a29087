// The reference count itself, which the root classes' methods use. These ignore a class's overrides.
#pragma once

#include "objc/object.hpp"

namespace metalloid::objc {

void rootRetain(id object);
void rootRelease(id object);
void rootAutorelease(id object);
size_t rootRetainCount(id object);
bool isDeallocating(id object);

// False once the last reference has gone.
bool rootTryRetain(id object);

// Autoreleases a result, which the caller at `returnAddress` may take straight back.
id handOver(id object, const void* returnAddress);

} // namespace metalloid::objc
