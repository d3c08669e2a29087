// What is kept of an object outside it, and goes when it does.
#pragma once

#include <objc/objc.h>

namespace metalloid::objc {

void clearWeakReferences(id object);
void dropAssociations(id object);

} // namespace metalloid::objc
