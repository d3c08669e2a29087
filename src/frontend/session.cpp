#include "frontend/session.hpp"

#include "frontend/bundle.hpp"
#include "frontend/interrupt.hpp"
#include "frontend/limits.hpp"
#include "frontend/messages.hpp"
#include "frontend/source_files.hpp"
#include "support/error.hpp"

#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Path.h>

namespace metalloid::frontend {
namespace {

using namespace clang;

thread_local Session* currentSession = nullptr;

constexpr const char* fixedArguments[] = {
    // The language.
    "-triple", "nvptx64-unknown-unknown", "-x", "c++", "-std=c++17", "-fno-rtti", "-fno-builtin", "-ffreestanding",
    "-flax-vector-conversions=none", "-ffloat16-excess-precision=none", "-fbfloat16-excess-precision=none",
    "-fconvergent-functions", "-fno-threadsafe-statics", "-fgnuc-version=4.2.1", "-fexperimental-strict-floating-point",
    // The preprocessor.
    "-nostdsysteminc", "-nobuiltininc", "-fno-validate-pch", "-fpch-instantiate-templates",
    "-disable-pragma-debug-crash",
    // The code, which is stored as it was written.
    "-O0", "-disable-O0-optnone", "-no-enable-noundef-analysis", "-fno-strict-return", "-fdebug-compilation-dir=/",
    "-debug-info-kind=line-tables-only", "-gsimple-template-names=simple", "-dwarf-version=5",
    // The messages. The warnings that are off are about what the rewriter writes, or what Metal allows.
    "-ferror-limit", "20", "-fno-diagnostics-show-line-numbers", "-Wno-duplicate-decl-specifier", "-Wno-gcc-compat",
    "-Wno-undefined-internal", "-Wno-c++20-extensions", "-Wno-c99-designator", "-Wno-unknown-warning-option",
    "-Wno-elaborated-enum-base", "-Wno-vla-cxx-extension", "-Werror=vla"};

std::vector<std::string> argumentsFor(const Options& options) {
  std::vector<std::string> arguments(std::begin(fixedArguments), std::end(fixedArguments));
  const bool safe = options.mathMode == MathMode::Safe;
  if (!safe) arguments.insert(arguments.end(), {"-mreassociate", "-freciprocal-math"});
  arguments.push_back(fmt::format("-ffp-contract={}", !options.contraction ? "off" : safe ? "on" : "fast"));
  arguments.insert(arguments.end(), {"-fbracket-depth", std::to_string(limits::nesting)});
  // Apple's compiler gives this warning unasked. Earlier releases did not, so -Werror alone must not refuse it.
  const auto asksForIt = [](llvm::StringRef flag) {
    return llvm::is_contained({"-Wall", "-Wmost", "-Weverything", "-Wuninitialized"}, flag);
  };
  if (llvm::none_of(options.warningFlags, asksForIt))
    arguments.insert(arguments.end(), {"-Wuninitialized", "-Wno-error=uninitialized",
                                       "-Wno-uninitialized-const-pointer", "-Wno-uninitialized-const-reference"});
  arguments.insert(arguments.end(), options.warningFlags.begin(), options.warningFlags.end());
  return arguments;
}

void defineMacros(PreprocessorOptions& preprocessor, StandardLibrary library, const Options& options) {
  if (library == StandardLibrary::AsText) {
    // These travel in the precompiled header.
    for (const char* name : {"__CUDA_ARCH__", "__NVPTX__", "__PTX__"}) preprocessor.addMacroUndef(name);
    for (const char* macro : {"__METAL_MACOS__", "__METAL_FAST_MATH__=1", "__METAL_PRECISE_MATH__=0"})
      preprocessor.addMacroDef(macro);
    preprocessor.addMacroDef(fmt::format("__METAL_MAYBE_FAST_MATH__={:d}", !options.preciseFunctions));
    if (!options.preciseFunctions) preprocessor.addMacroDef("__METAL_MATH_FP32_FUNCTIONS_FAST__");
    return;
  }
  preprocessor.addMacroDef(fmt::format("__METAL_VERSION__={}", options.languageVersion));
  if (options.languageVersion >= 300) preprocessor.addMacroDef("__METAL__");
  if (options.languageVersion >= 310) preprocessor.addMacroDef("__HAVE_BFLOAT__");
  if (options.languageVersion >= 400) preprocessor.addMacroDef("__HAVE_TENSOR__");
  if (options.mathMode == MathMode::Fast) preprocessor.addMacroDef("__FAST_MATH__");
  for (const auto& [name, value] : options.macros) preprocessor.addMacroDef(fmt::format("{}={}", name, value));
  for (const std::string& name : options.undefinedMacros) preprocessor.addMacroUndef(name);
  preprocessor.Includes = options.forcedIncludes;
}

IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemWith(std::string_view bundle, std::vector<FileLookup>& lookups) {
  auto bundled = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const BundledFile& file : readBundle(bundle))
    bundled->addFileNoOwn(file.path, 0, llvm::MemoryBufferRef(file.bytes, file.path));
  auto all = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(sourceFiles(lookups));
  all->pushOverlay(bundled);
  return all;
}

void requireReadable(std::string_view source, const std::string& name) {
  if (source.size() > limits::fileBytes)
    fail("{}: error: the source is larger than the limit of {} MiB", name, limits::fileBytes >> 20);
  const bool hasMark = source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF");
  if (hasMark || (source.size() >= 2 && (source[0] == '\0') != (source[1] == '\0')))
    fail("{}: error: the source is encoded as UTF-16; save it as UTF-8", name);
}

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(const SourceManager& manager, std::vector<ir::SourceFile>& sources, std::string& tree)
      : manager_(manager), sources_(sources), tree_(tree) {}

