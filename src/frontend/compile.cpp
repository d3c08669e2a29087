#include "frontend/compile.hpp"

#include "frontend/attributes.hpp"
#include "frontend/bundle.hpp"
#include "frontend/checks.hpp"
#include "frontend/describe.hpp"
#include "frontend/emit.hpp"
#include "frontend/interrupt.hpp"
#include "frontend/normalize.hpp"
#include "frontend/session.hpp"
#include "ir/type_names.hpp"
#include "support/apple_gpu.hpp"
#include "support/error.hpp"
#include "support/run_compiler.hpp"

#include <clang/AST/Attr.h>
#include <clang/Frontend/PreprocessorOutputOptions.h>
#include <clang/Frontend/Utils.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

namespace metalloid::frontend {
namespace {

using Work = std::function<std::string(Session&, Emitter&, Dialect)>;

// Errors in a source, with the dialects in which they may not be there.
struct SourceErrors : Error {
  SourceErrors(const Error& error, const TokenFacts& facts)
      : Error(error), hasOptionalName(facts.hasOptionalName), namesInt8(facts.namesInt8),
        namesTexture(facts.namesTexture) {}

  // They refer to this object's text.
  std::vector<Dialect> remedies() const {
    std::vector<Dialect> all;
    if (hasOptionalName) all.push_back({.hidesOptionalNames = true});
    if (hasOptionalName && namesTexture) all.push_back({.hidesOptionalNames = true, .clashes = what()});
    if (namesInt8) all.push_back({.int8IsChar = true});
    if (hasOptionalName && namesInt8) all.push_back({.int8IsChar = true, .hidesOptionalNames = true});
    return all;
  }

