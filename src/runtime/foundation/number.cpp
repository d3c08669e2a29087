#include "foundation/values/number.hpp"

#include <fmt/format.h>

namespace metalloid::runtime {

bool State<NS::Number>::equals(const Object& other) const {
  const auto* number = dynamic_cast<const State*>(&other);
  return number && number->as<long double>() == as<long double>();
}

std::string State<NS::Number>::description() const {
  return std::visit([](auto number) { return fmt::to_string(+number); }, value);
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC(NS::Number)

#define METALLOID_NUMBER(Type, getter)                                                                                 \
  NS::Number* NS::Number::number(Type value) { return alloc()->init(value)->autorelease(); }                           \
  NS::Number* NS::Number::init(Type value) {                                                                           \
    with(this, [&](auto& self) { self.value = value; });                                                               \
    return this;                                                                                                       \
  }                                                                                                                    \
  METALLOID_GETTER(NS::Number, Type, getter, self.template as<Type>())

METALLOID_NUMBER(char, charValue)
METALLOID_NUMBER(unsigned char, unsignedCharValue)
METALLOID_NUMBER(short, shortValue)
METALLOID_NUMBER(unsigned short, unsignedShortValue)
METALLOID_NUMBER(int, intValue)
METALLOID_NUMBER(unsigned int, unsignedIntValue)
METALLOID_NUMBER(long, longValue)
METALLOID_NUMBER(unsigned long, unsignedLongValue)
METALLOID_NUMBER(long long, longLongValue)
METALLOID_NUMBER(unsigned long long, unsignedLongLongValue)
METALLOID_NUMBER(float, floatValue)
METALLOID_NUMBER(double, doubleValue)
METALLOID_NUMBER(bool, boolValue)

NS::Integer NS::Number::integerValue() const { return longValue(); }
NS::UInteger NS::Number::unsignedIntegerValue() const { return unsignedLongValue(); }
NS::String* NS::Number::stringValue() const { return description(); }
bool NS::Number::isEqualToNumber(const Number* other) const { return isEqual(other); }

NS::ComparisonResult NS::Number::compare(const Number* other) const {
  const auto exact = [](const Number* number) {
    return with(number, [](auto& self) { return self.template as<long double>(); });
  };
  const long double left = exact(this), right = exact(other);
  return left < right ? OrderedAscending : left > right ? OrderedDescending : OrderedSame;
}
