#include "foundation/ids.hpp"
#include "foundation/text/characters.hpp"
#include "foundation/values/number.hpp"

#import <Foundation/NSByteCountFormatter.h>
#import <Foundation/NSNumberFormatter.h>

using namespace metalloid::runtime;

namespace {

std::string decimal(long double value, size_t fewestDigits, size_t mostDigits, std::string_view separator) {
  std::string text = fmt::format("{:.{}f}", value, std::max(fewestDigits, mostDigits));
  if (!std::isfinite(value)) return text;
  const size_t point = std::min(text.find('.'), text.size());
  while (text.size() > point + 1 + fewestDigits && text.back() == '0') text.pop_back();
  if (text.back() == '.') text.pop_back();
  for (size_t place = point; place > 3 && isDigit(text[place - 4]);) text.insert(place -= 3, separator);
  return text;
}

} // namespace

@implementation NSLocale

+ (NSLocale*)currentLocale {
  return [self localeWithLocaleIdentifier:@"en_US"];
}

+ (instancetype)localeWithLocaleIdentifier:(NSString*)identifier {
  return [[[self alloc] initWithLocaleIdentifier:identifier] autorelease];
}

- (instancetype)initWithLocaleIdentifier:(NSString*)identifier {
  _localeIdentifier = [identifier copy];
  return self;
}

- (void)dealloc {
  [_localeIdentifier release];
  [super dealloc];
}

- (id)copyWithZone:(NSZone*)zone {
  return [self retain];
}

@end

// What the program has not set follows the style.
@implementation NSNumberFormatter {
  std::optional<NSUInteger> _mostDigits;
  std::optional<BOOL> _isGrouped;
}

+ (NSString*)localizedStringFromNumber:(NSNumber*)number numberStyle:(NSNumberFormatterStyle)style {
  NSNumberFormatter* formatter = [[self new] autorelease];
  formatter.numberStyle = style;
  return [formatter stringFromNumber:number];
}

- (instancetype)init {
  self.groupingSeparator = @",";
  return self;
}

- (void)dealloc {
  [_groupingSeparator release];
  [_locale release];
  [super dealloc];
}

- (NSUInteger)maximumFractionDigits {
  return _mostDigits.value_or(_numberStyle == NSNumberFormatterDecimalStyle ? 3 : 0);
}

- (void)setMaximumFractionDigits:(NSUInteger)digits {
  _mostDigits = digits;
}

- (BOOL)usesGroupingSeparator {
  return _isGrouped.value_or(_numberStyle != NSNumberFormatterNoStyle);
}

- (void)setUsesGroupingSeparator:(BOOL)uses {
  _isGrouped = uses;
}

- (NSString*)stringFromNumber:(NSNumber*)number {
  if (!number) return nil;
  const bool isPercent = _numberStyle == NSNumberFormatterPercentStyle;
  const long double value = stateOf(asHandle<NS::Number>(number)).as<long double>() * (isPercent ? 100 : 1);
  const std::string_view separator = self.usesGroupingSeparator ? textOf(_groupingSeparator) : "";
  return stringWith(decimal(value, _minimumFractionDigits, self.maximumFractionDigits, separator) +
                    (isPercent ? "%" : ""));
}

- (NSNumber*)numberFromString:(NSString*)string {
  if (self.usesGroupingSeparator)
    string = [string stringByReplacingOccurrencesOfString:_groupingSeparator withString:@""];
  const bool isPercent = _numberStyle == NSNumberFormatterPercentStyle;
  if (isPercent && ![string hasSuffix:@"%"]) return nil;
  const TextView text = viewOf(string);
  size_t end = 0;
  if (const auto whole = scanInteger<long long>(text, end); whole && end == text.length()) return @(*whole);
  const std::optional<double> value = scanDouble(text, end = 0);
  return value && end + isPercent == text.length() ? @(*value / (isPercent ? 100 : 1)) : nil;
}

@end

@implementation NSByteCountFormatter

+ (NSString*)stringFromByteCount:(long long)count countStyle:(NSByteCountFormatterCountStyle)style {
  if (count == 0) return @"Zero KB";
  if (count == 1) return @"1 byte";
  static constexpr std::pair<const char*, size_t> unitsAndDigits[] = {{"bytes", 0}, {"KB", 0}, {"MB", 1}, {"GB", 2},
                                                                      {"TB", 2},    {"PB", 2}, {"EB", 2}};
  const int step =
      style == NSByteCountFormatterCountStyleMemory || style == NSByteCountFormatterCountStyleBinary ? 1024 : 1000;
  long double value = count;
  const auto* unit = unitsAndDigits;
  for (; std::abs(std::round(value)) >= step; ++unit) value /= step;
  return stringWith(fmt::format("{} {}", decimal(value, 0, unit->second, ","), unit->first));
}

- (NSString*)stringFromByteCount:(long long)count {
  return [self.class stringFromByteCount:count countStyle:_countStyle];
}

@end