  void FileChanged(SourceLocation where, FileChangeReason reason, SrcMgr::CharacteristicKind kind, FileID) override {
    if (reason == ExitFile) --depth_;
    if (reason != EnterFile) return;
    const FileID id = manager_.getFileID(where);
    if (const auto file = manager_.getFileEntryRefForID(id); file && kind == SrcMgr::C_User) {
      const std::string name = file->getName().str();
      if (depth_ > 0) tree_ += fmt::format("{} {}\n", std::string(depth_, '.'), name);
      if (seen_.insert(name).second) sources_.push_back({name, manager_.getBufferData(id)});
    }
    ++depth_;
  }

private:
  const SourceManager& manager_;
  std::vector<ir::SourceFile>& sources_;
  std::string& tree_;
  llvm::StringSet<> seen_;
  size_t depth_ = 0;
};

// The session drives the parser itself, and uses an action only to set Clang up.
class Setup : public ASTFrontendAction {
public:
  explicit Setup(Session::MakeConsumer makeConsumer) : makeConsumer_(std::move(makeConsumer)) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& instance, StringRef) override {
    return makeConsumer_(instance);
  }

  Session::MakeConsumer makeConsumer_;
};

} // namespace

Session::Session(std::string_view bundle, StandardLibrary library, const std::string& source, const std::string& name,
                 const Options& options)
    : portability_(options) {
  requireReadable(source, name);
  const std::vector<std::string> arguments = argumentsFor(options);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  auto invocation = std::make_shared<CompilerInvocation>();
  DiagnosticOptions printing;
  DiagnosticsEngine early(DiagnosticIDs::create(), printing, new TextDiagnosticPrinter(diagnosticStream_, printing));
  if (!CompilerInvocation::CreateFromArgs(*invocation, pointers, early)) throw Error(messages());

  invocation->getFrontendOpts().Inputs = {FrontendInputFile(name, Language::CXX)};
  invocation->getCodeGenOpts().MainFileName = llvm::sys::path::filename(name);
  PreprocessorOptions& preprocessor = invocation->getPreprocessorOpts();
  preprocessor.addRemappedFile(name, llvm::MemoryBuffer::getMemBuffer(source, name).release());
  defineMacros(preprocessor, library, options);
  HeaderSearchOptions& search = invocation->getHeaderSearchOpts();
  for (const std::string& folder : options.includeFolders) search.AddPath(folder, clang::frontend::Angled, false, true);
  if (library == StandardLibrary::Precompiled) {
    preprocessor.ImplicitPCHInclude = precompiledPath(options.preciseFunctions);
    search.AddPath(loadedFolder, clang::frontend::System, false, true);
  }
  search.AddPath(headerFolder, clang::frontend::System, false, true);

  clang_ = std::make_unique<CompilerInstance>(std::move(invocation));
  clang_->setVirtualFileSystem(fileSystemWith(bundle, lookups_));
  clang_->createDiagnostics(new TextDiagnosticPrinter(diagnosticStream_, clang_->getDiagnosticOpts()));
  invariant(clang_->createTarget(), "Clang has no target");
  currentSession = this;
}

