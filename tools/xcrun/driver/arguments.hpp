// A compiler's command line, as Apple's Clang and linker would read it.
#pragma once

#include "sdk/process.hpp"

#include <initializer_list>

namespace metalloid::sdk {

struct Argument {
  enum class Kind { Input, ForCompiler, ForLinker };

  Kind kind;
  std::string name; // an input's path, or an option without its values
  Words values;
  Words typed;          // of an option for the compiler
  std::string language; // of an input: what -x said, or "none"
};

class Arguments {
public:
  // Reads the response files too. However an option reaches the linker, through -Wl, -Xlinker or by itself, it becomes
  // one argument with its values.
  explicit Arguments(const Words& words);

  auto begin() const { return list_.begin(); }
  auto end() const { return list_.end(); }

  bool has(std::initializer_list<std::string_view> options) const;
  // For a name that the linker has too, with another meaning, as -S and -E.
  bool hasForCompiler(std::initializer_list<std::string_view> options) const;
  Words valuesOf(std::initializer_list<std::string_view> options) const;

private:
  void addOption(const Argument& option);
  void addLinkerWord(const std::string& word);

  std::vector<Argument> list_;
  unsigned valuesAwaited_ = 0; // by the last of the linker's options
};

// The words themselves, or a response file of them if the system would refuse so many.
Words withinSystemLimits(const Words& words);

} // namespace metalloid::sdk
