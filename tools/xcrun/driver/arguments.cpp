#include "driver/arguments.hpp"

#include "driver/link.hpp"
#include "support/error.hpp"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Program.h>

namespace metalloid::sdk {
namespace {

using Kind = Argument::Kind;

std::vector<const char*> pointersTo(const Words& words) {
  std::vector<const char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), [](const std::string& word) { return word.c_str(); });
  return pointers;
}

// A word such as @loader_path, which names no file, stays.
Words withResponseFilesRead(const Words& words) {
  llvm::BumpPtrAllocator memory;
  auto pointers = llvm::to_vector(pointersTo(words));
  llvm::cl::ExpansionContext context(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error problem = context.expandResponseFiles(pointers)) fail("{}", toString(std::move(problem)));
  return {pointers.begin(), pointers.end()};
}

std::vector<Argument> splitAsClangDoes(const Words& words) {
  const std::vector<const char*> pointers = pointersTo(words);
  const llvm::opt::InputArgList line(pointers.data(), pointers.data() + pointers.size());
  std::vector<Argument> arguments;
  for (unsigned next = 0; next < words.size();) {
    const unsigned first = next;
    const auto parsed =
        clang::getDriverOptTable().ParseOneArg(line, next, llvm::opt::Visibility(clang::options::ClangOption));
    if (!parsed) fail("argument to '{}' is missing", words[first]);
    const bool isInput = parsed->getOption().getKind() == llvm::opt::Option::InputClass;
    arguments.push_back({.kind = isInput ? Kind::Input : Kind::ForCompiler,
                         .name = parsed->getSpelling().str(),
                         .values = {parsed->getValues().begin(), parsed->getValues().end()},
                         .typed = {words.begin() + first, words.begin() + next}});
  }
  return arguments;
}

} // namespace

Arguments::Arguments(const Words& words) {
  std::string language = "none";
  for (const Argument& argument : splitAsClangDoes(withResponseFilesRead(words))) {
    if (argument.name == "-x")
      language = argument.values[0];
    else if (argument.kind != Kind::Input)
      addOption(argument);
    else if (valuesAwaited_ > 0)
      addLinkerWord(argument.name);
    else if (!argument.name.empty())
      list_.push_back({.kind = Kind::Input, .name = argument.name, .language = language});
  }
  if (valuesAwaited_ > 0) fail("the linker's last option lacks a value");
}

void Arguments::addOption(const Argument& option) {
  Words forLinker;
  if (option.name == "-Wl," || option.name == "-Xlinker")
    forLinker = withResponseFilesRead(option.values);
  else if (option.name != "-U" && valueCountInApplesLinker(option.typed[0]))
    forLinker = option.typed;
  else if (option.name == "-l")
    forLinker = {"-l" + option.values[0]};
  else
    list_.push_back(option);
  // Besides what it tells the linker, this makes every source Objective-C, as -Wl,-ObjC does not.
  if (option.name == "-ObjC") list_.push_back(option);
  for (const std::string& word : forLinker) addLinkerWord(word);
}

void Arguments::addLinkerWord(const std::string& word) {
  if (valuesAwaited_ > 0) {
    --valuesAwaited_;
    std::ranges::find(list_.rbegin(), list_.rend(), Kind::ForLinker, &Argument::kind)->values.push_back(word);
    return;
  }
  valuesAwaited_ = valueCountInApplesLinker(word).value_or(0);
  list_.push_back({.kind = Kind::ForLinker, .name = word});
}

bool Arguments::has(std::initializer_list<std::string_view> options) const {
  return std::ranges::any_of(list_, [&](const Argument& given) { return llvm::is_contained(options, given.name); });
}

bool Arguments::hasForCompiler(std::initializer_list<std::string_view> options) const {
  return std::ranges::any_of(list_, [&](const Argument& given) {
    return given.kind == Kind::ForCompiler && llvm::is_contained(options, given.name);
  });
}

Words Arguments::valuesOf(std::initializer_list<std::string_view> options) const {
  Words values;
  for (const Argument& given : list_)
    if (llvm::is_contained(options, given.name)) llvm::append_range(values, given.values);
  return values;
}

Words withinSystemLimits(const Words& words) {
  if (llvm::sys::commandLineFitsWithinSystemLimits("clang", pointersTo(words))) return words;
  std::string text;
  llvm::raw_string_ostream file(text);
  for (const std::string& word : words) {
    llvm::sys::printArg(file, word, /*Quote=*/true);
    file << '\n';
  }
  return {"@" + inheritedFile(text)};
}

} // namespace metalloid::sdk