Session::~Session() {
  currentSession = nullptr;
  if (action_) action_->EndSourceFile();
}

Session* Session::current() { return currentSession; }

void Session::open(const MakeConsumer& makeConsumer) {
  auto action = std::make_unique<Setup>(makeConsumer);
  if (!action->BeginSourceFile(*clang_, clang_->getFrontendOpts().Inputs[0])) throw Error(messages());
  action_ = std::move(action);
  Preprocessor& preprocessor = clang_->getPreprocessor();
  preprocessor.addPPCallbacks(std::make_unique<IncludeRecorder>(clang_->getSourceManager(), sources_, includeTree_));
  limitExpansion(preprocessor);
  portability_.watch(preprocessor);
}

void Session::parse(TranslationUnitKind kind, Dialect dialect) {
  dialect_ = dialect;
  clang_->createSema(kind, nullptr);
  Sema& sema = clang_->getSema();
  ASTConsumer& consumer = sema.getASTConsumer();
  Preprocessor& preprocessor = sema.getPreprocessor();
  // The parser comes first because it registers the handlers of pragmas, which run while the tokens are read.
  Parser parser(preprocessor, sema, /*SkipFunctionBodies=*/kind == TU_Complete);
  growth_.watch(sema, &parser);
  const llvm::scope_exit parsed([&] { growth_.forgetParser(); });
  preprocessor.EnterMainSourceFile();
  if (ExternalASTSource* precompiled = sema.getASTContext().getExternalSource())
    precompiled->StartTranslationUnit(&consumer);
  facts_ = rewriteToCpp(preprocessor, portability_);
  requireNoErrors();

  parser.Initialize();
  if (kind == TU_Complete) adjustLibrary(sema, facts_, dialect);
  const EnterExpressionEvaluationContext evaluated(sema, Sema::ExpressionEvaluationContext::PotentiallyEvaluated);
  Parser::DeclGroupPtrTy group;
  Sema::ModuleImportState state{};
  runInterruptibly([&] {
    for (bool ended = parser.ParseFirstTopLevelDecl(group, state); !ended;
         ended = parser.ParseTopLevelDecl(group, state)) {
      if (group) consumer.HandleTopLevelDecl(group.get());
      if (sema.getDiagnostics().hasFatalErrorOccurred()) break;
    }
  });
  requireNoErrors();
  consumer.HandleTranslationUnit(sema.getASTContext());
}

void Session::requireNoErrors() {
  if (clang_->getDiagnostics().hasErrorOccurred()) throw Error(messages());
}

Compiled Session::result() {
  requireNoErrors();
  Compiled compiled{.warnings = messages(), .includeTree = includeTree_, .lookups = lookups_};
  for (const ir::SourceFile& file : llvm::drop_begin(sources_)) compiled.includedFiles.push_back(file.name);
  return compiled;
}

std::string Session::messages() const { return inMetalsWords(diagnostics_); }

std::string precompile(std::string_view bundle, bool preciseFunctions) {
  // Without lines of its own, what the library does is reported at the user's line that called it.
  const std::string source =
      "#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))\n"
      "#include <metal_stdlib>\n"
      "#pragma clang attribute pop\n";
  const auto output = std::make_shared<PCHBuffer>();
  Session session(bundle, StandardLibrary::AsText, source, "/metalloid/prelude",
                  {.preciseFunctions = preciseFunctions});
  session.open([&](CompilerInstance& instance) {
    return std::make_unique<PCHGenerator>(instance.getPreprocessor(), instance.getModuleCache(),
                                          precompiledPath(preciseFunctions), "", output, instance.getCodeGenOpts(),
                                          ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
                                          /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false);
  });
  session.parse(TU_Prefix);
  session.requireNoErrors();
  invariant(output->IsComplete, "the standard library was not precompiled");
  return {output->Data.begin(), output->Data.end()};
}

} // namespace metalloid::frontend
