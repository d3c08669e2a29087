#include "foundation/files/errors.hpp"
#include "foundation/text/encoding.hpp"
#include "foundation/values/number.hpp"

#import <Foundation/NSArray.h>
#import <Foundation/NSDictionary.h>
#import <Foundation/NSJSONSerialization.h>
#import <Foundation/NSNull.h>
#import <Foundation/NSValue.h>
#include <nlohmann/json.hpp>

using namespace metalloid::runtime;
using nlohmann::json;

namespace {

constexpr int deepest = 512;

void checkDepth(int depth) {
  if (depth > deepest) metalloid::fail("Too many nested arrays or dictionaries");
}

id objectOf(const json& value, NSJSONReadingOptions options, int depth) {
  checkDepth(depth);
  const auto frozen = [&](id object, NSJSONReadingOptions keepsMutable) {
    return options & keepsMutable ? object : [[object copy] autorelease];
  };
  if (value.is_object()) {
    NSMutableDictionary* dictionary = [NSMutableDictionary dictionary];
    for (const auto& [key, member] : value.items()) dictionary[stringWith(key)] = objectOf(member, options, depth + 1);
    return frozen(dictionary, NSJSONReadingMutableContainers);
  }
  if (value.is_array()) {
    NSMutableArray* array = [NSMutableArray array];
    for (const json& element : value) [array addObject:objectOf(element, options, depth + 1)];
    return frozen(array, NSJSONReadingMutableContainers);
  }
  if (value.is_string()) {
    NSString* string = stringWith(value.get_ref<const std::string&>());
    return options & NSJSONReadingMutableLeaves ? [NSMutableString stringWithString:string] : string;
  }
  if (value.is_boolean()) return @(value.get<bool>());
  if (value.is_number_float()) return @(value.get<double>());
  if (value.is_number_unsigned() && value.get<uint64_t>() > INT64_MAX) return @(value.get<uint64_t>());
  return value.is_null() ? id(NSNull.null) : @(value.get<int64_t>());
}

// The layout is Apple's, which no library gives: a space on both sides of a colon, and escaped slashes.
class Writer {
public:
  explicit Writer(NSJSONWritingOptions options) : options_(options) {}

  std::string write(id object, int depth) const {
    checkDepth(depth);
    if ([object isKindOfClass:NSString.class]) return writeString(object);
    if ([object isKindOfClass:NSNull.class]) return "null";
    if (const auto* number = stateIf<NS::Number>(asHandle(object))) return writeNumber(*number);
    std::vector<std::string> parts;
    if ([object isKindOfClass:NSArray.class]) {
      for (id element in object) parts.push_back(write(element, depth + 1));
      return '[' + joined(parts, depth) + ']';
    }
    if (![object isKindOfClass:NSDictionary.class])
      metalloid::fail("Invalid type in JSON write ({})", object_getClassName(object));
    for (id key in keysOf(object))
      parts.push_back(writeString(key) + (isPretty() ? " : " : ":") + write([object objectForKey:key], depth + 1));
    return '{' + joined(parts, depth) + '}';
  }

private:
  bool isPretty() const { return options_ & NSJSONWritingPrettyPrinted; }

  NSArray* keysOf(NSDictionary* dictionary) const {
    for (id key in dictionary)
      if (![key isKindOfClass:NSString.class]) metalloid::fail("Invalid (non-string) key in JSON dictionary");
    NSArray* keys = dictionary.allKeys;
    return options_ & NSJSONWritingSortedKeys ? [keys sortedArrayUsingSelector:@selector(localizedStandardCompare:)]
                                              : keys;
  }

  std::string writeString(NSString* string) const {
    NSString* text = stringWith(json(textOf(string)).dump(-1, ' ', false, json::error_handler_t::replace));
    if (!(options_ & NSJSONWritingWithoutEscapingSlashes))
      text = [text stringByReplacingOccurrencesOfString:@"/" withString:@"\\/"];
    return std::string(textOf(text));
  }

  static std::string writeNumber(const State<NS::Number>& number) {
    if (const bool* truth = std::get_if<bool>(&number.value)) return fmt::to_string(*truth);
    if (!std::isfinite(number.as<double>()))
      metalloid::fail("Invalid number value ({}) in JSON write", number.as<double>());
    return number.description();
  }

  std::string joined(const std::vector<std::string>& parts, int depth) const {
    if (!isPretty()) return fmt::to_string(fmt::join(parts, ","));
    const std::string outer = '\n' + std::string(2 * depth, ' '), inner = outer + "  ";
    return (parts.empty() ? "\n" : inner + fmt::to_string(fmt::join(parts, ',' + inner))) + outer;
  }

  NSJSONWritingOptions options_;
};

std::string serialized(id object, NSJSONWritingOptions options) {
  const bool isContainer = [object isKindOfClass:NSArray.class] || [object isKindOfClass:NSDictionary.class];
  if (!isContainer && !(options & NSJSONWritingFragmentsAllowed))
    metalloid::fail("Invalid top-level type in JSON write");
  return Writer(options).write(object, 0);
}

} // namespace

@implementation NSJSONSerialization

+ (BOOL)isValidJSONObject:(id)object {
  try {
    return !serialized(object, 0).empty();
  } catch (const metalloid::Error&) {
    return NO;
  }
}

+ (NSData*)dataWithJSONObject:(id)object options:(NSJSONWritingOptions)options error:(NSError**)error {
  notNil(object, "value");
  try {
    return dataWith(serialized(object, options));
  } catch (const metalloid::Error& problem) {
    raiseException(NSInvalidArgumentException, problem.what());
  }
}

+ (id)JSONObjectWithData:(NSData*)data options:(NSJSONReadingOptions)options error:(NSError**)error {
  const std::string_view bytes = bytesOf(notNil(data, "data"));
  try {
    const std::optional<Text> text = decode(bytes, guessEncoding(bytes));
    if (!text) metalloid::fail("The text is neither UTF-8 nor UTF-16");
    const json value = json::parse(text->view().utf8);
    if (!value.is_structured() && !(options & NSJSONReadingFragmentsAllowed))
      metalloid::fail("The text is no array or object, and NSJSONReadingFragmentsAllowed is not set");
    return objectOf(value, options, 0);
  } catch (const std::exception& problem) {
    report(error, cocoaError(NSPropertyListReadCorruptError,
                             "The data couldn’t be read because it isn’t in the correct format.",
                             @{NSDebugDescriptionErrorKey : stringWith(problem.what())}));
    return nil;
  }
}

@end