  bool hasOptionalName, namesInt8, namesTexture;
};

Compiled attempt(const std::string& source, const std::string& name, const Options& options, const Work& work,
                 Dialect dialect) {
  Compiled compiled;
  runCompiler("error", [&] {
    Session session(embeddedBundle(), StandardLibrary::Precompiled, source, name, options);
    auto owner = std::make_unique<Emitter>();
    Emitter& emitter = *owner;
    session.open([&](clang::CompilerInstance&) { return std::move(owner); });
    try {
      std::string output;
      runInterruptibly([&] { output = work(session, emitter, dialect); });
      compiled = session.result();
      compiled.library = std::move(output);
    } catch (const Error& error) {
      if (!session.clang().getDiagnostics().hasErrorOccurred() || session.portability().hasRefused()) throw;
      throw SourceErrors(error, session.facts());
    }
  });
  return compiled;
}

// Its place and its message.
std::pair<std::string, std::string> firstErrorIn(llvm::StringRef errors) {
  const auto [before, after] = errors.split("error: ");
  return {before.substr(before.rfind('\n') + 1).str(), after.split('\n').first.str()};
}

std::string int8Warning(llvm::StringRef errors, const Options& options) {
  const auto [place, message] = firstErrorIn(errors);
  return Portability(options).lineFor(
      place, "int8_t is taken as char in this source. In Metal it is signed char, and then: " + message);
}

// Whatever a source's code on textures holds, its kernels on buffers run.
std::optional<Compiled> withoutTextures(const SourceErrors& errors, llvm::function_ref<Compiled(Dialect)> attemptIn) {
  const auto [place, message] = firstErrorIn(errors.what());
  const std::string error = place + message;
  std::vector<Dialect> dialects(1);
  llvm::append_range(dialects, errors.remedies());
  for (Dialect& dialect : dialects) try {
      dialect.textureError = error;
      Compiled compiled = attemptIn(dialect);
      compiled.warnings.insert(0, fmt::format("{}warning: {}, so all code on textures is left out\n", place, message));
      return compiled;
    } catch (const SourceErrors&) {
      continue;
    }
  return std::nullopt;
}

// Programs exist that mix char with int8_t in pointers, vectors and templates, or that declare a name which the library
// has too, so such a source gets further tries.
Compiled withSession(const std::string& source, const std::string& name, const Options& options, const Work& work) {
  try {
    return attempt(source, name, options, work, {});
  } catch (const SourceErrors& first) {
    std::string withSignedChar = first.what();
    for (const Dialect dialect : first.remedies()) {
      try {
        Compiled compiled = attempt(source, name, options, work, dialect);
        if (dialect.int8IsChar)
          compiled.warnings.insert(0, int8Warning(dialect.hidesOptionalNames ? withSignedChar : first.what(), options));
        return compiled;
      } catch (const SourceErrors& error) {
        if (!dialect.int8IsChar) withSignedChar = error.what();
      }
    }
    if (first.namesTexture)
      if (auto compiled =
              withoutTextures(first, [&](Dialect each) { return attempt(source, name, options, work, each); }))
        return *compiled;
    throw Error(first.what());
  }
}

// The host knows an instance for int8_t as one for char, unless that name is taken.
void nameInt8AsChar(std::vector<Kernel>& kernels) {
  llvm::StringSet<> taken;
  for (const Kernel& kernel : kernels) taken.insert(kernel.info.name);
  for (Kernel& kernel : kernels)
    if (std::string name = ir::withInt8AsChar(kernel.info.name);
        !findAttribute(*kernel.function, hostNameAttribute) && taken.insert(name).second)
      kernel.info.name = std::move(name);
}

Program analyze(Session& session, const Emitter& emitter, Dialect dialect) {
  session.parse(clang::TU_Complete, dialect);
  // Checking can load more of the standard library, which adds to the emitter's list.
  const Annotated annotated =
      checkProgram(session.clang().getASTContext(), emitter.declarations().vec(), session.facts().threadSigils);
  Program program{readKernels(annotated.entryPoints), annotated.functionConstants,
                  readFunctionConstants(annotated.functionConstants), readProgramInputs(annotated.programInputs),
                  readVisibleFunctions(annotated.visibleFunctions)};
  session.requireNoErrors();
  checkPortability(session.portability(), emitter.declarations().vec(), session.facts().threadSigils);
  session.portability().publish();
  session.requireNoErrors();
  if (session.facts().namesInt8) nameInt8AsChar(program.kernels);
  // Clang would copy them into the code.
  for (clang::Decl* declaration : annotated.all) declaration->dropAttr<clang::AnnotateAttr>();
  return program;
}

} // namespace

unsigned defaultLanguageVersion() { return isAppleGpuChosen() ? 400 : 320; }

Compiled compile(const std::string& source, const std::string& name, const Options& options) {
  return withSession(source, name, options, [&](Session& session, Emitter& emitter, Dialect dialect) {
    Program program = analyze(session, emitter, dialect);
    llvm::LLVMContext context;
    const auto module = emitter.emit(session.clang(), context, program);
    session.requireNoErrors();
    normalize(*module, options);

    ir::Unit unit{.name = name, .constants = std::move(program.constants)};
    for (Kernel& kernel : program.kernels) {
      ir::KernelInfo& info = unit.kernels.emplace_back(std::move(kernel.info));
      if (info.maxThreadsPerThreadgroup == 0) info.maxThreadsPerThreadgroup = options.maxThreadsPerThreadgroup;
      if (info.requiredThreadsPerThreadgroup[0] == 0)
        info.requiredThreadsPerThreadgroup = options.requiredThreadsPerThreadgroup;
    }
    if (options.recordSources) unit.sources = session.userSources();
    for (const VisibleFunction& visible : program.visibleFunctions)
      markVisible(*module, visible.symbol, visible.name, unit);
    describe(*module, unit);
    llvm::SmallVector<char, 0> bitcode;
    llvm::BitcodeWriter writer(bitcode);
    writer.writeModule(*module);
    writer.writeStrtab();
    unit.bitcode = {bitcode.data(), bitcode.size()};
    return ir::writeContainer(ir::ContainerKind::Object, {&unit, 1});
  });
}

Compiled check(const std::string& source, const std::string& name, const Options& options) {
  return withSession(source, name, options, [](Session& session, Emitter& emitter, Dialect dialect) {
    analyze(session, emitter, dialect);
    return std::string();
  });
}

Compiled preprocess(const std::string& source, const std::string& name, const Options& options,
                    const Printing& printing) {
  return withSession(source, name, options, [&](Session& session, Emitter&, Dialect) {
    clang::PreprocessorOutputOptions output;
    output.ShowCPP = !printing.macrosOnly;
    output.ShowMacros = printing.macrosOnly;
    output.ShowLineMarkers = printing.lineMarkers;
    output.ShowComments = printing.comments;
    std::string text;
    llvm::raw_string_ostream stream(text);
    clang::DoPrintPreprocessedInput(session.clang().getPreprocessor(), &stream, output);
    return text;
  });
}

} // namespace metalloid::frontend
