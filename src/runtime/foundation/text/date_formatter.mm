#include "foundation/ids.hpp"
#include "foundation/text/characters.hpp"
#include "foundation/values/date.hpp"

#import <Foundation/NSDateFormatter.h>

using namespace metalloid::runtime;

namespace {

// A run of one letter in a pattern, or else text that stands as it is.
struct Field {
  char letter = 0;
  size_t width = 0;
  std::string text;
};

std::vector<Field> fieldsOf(std::string_view pattern) {
  std::vector<Field> fields;
  bool isQuoted = false;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (pattern.substr(at).starts_with("''"))
      fields.push_back({.text = {pattern[at++]}});
    else if (c == '\'')
      isQuoted = !isQuoted;
    else if (isQuoted || c < 0 || !std::isalpha(c))
      fields.push_back({.text = {c}});
    else if (!fields.empty() && fields.back().letter == c)
      ++fields.back().width;
    else
      fields.push_back({c, 1});
  }
  return fields;
}

// The field in the terms of strftime and strptime, which have none for a fraction of a second.
std::string conversionOf(const Field& field) {
  const auto padded = [&](char letter) { return fmt::format("%{}{}", field.width == 1 ? "-" : "", letter); };
  switch (field.letter) {
  case 0: return field.text == "%" ? "%%" : field.text;
  case 'y':
  case 'Y': return field.width == 2 ? "%y" : "%Y";
  case 'M':
  case 'L': return field.width >= 4 ? "%B" : field.width == 3 ? "%b" : padded('m');
  case 'd': return padded('d');
  case 'D': return padded('j');
  case 'E': return field.width >= 4 ? "%A" : "%a";
  case 'H': return padded('H');
  case 'h': return padded('I');
  case 'm': return padded('M');
  case 's': return padded('S');
  case 'a': return "%p";
  case 'X':
  case 'x':
  case 'Z': return "%z";
  default: return "";
  }
}

std::string offsetText(const Field& field, long offset) {
  const long hours = std::abs(offset) / 3600, minutes = std::abs(offset) / 60 % 60;
  const char sign = offset < 0 ? '-' : '+';
  if (field.letter == 'z')
    return offset == 0 ? "GMT" : fmt::format("GMT{}{}", sign, hours) + (minutes ? fmt::format(":{:02}", minutes) : "");
  if (offset == 0 && (field.letter == 'X' || field.width == 5)) return "Z";
  const bool hasColon = field.width == 5 || (field.letter != 'Z' && field.width == 3);
  return fmt::format("{}{:02}{}{:02}", sign, hours, hasColon ? ":" : "", minutes);
}

bool isOffset(const Field& field) { return std::string_view("XxZz").find(field.letter) != std::string_view::npos; }

} // namespace

std::string metalloid::runtime::formatDate(NSDate* date, std::string_view pattern, NSTimeZone* zone) {
  // Half a microsecond makes up for the rounding of a fraction such as 0.123.
  const timespec moment = timespecOf([date dateByAddingTimeInterval:5e-7]);
  const long offset = [zone ?: NSTimeZone.localTimeZone secondsFromGMTForDate:date];
  const time_t local = moment.tv_sec + offset;
  tm parts{};
  gmtime_r(&local, &parts);
  std::string text;
  for (const Field& field : fieldsOf(pattern)) {
    char printed[32];
    if (field.letter == 'S')
      text += fmt::format("{:06}000", moment.tv_nsec / 1000).substr(0, field.width);
    else if (isOffset(field))
      text += offsetText(field, offset);
    else
      text.append(printed, strftime_l(printed, sizeof printed, conversionOf(field).c_str(), &parts, plainLocale()));
  }
  return text;
}

@implementation NSDateFormatter

+ (NSString*)localizedStringFromDate:(NSDate*)date
                           dateStyle:(NSDateFormatterStyle)dateStyle
                           timeStyle:(NSDateFormatterStyle)timeStyle {
  NSDateFormatter* formatter = [[self new] autorelease];
  formatter.dateStyle = dateStyle;
  formatter.timeStyle = timeStyle;
  return [formatter stringFromDate:date];
}

- (void)dealloc {
  [_dateFormat release];
  [_locale release];
  [_timeZone release];
  [super dealloc];
}

- (std::string)effectivePattern {
  if (_dateFormat) return std::string(textOf(_dateFormat));
  static constexpr const char* dates[] = {"", "M/d/yy", "MMM d, y", "MMMM d, y", "EEEE, MMMM d, y"};
  static constexpr const char* times[] = {"", "h:mm a", "h:mm:ss a", "h:mm:ss a z", "h:mm:ss a z"};
  const char* joint = !_dateStyle || !_timeStyle ? "" : _dateStyle == NSDateFormatterShortStyle ? ", " : " 'at' ";
  return fmt::format("{}{}{}", dates[checkedIndex(_dateStyle, std::size(dates))], joint,
                     times[checkedIndex(_timeStyle, std::size(times))]);
}

- (NSString*)stringFromDate:(NSDate*)date {
  return date ? stringWith(formatDate(date, self.effectivePattern, _timeZone)) : nil;
}

- (NSDate*)dateFromString:(NSString*)string {
  constexpr long unknown = LONG_MAX;
  tm parts{.tm_mday = 1, .tm_year = 100, .tm_gmtoff = unknown};
  double fraction = 0;
  std::string format;
  const char* rest = textOf(string).data();
  // The fields between fractions are read together, since an hour depends on the AM or PM after it.
  const auto readSoFar = [&] {
    return rest = strptime_l(rest, std::exchange(format, "").c_str(), &parts, plainLocale());
  };
  for (const Field& field : fieldsOf(self.effectivePattern)) {
    format += conversionOf(field);
    if (field.letter != 'S') continue;
    if (!readSoFar()) return nil;
    for (double unit = 0.1; isDigit(*rest); unit /= 10) fraction += unit * (*rest++ - '0');
  }
  if (!string || !readSoFar() || *rest) return nil;
  const long offset = parts.tm_gmtoff;
  NSDate* asIfUtc = [NSDate dateWithTimeIntervalSince1970:double(timegm(&parts)) + fraction];
  const auto shifted = [&](long seconds) { return [asIfUtc dateByAddingTimeInterval:double(-seconds)]; };
  if (offset != unknown) return shifted(offset);
  NSTimeZone* zone = _timeZone ?: NSTimeZone.localTimeZone;
  return shifted([zone secondsFromGMTForDate:shifted([zone secondsFromGMTForDate:asIfUtc])]);
}

@end

@implementation NSISO8601DateFormatter

- (instancetype)init {
  self = [super init];
  self.dateFormat = @"yyyy-MM-dd'T'HH:mm:ssXXX";
  self.timeZone = [NSTimeZone timeZoneForSecondsFromGMT:0];
  return self;
}

@end
