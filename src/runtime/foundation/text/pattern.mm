#include "foundation/text/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

namespace metalloid::runtime {
namespace {

PCRE2_SPTR unitsOf(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.data()); }

std::string messageOf(int problem) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(problem, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

bool continuesCharacter(char byte) { return (byte & 0xC0) == 0x80; }

// A copy of the part to search, since a visitor may change the string. Its UTF-8 is always valid.
class Subject {
public:
  Subject(TextView text, NSRange range) : text_(text, range.location, range.length), location_(range.location) {
    if (text_.view().isAscii()) return;
    indices_.push_back(0);
    // Only a character of four bytes is two UTF-16 units.
    for (const char byte : bytes())
      indices_.push_back(indices_.back() + !continuesCharacter(byte) + (uint8_t(byte) >= 0xF0));
  }

  std::string_view bytes() const { return text_.view().utf8; }

  NSRange rangeOf(size_t start, size_t end) const {
    return start == PCRE2_UNSET ? noRange : NSMakeRange(location_ + indexOf(start), indexOf(end) - indexOf(start));
  }

  size_t afterCharacterAt(size_t offset) const {
    for (++offset; offset < bytes().size() && continuesCharacter(bytes()[offset]);) ++offset;
    return offset;
  }

private:
  size_t indexOf(size_t offset) const { return indices_.empty() ? offset : indices_[offset]; }

  Text text_;
  size_t location_;
  std::vector<size_t> indices_;
};

} // namespace

Pattern::Pattern(TextView text, NSRegularExpressionOptions options) {
  uint32_t flags = PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C;
  if (options & NSRegularExpressionCaseInsensitive) flags |= PCRE2_CASELESS;
  if (options & NSRegularExpressionAllowCommentsAndWhitespace) flags |= PCRE2_EXTENDED;
  if (options & NSRegularExpressionDotMatchesLineSeparators) flags |= PCRE2_DOTALL;
  if (options & NSRegularExpressionAnchorsMatchLines) flags |= PCRE2_MULTILINE;
  if (options & NSRegularExpressionIgnoreMetacharacters) flags = (flags & (PCRE2_UTF | PCRE2_CASELESS)) | PCRE2_LITERAL;
  const std::shared_ptr<pcre2_compile_context> context(pcre2_compile_context_create(nullptr),
                                                       pcre2_compile_context_free);
  pcre2_set_newline(context.get(), PCRE2_NEWLINE_ANY);
  int problem = 0;
  size_t offset = 0;
  code_.reset(pcre2_compile(unitsOf(text.utf8), text.utf8.size(), flags, &problem, &offset, context.get()),
              pcre2_code_free);
  if (!code_) fail("The pattern “{}” is invalid: {}", text.utf8, messageOf(problem));
}

size_t Pattern::groupCount() const {
  uint32_t count = 0;
  pcre2_pattern_info(code_.get(), PCRE2_INFO_CAPTURECOUNT, &count);
  return count;
}

std::optional<size_t> Pattern::groupNamed(NSString* name) const {
  const int group = pcre2_substring_number_from_name(code_.get(), unitsOf(textOf(name)));
  return group > 0 ? std::optional<size_t>(group) : std::nullopt;
}

void Pattern::forEachMatch(TextView text, NSRange range, NSMatchingOptions options, const Visit& visit) const {
  const Subject subject(text, range);
  const std::string_view bytes = subject.bytes();
  const uint32_t flags = PCRE2_NO_UTF_CHECK | (options & NSMatchingAnchored ? PCRE2_ANCHORED : 0);
  const size_t count = groupCount() + 1;
  const std::shared_ptr<pcre2_match_data> match(pcre2_match_data_create(count, nullptr), pcre2_match_data_free);
  for (size_t start = 0; start <= bytes.size();) {
    const int result = pcre2_match(code_.get(), unitsOf(bytes), bytes.size(), start, flags, match.get(), nullptr);
    if (result == PCRE2_ERROR_NOMATCH) return;
    if (result < 0) raiseException(NSInvalidArgumentException, messageOf(result), "NSRegularExpression");
    const size_t* offsets = pcre2_get_ovector_pointer(match.get());
    std::vector<NSRange> ranges(count);
    for (size_t i = 0; i < count; ++i) ranges[i] = subject.rangeOf(offsets[2 * i], offsets[2 * i + 1]);
    if (!visit(ranges)) return;
    start = offsets[1] > offsets[0] ? offsets[1] : subject.afterCharacterAt(offsets[1]);
  }
}

} // namespace metalloid::runtime
