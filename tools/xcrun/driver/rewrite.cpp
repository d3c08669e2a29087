#include "driver/rewrite.hpp"

#include "driver/assembly.hpp"
#include "driver/frameworks.hpp"
#include "driver/link.hpp"
#include "driver/processor.hpp"
#include "driver/sources.hpp"

#include <llvm/ADT/StringExtras.h>

namespace metalloid::sdk {
namespace {

using Kind = Argument::Kind;

enum class Role { Source, Header, Assembly, Other };

Role roleOf(const Argument& input) {
  const auto isAmong = [extension = fs::path(input.name).extension().native()](llvm::StringRef extensions) {
    return llvm::is_contained(llvm::split(extensions, ' '), extension);
  };
  if (input.language.ends_with("-header")) return Role::Header;
  if (input.language.starts_with("assembler")) return Role::Assembly;
  if (input.language != "none" || isAmong(".c .m .mm .M .cc .cp .cpp .cxx .c++ .C .CPP")) return Role::Source;
  if (isAmong(".h .hh .hpp .hxx .H")) return Role::Header;
  return isAmong(".s .S") ? Role::Assembly : Role::Other;
}

bool isApple(llvm::StringRef target) {
  return target.contains("-apple") || target.contains("-darwin") || target.contains("-macos");
}

// Code for another machine, such as WebAssembly, has nothing to do with the SDK.
bool compilesForAnotherMachine(const Arguments& arguments) {
  const Words targets = arguments.valuesOf({"-target", "--target="});
  return !targets.empty() && !isApple(targets.back()) && !isThisMachine(targets.back());
}

bool links(const Arguments& arguments) {
  if (arguments.hasForCompiler(
          {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--analyze", "--precompile", "-emit-ast"}))
    return false;
  return llvm::any_of(arguments, [](const Argument& argument) {
    return argument.kind == Kind::Input ? roleOf(argument) != Role::Header : argument.name.starts_with("-l");
  });
}

bool hasObjectiveC(const Arguments& arguments) {
  return llvm::any_of(arguments, [](const Argument& argument) {
    const llvm::StringRef name = argument.name;
    if (argument.kind != Kind::Input) return argument.kind == Kind::ForCompiler && name.starts_with("-ObjC");
    return argument.language.starts_with("objective-c") || name.ends_with_insensitive(".m") || name.ends_with(".mm");
  });
}

bool usesPrecompiledHeader(const Arguments& arguments) {
  if (arguments.has({"-include-pch"}) || llvm::is_contained(arguments.valuesOf({"-Xclang"}), "-include-pch"))
    return true;
  return llvm::any_of(arguments.valuesOf({"-include"}), [](const std::string& header) {
    return fs::exists(header + ".pch") || fs::exists(header + ".gch");
  });
}

// Whether the option chooses among Apple's machines, systems or libraries.
bool isForAppleAlone(const Argument& option) {
  const llvm::StringRef name = option.name, first = option.typed[0];
  if (name == "-target" || name == "--target=") return isApple(option.values[0]);
  // An SDK holds the C library's headers, and what `xcrun --show-sdk-path` names does not.
  if (name == "-isysroot" || name.starts_with("--sysroot"))
    return !fs::exists(fs::path(option.values[0]) / "usr/include/features.h");
  if (name.starts_with("-m") && name.ends_with("-version-min=")) return true;
  if (choosesAnotherProcessor(first)) return true;
  const std::initializer_list<llvm::StringRef> prefixes = {
      "-stdlib=libc++",      "--stdlib=libc++",   "-mtargetos=",        "-Xarch_",
      "-fobjc-link-runtime", "-index-store-path", "-fveclib=Accelerate"};
  return llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return first.starts_with(prefix); });
}

// What Apple's Clang does unasked. These come first, so that the line's own options override them.
Words defaultsFor(const Arguments& arguments) {
  Words words = {"-fobjc-runtime=macosx-11.0", "-fblocks", "-fPIC", "-Xclang", "-fnative-half-arguments-and-returns"};
  llvm::append_range(words, processorDefaults(arguments));
  if (arguments.has({"-fmodules"})) llvm::append_values(words, "-fno-cxx-modules", "-DMETALLOID_MODULES");
  // A new Clang refuses what the compilers that most programs were written with only warn of.
  if (!llvm::is_contained(arguments.valuesOf({"-W"}), "error"))
    for (const char* lapse :
         {"implicit-function-declaration", "implicit-int", "incompatible-pointer-types", "int-conversion"})
      words.push_back(std::string("-Wno-error=") + lapse);
  return words;
}

class Rewriter {
public:
  Rewriter(const Layout& layout, int clangVersion, const Arguments& arguments)
      : layout_(layout), arguments_(arguments), hasObjectiveC_(hasObjectiveC(arguments)) {
    if (links(arguments)) linker_.emplace(layout, clangVersion, arguments);
  }

  Words run() {
    addQuietly(defaultsFor(arguments_));
    if (linker_) add(linker_->opening());
    for (const Argument& argument : arguments_) {
      if (argument.kind == Kind::Input && roleOf(argument) == Role::Assembly)
        addAssembly(argument);
      else if (argument.kind == Kind::Input && roleOf(argument) != Role::Other)
        addSource(argument);
      else if (argument.kind == Kind::ForCompiler)
        addOption(argument);
      else
        addForLinker(argument);
    }
    // There uint64_t is printed with %llu, which works here too, and no narrower switch spares it a warning.
    if (hasObjectiveC_ || arguments_.has({"-framework"})) addQuietly({"-Wno-format"});
    if (!arguments_.has({"-nostdinc"})) addHeaders();
    if (linker_) add(linker_->closing());
    return line_;
  }

private:
  void add(const Words& words) { llvm::append_range(line_, words); }

  // For options that some lines have no use for.
  void addQuietly(const Words& words) {
    line_.emplace_back("--start-no-unused-arguments");
    add(words);
    line_.emplace_back("--end-no-unused-arguments");
  }

  void setLanguage(const std::string& language) {
    if (std::exchange(language_, language) != language) add({"-x", language});
  }

  void addOption(const Argument& option) {
    if (option.name == "-F" || option.name == "-ObjC") return addQuietly(option.typed);
    if (!isForAppleAlone(option)) add(option.typed);
  }

  void addForLinker(const Argument& argument) {
    if (!linker_ && argument.kind != Kind::Input) return;
    const Words words = linker_ ? linker_->translate(argument) : Words{argument.name};
    if (!words.empty() && !words[0].starts_with('-')) setLanguage("none");
    add(words);
  }

  void addAssembly(const Argument& input) {
    const auto ported = portedAssembly(Source(input.name).text);
    if (ported) add(optionsToReplace(input.name, *ported));
    setLanguage(ported ? "assembler-with-cpp" : input.language);
    add({input.name});
  }

  void addSource(const Argument& input) {
    const Source source(input.name);
    checkImports(source.includes, arguments_);
    reachesCxxLibrary_ = reachesCxxLibrary_ || llvm::any_of(source.includes, mayReachCxxLibrary);
    add(optionsForLetterCase(layout_, source.includes));
    // Clang refuses a precompiled header if one of its files is replaced, as it is made or as it is used.
    if (roleOf(input) == Role::Source) port(source);
    if (roleOf(input) == Role::Source && hasObjectiveC_ && !usesPrecompiledHeader(arguments_))
      for (const Source& header : headersOf(source, arguments_)) {
        add(optionsForLetterCase(layout_, header.includes));
        port(header);
      }
    setLanguage(input.language);
    add({input.name});
  }

  void port(const Source& source) {
    std::string text = portedInlineAssembly(source.text).value_or(source.text);
    if (hasObjectiveC_) text = portedAvailability(text);
    if (text != source.text) add(optionsToReplace(source.path, text));
  }

  // These come last, so that a project's own copy of a header wins, and its precompiled header is read first.
  void addHeaders() {
    Words words;
    for (const char* folder : {"include", "wrappers", "metal-cpp"})
      llvm::append_values(words, "-isystem", layout_.sdk(folder));
    llvm::append_values(words, "-include", "metalloid/prelude.h");
    // Preprocessed text may be compiled again, and must not bring a second copy of the library then.
    if (reachesCxxLibrary_ && !arguments_.hasForCompiler({"-E", "-nostdinc++", "-ffreestanding"}))
      llvm::append_values(words, "-include", "metalloid/libcxx_habits.h");
    addQuietly(words);
  }

  const Layout& layout_;
  const Arguments& arguments_;
  bool hasObjectiveC_;
  std::optional<LinkTranslator> linker_;
  Words line_;
  std::string language_ = "none";
  bool reachesCxxLibrary_ = false;
};

} // namespace

Words rewriteForLinux(const Layout& layout, int clangVersion, const Words& words) {
  // These are Clang's inner programs, with options of their own.
  if (!words.empty() && words[0].starts_with("-cc1")) return words;
  const Arguments arguments(words);
  return compilesForAnotherMachine(arguments) ? words
                                              : withinSystemLimits(Rewriter(layout, clangVersion, arguments).run());
}

} // namespace metalloid::sdk
