#include "foundation/ids.hpp"

#import <Foundation/NSData.h>
#include <llvm/Support/Base64.h>

using namespace metalloid::runtime;

namespace {

id initDecoding(NSData* data, std::string digits, NSDataBase64DecodingOptions options) {
  if (options & NSDataBase64DecodingIgnoreUnknownCharacters)
    std::erase_if(digits, [](char c) { return c < 0 || (!std::isalnum(c) && c != '+' && c != '/' && c != '='); });
  std::vector<char> bytes;
  if (llvm::errorToBool(llvm::decodeBase64(digits, bytes))) return abandon(data);
  // The decoder drops zeros that end the data, so the padding gives the length.
  bytes.resize(digits.size() / 4 * 3 - std::ranges::count(digits, '='));
  return [data initWithBytes:bytes.data() length:bytes.size()];
}

std::string encoded(NSData* data, NSDataBase64EncodingOptions options) {
  std::string digits = llvm::encodeBase64(bytesOf(data));
  if (!(options & (NSDataBase64Encoding64CharacterLineLength | NSDataBase64Encoding76CharacterLineLength)))
    return digits;
  const size_t width = options & NSDataBase64Encoding64CharacterLineLength ? 64 : 76;
  const bool hasReturn = options & NSDataBase64EncodingEndLineWithCarriageReturn;
  const bool hasFeed = options & NSDataBase64EncodingEndLineWithLineFeed;
  const char* ending = hasReturn == hasFeed ? "\r\n" : hasReturn ? "\r" : "\n";
  std::string lines;
  for (size_t at = 0; at < digits.size(); at += width) lines.append(at > 0 ? ending : "").append(digits, at, width);
  return lines;
}

} // namespace

@implementation NSData (NSBase64)

- (instancetype)initWithBase64EncodedString:(NSString*)string options:(NSDataBase64DecodingOptions)options {
  return initDecoding(self, std::string(textOf(notNil(string, "string"))), options);
}

- (instancetype)initWithBase64EncodedData:(NSData*)data options:(NSDataBase64DecodingOptions)options {
  return initDecoding(self, std::string(bytesOf(notNil(data, "data"))), options);
}

- (NSString*)base64EncodedStringWithOptions:(NSDataBase64EncodingOptions)options {
  return stringWith(encoded(self, options));
}

- (NSData*)base64EncodedDataWithOptions:(NSDataBase64EncodingOptions)options {
  return dataWith(encoded(self, options));
}

@end
