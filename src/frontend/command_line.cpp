#include "frontend/command_line.hpp"

#include "support/error.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/VersionTuple.h>

namespace metalloid::frontend {
namespace {

using llvm::StringRef;
using Action = CommandLine::Action;

constexpr unsigned versions[] = {100, 110, 120, 200, 210, 220, 230, 240, 300, 310, 320, 400};

constexpr std::pair<StringRef, Action> actions[] = {
    {"-c", Action::Compile},          {"-fsyntax-only", Action::Check},  {"-E", Action::Preprocess},
    {"-M", Action::ListDependencies}, {"-MM", Action::ListDependencies}, {"--version", Action::ShowVersion},
    {"--help", Action::ShowHelp},     {"-help", Action::ShowHelp},       {"-h", Action::ShowHelp}};

// Libraries are optimised when they become pipelines, always keep their lines, and suit every device and system.
constexpr StringRef idlePrefixes[] = {"-O",
                                      "-g",
                                      "-fmodule",
                                      "-fvisibility=",
                                      "-fdiagnostics-",
                                      "-mios-",
                                      "-mtvos-",
                                      "-mtargetos=",
                                      "--target=",
                                      "-ftexture-write-rounding-mode=",
                                      "-ferror-limit="};
constexpr StringRef idleFlags[] = {"-v",
                                   "-MO",
                                   "-fno-inline",
                                   "-fpreserve-invariance",
                                   "-fimplicit-module-maps",
                                   "-fno-implicit-module-maps",
                                   "-fno-modules",
                                   "-fcolor-diagnostics",
                                   "-fno-color-diagnostics",
                                   "-fno-caret-diagnostics",
                                   "--driver-mode=metal",
                                   "-fno-unroll-loops",
                                   "-pedantic"};
constexpr StringRef idleWithValue[] = {"-target", "-isysroot", "-arch", "-serialize-diagnostics", "-index-store-path"};

unsigned languageNamed(StringRef name) {
  StringRef number = name;
  for (StringRef platform : {"macos-", "osx-", "ios-"}) number.consume_front(platform);
  llvm::VersionTuple version;
  if (!number.consume_front("metal") || version.tryParse(number)) fail("invalid value '{}' in '-std='", name.str());
  const unsigned value = version.getMajor() * 100 + version.getMinor().value_or(0) * 10;
  if (!llvm::is_contained(versions, value)) fail("'-std={}' is unsupported; the newest is metal4.0", name.str());
  return value;
}

// The newest language that both this release of macOS and the SDK have.
unsigned languageOf(StringRef release) {
  llvm::VersionTuple version;
  if (version.tryParse(release)) fail("invalid value '{}' in '-mmacosx-version-min='", release.str());
  if (version.getMajor() >= 26) return defaultLanguageVersion();
  constexpr unsigned fromMacOS10[] = {220, 230, 240, 300, 310, 320};
  return fromMacOS10[std::clamp(version.getMajor(), 10u, 15u) - 10];
}

size_t choose(StringRef argument, std::initializer_list<StringRef> choices) {
  const auto [name, value] = argument.split('=');
  const auto* found = llvm::find(choices, value);
  if (found == choices.end()) fail("invalid value '{}' in '{}='", value.str(), name.str());
  return found - choices.begin();
}

class Parser {
public:
  explicit Parser(std::span<const std::string> arguments) : rest_(arguments) {}

  CommandLine parse() && {
    while (!rest_.empty()) {
      argument_ = take();
      if (argument_ == "-" || !argument_.starts_with("-"))
        line_.inputs.push_back(argument_.str());
      else if (!readOutput() && !readIdle() && !readDependencies() && !readLanguage() && !readPreprocessor() &&
               !readLinking())
        fail("unknown argument '{}'", argument_.str());
    }
    if (standard_) line_.options.languageVersion = standard_;
    return std::move(line_);
  }

private:
  StringRef take() {
    if (rest_.empty()) fail("'{}' needs a value", argument_.str());
    return std::exchange(rest_, rest_.subspan(1)).front();
  }

  // Whether the argument is this option, whose value is joined to it or follows it.
  bool has(StringRef option) {
    if (!argument_.starts_with(option)) return false;
    value_ = argument_ == option && !option.ends_with("=") ? take() : argument_.drop_front(option.size());
    return true;
  }

  bool readIdle() {
    if (llvm::is_contained(idleWithValue, argument_)) return has(argument_);
    return llvm::is_contained(idleFlags, argument_) ||
           llvm::any_of(idlePrefixes, [&](StringRef prefix) { return argument_.starts_with(prefix); });
  }

