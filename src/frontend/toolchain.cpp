// The commands `metal` and `metallib`. They live in the library so that LLVM is linked once.
#include "frontend/command_line.hpp"
#include "frontend/limits.hpp"
#include "ir/dynamic_linking.hpp"
#include "support/error.hpp"
#include "support/file.hpp"
#include "support/sarif.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include <filesystem>

namespace metalloid::frontend {
namespace {

namespace fs = std::filesystem;
using Arguments = std::span<const std::string>;
using Action = CommandLine::Action;
using ir::Libraries;

constexpr std::string_view versionLine = "Metalloid " METALLOID_VERSION " (Metal Shading Language 4.0)\n";

constexpr std::string_view metalHelp = R"(Usage: metal [options] FILE...
Compiles .metal files, and links them with .air files into a .metallib. FILE may be - for standard input.

  -o FILE                 The output, or - for standard output (default: default.metallib)
  -c                      Compile each source to an .air, and do not link
  -E, -fsyntax-only       Only preprocess; only check
  -D NAME[=VALUE], -U NAME, -I FOLDER, -include FILE
  -dynamiclib, -install_name PATH, -L FOLDER, -l NAME
                          Make a dynamic library, or link with libNAME.metallib
  -std=metal4.0           The language version
  -fno-fast-math          Safe arithmetic and precise functions
  -fmetal-math-mode=fast|relaxed|safe, -fmetal-math-fp32-functions=fast|precise
  -fmetal-enable-logging  Let os_log print
  -frecord-sources        Keep the source text, for the checker's reports
  -MD, -MF FILE, -MT NAME Write the included files as a makefile rule
  -Wall, -Werror, -w      Warnings
  -Werror=portability     Refuse what Apple's compiler would refuse
  -fdiagnostics-format=sarif
)";

constexpr std::string_view metallibHelp = R"(Usage: metallib FILE... [-o OUTPUT]
Links .air files into a .metallib (default: default.metallib). FILE and OUTPUT may be - for the standard streams.
)";

std::string readInput(const std::string& path) {
  std::error_code ignored;
  if (fs::is_character_file(path, ignored) && path != "/dev/null") fail("cannot read '{}': it is a device", path);
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) fail("cannot read '{}': {}", path, buffer.getError().message());
  // One byte past the limit is enough to have a source refused.
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  return std::string(ir::looksCompiled(bytes) ? bytes : bytes.take_front(limits::fileBytes + 1));
}

