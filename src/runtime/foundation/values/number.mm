#include "foundation/values/number.hpp"

#include "foundation/ids.hpp"
#include "foundation/values/boxing.hpp"

using namespace metalloid::runtime;

namespace {

State<NS::Number>& numberOf(NSNumber* number) { return stateOf(asHandle<NS::Number>(number)); }

NSNumber* constant(bool value) { return asId(immortal(NS::TransferPtr(NS::Number::alloc()->init(value)))); }

} // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types
// clang-format off
#define METALLOID_NUMBER(Type, Name, getter)                                                                           \
  + (NSNumber*)numberWith##Name:(Type)value { return [[[self alloc] initWith##Name:value] autorelease]; }              \
  - (NSNumber*)initWith##Name:(Type)number { return numberOf(self).value = number, self; }                             \
  - (Type)getter { return numberOf(self).as<Type>(); }
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

@implementation NSNumber

METALLOID_NUMBER(char, Char, charValue)
METALLOID_NUMBER(unsigned char, UnsignedChar, unsignedCharValue)
METALLOID_NUMBER(short, Short, shortValue)
METALLOID_NUMBER(unsigned short, UnsignedShort, unsignedShortValue)
METALLOID_NUMBER(int, Int, intValue)
METALLOID_NUMBER(unsigned int, UnsignedInt, unsignedIntValue)
METALLOID_NUMBER(long, Long, longValue)
METALLOID_NUMBER(unsigned long, UnsignedLong, unsignedLongValue)
METALLOID_NUMBER(long long, LongLong, longLongValue)
METALLOID_NUMBER(unsigned long long, UnsignedLongLong, unsignedLongLongValue)
METALLOID_NUMBER(float, Float, floatValue)
METALLOID_NUMBER(double, Double, doubleValue)
METALLOID_NUMBER(NSInteger, Integer, integerValue)
METALLOID_NUMBER(NSUInteger, UnsignedInteger, unsignedIntegerValue)

// Programs compare these two by identity.
+ (NSNumber*)numberWithBool:(BOOL)value {
  static NSNumber *const no = constant(false), *const yes = constant(true);
  return value ? yes : no;
}

- (NSNumber*)initWithBool:(BOOL)value {
  [self release];
  return [[NSNumber numberWithBool:value] retain];
}

- (BOOL)boolValue {
  return numberOf(self).as<bool>();
}

- (const char*)objCType {
  if (std::holds_alternative<bool>(numberOf(self).value)) return @encode(char);
  return std::visit([]<class T>(T) -> const char* { return @encode(T); }, numberOf(self).value);
}

- (std::string_view)valueBytes {
  const auto bytes = [](const auto& number) {
    return std::string_view(reinterpret_cast<const char*>(&number), sizeof number);
  };
  return std::visit(bytes, numberOf(self).value);
}

- (NSUInteger)hash {
  return numberOf(self).hash();
}

- (BOOL)isEqual:(id)other {
  return other && numberOf(self).equals(stateOf(asHandle(other)));
}

- (BOOL)isEqualToNumber:(NSNumber*)other {
  return [self isEqual:other];
}

- (NSComparisonResult)compare:(NSNumber*)other {
  const auto* number = stateIf<NS::Number>(asHandle(other));
  if (!number) raiseException(NSInvalidArgumentException, "the argument is no number");
  return order(numberOf(self).as<long double>(), number->as<long double>());
}

- (NSString*)description {
  const State<NS::Number>& number = numberOf(self);
  if (const auto* value = std::get_if<float>(&number.value)) return [NSString stringWithFormat:@"%.7g", *value];
  if (const auto* value = std::get_if<double>(&number.value)) return [NSString stringWithFormat:@"%.16g", *value];
  return stringWith(number.description());
}

- (NSString*)descriptionWithLocale:(id)locale {
  return self.description;
}

- (NSString*)stringValue {
  return self.description;
}

@end

METALLOID_OBJC_CLASS(NS::Number, NSNumber)

namespace metalloid::runtime {
namespace {

// Calls `use` with a value of the type that this encoding names, if a number can hold it.
bool withNumberType(const char* type, auto use) {
  const auto tryEach = [&]<class... Types>(std::variant<Types...>*) {
    return ((std::strcmp(type, @encode(Types)) == 0 && (use(Types()), true)) || ...);
  };
  return tryEach(static_cast<decltype(State<NS::Number>::value)*>(nullptr));
}

} // namespace

id boxed(const void* bytes, const char* type) {
  if (*type == '@' || *type == '#') return *static_cast<const id*>(bytes);
  Ref<NS::Number> number = make<NS::Number>();
  if (!withNumberType(type, [&]<class T>(T) { stateOf(number).value = *static_cast<const T*>(bytes); }))
    return [NSValue valueWithBytes:bytes objCType:type];
  return autoreleasedId(std::move(number));
}

void unbox(id value, void* bytes, const char* type) {
  if (*type == '@' || *type == '#') {
    *static_cast<id*>(bytes) = value;
    return;
  }
  NSNumber* number = [notNil(value, "a scalar") isKindOfClass:NSNumber.class] ? value : nil;
  if (!withNumberType(
          type, [&]<class T>(T) { *static_cast<T*>(bytes) = numberOf(number ?: @([value doubleValue])).as<T>(); }))
    [value getValue:bytes size:sizeOfType(type)];
}

} // namespace metalloid::runtime
