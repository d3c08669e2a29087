// What the collections share.
#pragma once

#include "foundation/ids.hpp"

#import <Foundation/NSArray.h>

namespace metalloid::runtime {

using Objects = std::vector<Ref<NS::Object>>;

inline State<NS::Array>& arrayState(NSArray* array) { return stateOf(asHandle<NS::Array>(array)); }
inline NSArray* arrayWith(Objects objects) { return autoreleasedId(make<NS::Array>(std::move(objects))); }

// False for nil. An object of another class raises an exception.
bool isGiven(id argument, Class type, const char* call = __builtin_FUNCTION());

// Empty for nil.
const Objects& objectsOf(NSArray* array, const char* call = __builtin_FUNCTION());

// These raise an exception for a nil among `count` objects, and stop at the nil that ends a list.
Objects objectsOf(const id* objects, NSUInteger count, const char* call = __builtin_FUNCTION());
Objects objectsOf(id first, va_list rest);

// The keys or the values.
Objects column(const Table& table, Ref<NS::Object> Table::Entry::* field);

// It retains the objects, so the collection may change meanwhile.
NSEnumerator* enumeratorOf(Objects&& objects);

// Fast enumeration of a table's keys.
NSUInteger enumerateKeys(Table& table, NSFastEnumerationState* state, id* buffer, NSUInteger capacity);

// Calls `visit` with each index below `count`, until it says to stop. It raises an exception if `mutations` changes.
void visitEach(id collection, const unsigned long& mutations, NSUInteger count, NSEnumerationOptions options,
               const std::function<void(NSUInteger, BOOL* stop)>& visit);

// Sends `left` a message such as compare:.
NSComparisonResult compareBy(SEL selector, id left, id right);

// A collection as a property list in the old style.
NSString* describeCollection(id collection);

} // namespace metalloid::runtime