  bool readOutput() {
    for (const auto& [flag, action] : actions) {
      if (argument_ != flag) continue;
      line_.action = std::max(line_.action, action);
      return true;
    }
    if (has("-o"))
      line_.output = value_;
    else if (has("-working-directory=") || has("-working-directory"))
      line_.workingFolder = value_;
    else if (argument_ == "-P")
      line_.printing.lineMarkers = false;
    else if (argument_ == "-C" || argument_ == "-CC")
      line_.printing.comments = true;
    else if (argument_ == "-dM")
      line_.printing.macrosOnly = true;
    else if (has("-fdiagnostics-format="))
      line_.printsSarif = value_ == "sarif";
    else if (argument_ == "-H")
      line_.showsIncludes = true;
    else if (argument_ == "-frecord-sources" || has("-frecord-sources="))
      line_.options.recordSources = true;
    else if (argument_ == "-w" || argument_.starts_with("-W"))
      line_.options.warningFlags.push_back(argument_.str());
    else
      return false;
    return true;
  }

  bool readDependencies() {
    if (argument_ == "-MD" || argument_ == "-MMD")
      line_.writesDependencies = true;
    else if (argument_ == "-MP")
      line_.addsPhonyTargets = true;
    else if (has("-MF"))
      line_.dependencyFile = value_;
    else if (has("-MT"))
      line_.dependencyTarget = value_;
    else if (has("-MQ"))
      line_.dependencyTarget = quoteForMake(value_);
    else
      return false;
    return true;
  }

  bool readLanguage() {
    Options& options = line_.options;
    if (has("-x")) {
      if (value_ != "metal") fail("the language '{}' is unsupported; only 'metal' is", value_.str());
    } else if (has("-std=")) {
      standard_ = languageNamed(value_);
    } else if (has("-mmacosx-version-min=") || has("-mmacos-version-min=")) {
      options.languageVersion = languageOf(value_);
    } else if (argument_ == "-ffast-math" || argument_ == "-fno-fast-math") {
      options.preciseFunctions = argument_ == "-fno-fast-math";
      options.mathMode = options.preciseFunctions ? MathMode::Safe : MathMode::Fast;
    } else if (has("-fmetal-math-mode=")) {
      options.mathMode = static_cast<MathMode>(choose(argument_, {"safe", "relaxed", "fast"}));
    } else if (has("-fmetal-math-fp32-functions=")) {
      options.preciseFunctions = choose(argument_, {"fast", "precise"}) != 0;
    } else if (has("-ffp-contract=")) {
      options.contraction = choose(argument_, {"off", "on", "fast"}) != 0;
    } else if (has("-fmax-total-threads-per-threadgroup=")) {
      if (value_.getAsInteger(10, options.maxThreadsPerThreadgroup)) fail("'{}' needs a number", argument_.str());
    } else if (argument_ == "-fmetal-enable-logging") {
      options.logging = true;
    } else {
      return false;
    }
    return true;
  }

  bool readLinking() {
    if (argument_ == "-dynamiclib")
      line_.isDynamicLibrary = true;
    else if (has("-install_name"))
      line_.installName = value_;
    else if (has("-L"))
      line_.libraryFolders.push_back(value_.str());
    else if (has("-l"))
      line_.libraryNames.push_back(value_.str());
    else
      return false;
    return true;
  }

  bool readPreprocessor() {
    Options& options = line_.options;
    if (has("-D")) {
      const auto [name, text] = value_.split('=');
      options.macros.emplace_back(name, value_.contains('=') ? text : "1");
      std::erase(options.undefinedMacros, name.str());
    } else if (has("-U")) {
      options.undefinedMacros.push_back(value_.str());
    } else if (has("-I") || has("-isystem") || has("-iquote")) {
      options.includeFolders.push_back(value_.str());
    } else if (has("-include")) {
      options.forcedIncludes.push_back(value_.str());
    } else {
      return false;
    }
    return true;
  }

  std::span<const std::string> rest_;
  StringRef argument_, value_;
  CommandLine line_;
  unsigned standard_ = 0;
};

} // namespace

CommandLine parseCommandLine(std::span<const std::string> arguments) { return Parser(arguments).parse(); }

std::vector<std::string> splitCommandLine(std::string_view line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

std::string quoteForMake(std::string_view path) {
  std::string quoted;
  for (char letter : path) {
    if (letter == ' ' || letter == '#') quoted += '\\';
    if (letter == '$') quoted += '$';
    quoted += letter;
  }
  return quoted;
}

} // namespace metalloid::frontend
