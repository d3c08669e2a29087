#include "foundation/collections/elements.hpp"

#import <Foundation/NSData.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSSet.h>

namespace metalloid::runtime {
namespace {

// Anything but a run of ASCII letters and digits is quoted.
std::string quoted(TextView text) {
  if (text.length() > 0 && text.isAscii() && std::ranges::all_of(text.utf8, [](char c) { return std::isalnum(c); }))
    return std::string(text.utf8);
  std::string result = "\"";
  for (size_t i = 0; i < text.length(); ++i) switch (const char16_t unit = text[i]) {
    case '"': result += "\\\""; break;
    case '\\': result += "\\\\"; break;
    case '\n': result += "\\n"; break;
    case '\t': result += "\\t"; break;
    default: result += unit < 0x80 ? std::string(1, char(unit)) : fmt::format("\\U{:04x}", unsigned(unit));
    }
  return result + '"';
}

NSArray* orderedKeys(NSDictionary* dictionary) {
  for (id key in dictionary)
    if (![key isKindOfClass:NSString.class]) return dictionary.allKeys;
  return [dictionary.allKeys sortedArrayUsingSelector:@selector(compare:)];
}

// As on macOS, a collection inside another starts with its own indentation, wherever on the line it stands.
std::string describe(id object, const std::string& indent) {
  const std::string inner = indent + "    ";
  std::string lines;
  if ([object isKindOfClass:NSDictionary.class]) {
    for (id key in orderedKeys(object))
      lines += fmt::format("{}{} = {};\n", inner, describe(key, inner), describe([object objectForKey:key], inner));
    return fmt::format("{0}{{\n{1}{0}}}", indent, lines);
  }
  const bool isSet = [object isKindOfClass:NSSet.class];
  if (isSet || [object isKindOfClass:NSArray.class]) {
    NSUInteger left = [object count];
    for (id element in object) lines += inner + describe(element, inner) + (--left > 0 ? ",\n" : "\n");
    return indent + (isSet ? "{(\n" : "(\n") + lines + indent + (isSet ? ")}" : ")");
  }
  const TextView text = viewOf([object description]);
  return [object isKindOfClass:NSData.class] ? std::string(text.utf8) : quoted(text);
}

} // namespace

NSString* describeCollection(id collection) { return stringWith(describe(collection, "")); }

} // namespace metalloid::runtime
