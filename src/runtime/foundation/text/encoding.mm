#include "foundation/text/encoding.hpp"

#include "foundation/text/characters.hpp"

#import <Foundation/NSString.h>
#include <iconv.h>
#include <llvm/Support/ConvertUTF.h>

namespace metalloid::runtime {
namespace {

const char* iconvName(NSStringEncoding encoding) {
  switch (encoding) {
  case NSASCIIStringEncoding: return "ASCII";
  case NSJapaneseEUCStringEncoding: return "EUC-JP";
  case NSISOLatin1StringEncoding: return "ISO-8859-1";
  case NSShiftJISStringEncoding: return "CP932";
  case NSISOLatin2StringEncoding: return "ISO-8859-2";
  case NSWindowsCP1250StringEncoding: return "CP1250";
  case NSWindowsCP1251StringEncoding: return "CP1251";
  case NSWindowsCP1252StringEncoding: return "CP1252";
  case NSMacOSRomanStringEncoding: return "MACINTOSH";
  case NSUTF16StringEncoding: return "UTF-16";
  case NSUTF16BigEndianStringEncoding: return "UTF-16BE";
  case NSUTF16LittleEndianStringEncoding: return "UTF-16LE";
  case NSUTF32StringEncoding: return "UTF-32";
  case NSUTF32BigEndianStringEncoding: return "UTF-32BE";
  case NSUTF32LittleEndianStringEncoding: return "UTF-32LE";
  default: return "unknown";
  }
}

std::optional<std::string> convert(std::string_view bytes, const std::string& from, const std::string& to) {
  const InPlainLocale locale;
  std::string result(4 * bytes.size() + 4, '\0');
  const iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (converter == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
  char *input = const_cast<char*>(bytes.data()), *output = result.data();
  size_t unread = bytes.size(), room = result.size();
  iconv(converter, &input, &unread, &output, &room);
  iconv_close(converter);
  if (unread > 0) return std::nullopt;
  result.resize(result.size() - room);
  return result;
}

} // namespace

std::optional<Text> decode(std::string_view bytes, size_t encoding) {
  if (encoding == NSUTF8StringEncoding) {
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    const auto* first = reinterpret_cast<const llvm::UTF8*>(bytes.data());
    return llvm::isLegalUTF8String(&first, first + bytes.size()) ? std::optional(Text(bytes)) : std::nullopt;
  }
  // macOS takes any byte as ASCII, and programs read sources with accents in their comments that way.
  if (encoding == NSASCIIStringEncoding || encoding == NSISOLatin1StringEncoding) {
    const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
    return Text(std::u16string(first, first + bytes.size()));
  }
  const std::optional<std::string> utf8 = convert(bytes, iconvName(encoding), "UTF-8");
  return utf8 ? std::optional(Text(*utf8)) : std::nullopt;
}

std::optional<std::string> encode(TextView text, size_t encoding, bool isLossy) {
  if (encoding == NSUTF8StringEncoding) return std::string(text.utf8);
  return convert(text.utf8, "UTF-8", iconvName(encoding) + std::string(isLossy ? "//TRANSLIT" : ""));
}

std::optional<std::string> encodeWithoutMark(TextView text, size_t encoding) {
  if (encoding == NSUTF16StringEncoding) return encode(text, NSUTF16LittleEndianStringEncoding);
  return encode(text, encoding == NSUTF32StringEncoding ? NSUTF32LittleEndianStringEncoding : encoding);
}

size_t guessEncoding(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF") ? NSUTF16StringEncoding : NSUTF8StringEncoding;
}

} // namespace metalloid::runtime
