// A compiled regular expression. PCRE2's syntax is close to ICU's, which macOS has, and it backtracks on the heap.
#pragma once

#include "foundation/ids.hpp"

#import <Foundation/NSRegularExpression.h>

struct pcre2_real_code_8;

namespace metalloid::runtime {

class Pattern {
public:
  // It is given the range of each group, the whole match first, and says whether to go on.
  using Visit = std::function<bool(const std::vector<NSRange>&)>;

  Pattern() = default;

  // Throws an Error that says what is wrong with the text.
  Pattern(TextView text, NSRegularExpressionOptions options);

  size_t groupCount() const;
  std::optional<size_t> groupNamed(NSString* name) const;

  // Raises an exception if a match needs too much backtracking.
  void forEachMatch(TextView text, NSRange range, NSMatchingOptions options, const Visit& visit) const;

private:
  std::shared_ptr<pcre2_real_code_8> code_;
};

} // namespace metalloid::runtime