void print(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size() || std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

void deliver(const std::string& path, std::string_view bytes) {
  path == "-" ? print(bytes) : writeOutput(path, {bytes});
}

std::shared_ptr<const ir::Library> openLibrary(const std::string& path, std::string bytes) try {
  return ir::Library::open(std::move(bytes));
} catch (const Error& error) {
  fail("{}: {}", path == "-" ? "standard input" : path, error.what());
}

std::string withExtension(const fs::path& path, const char* extension) {
  return fs::path(path).replace_extension(extension);
}

std::shared_ptr<const ir::Library> findLibrary(const std::string& name, std::span<const std::string> folders) {
  for (const fs::path folder : folders)
    if (const std::string path = folder / fmt::format("lib{}.metallib", name); fs::exists(path))
      return openLibrary(path, readInput(path));
  fail("-l{0}: no folder that -L names has lib{0}.metallib", name);
}

// The dynamic libraries among the parts stay apart, and are loaded when a pipeline is made.
std::string linkParts(Libraries parts, const CommandLine& line, const std::string& output) {
  for (const std::string& name : line.libraryNames) parts.push_back(findLibrary(name, line.libraryFolders));
  Libraries own, needed;
  for (const auto& part : parts) (ir::installName(*part) ? needed : own).push_back(part);
  const auto name = line.isDynamicLibrary ? std::optional(line.installName.value_or(output)) : std::nullopt;
  if (name || !needed.empty())
    for (auto& part : own) part = ir::Library::open(ir::linkDynamically(*part, needed, name));
  return ir::link(own);
}

// A compile has failed, and its diagnostics say why.
struct Diagnosed {};

class MetalCommand {
public:
  explicit MetalCommand(CommandLine line) : line_(std::move(line)) {
    if (llvm::StringRef(std::getenv("METALLOID_CHECK")) == "strict") line_.options.makeStrict();
  }

  // Whether all sources compiled.
  bool runAndReport() {
    bool compiled = true;
    try {
      run();
    } catch (const Diagnosed&) {
      compiled = false;
    }
    recordSarif(diagnostics_, diagnosticRule);
    if (line_.printsSarif) fmt::print(stderr, "{}", sarifOf(diagnostics_, diagnosticRule));
    return compiled;
  }

private:
  void run() {
    if (line_.action == Action::ShowHelp) return print(metalHelp);
    if (line_.action == Action::ShowVersion) return print(versionLine);
    if (line_.inputs.empty()) fail("no input files");
    std::error_code problem;
    if (!line_.workingFolder.empty()) fs::current_path(line_.workingFolder, problem);
    if (problem) fail("cannot work in '{}': {}", line_.workingFolder, problem.message());
    if (line_.action != Action::Link && line_.inputs.size() > 1 && !line_.output.empty())
      fail("-o names one file, but there is an output for each of the inputs");
    if (line_.action == Action::Link) return link();
    for (const std::string& input : line_.inputs) translate(input);
  }

  void diagnose(std::string_view messages) {
    diagnostics_ += messages;
    if (!line_.printsSarif) fmt::print(stderr, "{}", messages);
  }

  std::string outputOr(const std::string& fallback) const { return line_.output.empty() ? fallback : line_.output; }

  void link() {
    Libraries parts;
    for (const std::string& input : line_.inputs) {
      std::string bytes = readInput(input);
      const bool isCompiled = ir::looksCompiled(bytes) || input.ends_with(".air") || input.ends_with(".metallib");
      parts.push_back(openLibrary(input, isCompiled ? std::move(bytes) : process(input, bytes)));
    }
    const std::string output = outputOr("default.metallib");
    finish(output, linkParts(std::move(parts), line_, output));
  }

  void translate(const std::string& input) {
    dependencies_.clear();
    const std::string source = readInput(input), object = withExtension(fs::path(input).filename(), ".air");
    if (ir::looksCompiled(source)) fail("'{}' is already compiled, and can only be linked", input);
    const std::string result = process(input, source);
    if (line_.action == Action::Compile) finish(outputOr(object), result);
    if (line_.action == Action::Preprocess) finish(outputOr("-"), result);
    if (line_.action == Action::ListDependencies)
      write(line_.dependencyFile.empty() ? outputOr("-") : line_.dependencyFile, rule(object));
  }

  std::string process(const std::string& input, const std::string& source) try {
    const std::string name = input == "-" ? "<stdin>" : input;
    Compiled compiled = line_.action >= Action::Preprocess ? preprocess(source, name, line_.options, line_.printing)
                        : line_.action == Action::Check    ? check(source, name, line_.options)
                                                           : compile(source, name, line_.options);
    if (line_.showsIncludes) fmt::print(stderr, "{}", compiled.includeTree);
    diagnose(compiled.warnings);
    if (input != "-") dependencies_.push_back(input);
    dependencies_.insert(dependencies_.end(), compiled.includedFiles.begin(), compiled.includedFiles.end());
    return std::move(compiled.library);
  } catch (const Error& error) {
    diagnose(llvm::StringRef(error.what()).rtrim().str() + "\n");
    throw Diagnosed();
  }

  void protectSources(const std::string& output) const {
    std::error_code ignored;
    for (const std::string& source : dependencies_)
      if (fs::equivalent(source, output, ignored)) fail("the output would overwrite the source '{}'", source);
  }

  void write(const std::string& output, std::string_view bytes) const {
    protectSources(output);
    deliver(output, bytes);
  }

  void finish(const std::string& output, std::string_view bytes) const {
    protectSources(output);
    if (line_.writesDependencies) {
      const std::string named = output == "-" ? fs::path(line_.inputs.front()).filename().string() : output;
      write(line_.dependencyFile.empty() ? withExtension(named, ".d") : line_.dependencyFile, rule(output));
    }
    deliver(output, bytes);
  }

  std::string rule(const std::string& target) const {
    std::string text = (line_.dependencyTarget.empty() ? quoteForMake(target) : line_.dependencyTarget) + ":", phony;
    for (const std::string& file : dependencies_) {
      text += " \\\n  " + quoteForMake(file);
      if (line_.addsPhonyTargets && &file != &dependencies_.front()) phony += quoteForMake(file) + ":\n";
    }
    return text + "\n" + phony;
  }

  CommandLine line_;
  std::vector<std::string> dependencies_;
  std::string diagnostics_;
};

void metallib(Arguments arguments) {
  const CommandLine line = parseCommandLine(arguments);
  if (line.action == Action::ShowHelp) return print(metallibHelp);
  if (line.action == Action::ShowVersion) return print(versionLine);
  if (line.inputs.empty()) fail("no input files");
  Libraries parts;
  for (const std::string& input : line.inputs) parts.push_back(openLibrary(input, readInput(input)));
  const std::string output = line.output.empty() ? "default.metallib" : line.output;
  deliver(output, linkParts(std::move(parts), line, output));
}

int run(Arguments command) {
  try {
    if (command[0] != "metallib") return MetalCommand(parseCommandLine(command.subspan(1))).runAndReport() ? 0 : 1;
    metallib(command.subspan(1));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: error: {}\n", command[0], error.what());
  }
  return 1;
}

} // namespace
} // namespace metalloid::frontend

// Not a public interface: only the two executables call it. argv[0] is the command's bare name.
extern "C" [[gnu::visibility("default")]] int metalloid_toolchain_main(int argc, char** argv) {
  return metalloid::frontend::run(std::vector<std::string>(argv, argv + argc));
}
