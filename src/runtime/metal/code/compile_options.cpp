#include "metal/code/compile_options.hpp"

#include "metal/device.hpp"

#include <Metalloid/Metalloid.hpp>

namespace metalloid::runtime {
namespace {

MTL::LanguageVersion versionOf(unsigned macro) { return MTL::LanguageVersion(macro / 100 << 16 | macro / 10 % 10); }

uint32_t clamped(NS::UInteger count) { return std::min<NS::UInteger>(count, UINT32_MAX); }

} // namespace

template <> struct State<MTL::CompileOptions> : Copyable<MTL::CompileOptions> {
  Ref<NS::Dictionary> preprocessorMacros;
  MTL::LanguageVersion languageVersion = versionOf(frontend::defaultLanguageVersion());
  MTL::MathMode mathMode = MTL::MathModeFast;
  MTL::MathFloatingPointFunctions mathFloatingPointFunctions = MTL::MathFloatingPointFunctionsFast;
  bool enableLogging = false;
  NS::UInteger maxTotalThreadsPerThreadgroup = 0;
  MTL::Size requiredThreadsPerThreadgroup{0, 0, 0};
  MTL::LibraryType libraryType = MTL::LibraryTypeExecutable;
  Ref<NS::String> installName;
  Ref<NS::Array> libraries, warningOptions;
  // These cannot change what a kernel computes.
  MTL::LibraryOptimizationLevel optimizationLevel = MTL::LibraryOptimizationLevelDefault;
  MTL::CompileSymbolVisibility compileSymbolVisibility = MTL::CompileSymbolVisibilityDefault;
  bool preserveInvariance = false, allowReferencingUndefinedSymbols = false;
};

frontend::Options frontendOptions(const MTL::CompileOptions* options) {
  if (!options) return {};
  const auto& given = stateOf(options);
  const NS::UInteger major = given.languageVersion >> 16, minor = given.languageVersion & 0xFFFF;
  if (given.languageVersion > newestLanguageVersion || major == 0)
    fail("language version {}.{} is unsupported: the newest is {}.{}", major, minor, newestLanguageVersion >> 16,
         newestLanguageVersion & 0xFFFF);
  if (given.mathMode < MTL::MathModeSafe || given.mathMode > MTL::MathModeFast)
    fail("{} is not a math mode", static_cast<NS::Integer>(given.mathMode));

  const auto [width, height, depth] = given.requiredThreadsPerThreadgroup;
  frontend::Options result{
      .languageVersion = unsigned(100 * major + 10 * minor),
      .mathMode = static_cast<frontend::MathMode>(given.mathMode),
      .preciseFunctions = given.mathFloatingPointFunctions == MTL::MathFloatingPointFunctionsPrecise,
      .logging = given.enableLogging,
      .maxThreadsPerThreadgroup =
          unsigned(std::min<size_t>(given.maxTotalThreadsPerThreadgroup, maxThreadsPerThreadgroup)),
      .requiredThreadsPerThreadgroup = {clamped(width), clamped(height), clamped(depth)}};
  if (given.preprocessorMacros)
    for (const auto& [name, value] : stateOf(given.preprocessorMacros).entries) {
      if (!stateIf<NS::String>(name.get())) fail("a preprocessor macro needs a string as its name");
      result.macros.emplace_back(stateOf(name).description(), stateOf(value).description());
    }
  for (NS::UInteger i = 0; i < given.warningOptions->count(); ++i) {
    const std::string& flag = result.warningFlags.emplace_back(textOf(given.warningOptions->object(i)->description()));
    if (flag != "-w" && !flag.starts_with("-W")) fail("'{}' is not an option for warnings, such as -Wall or -w", flag);
  }
  return result;
}

} // namespace metalloid::runtime

using namespace metalloid::runtime;

METALLOID_ALLOC_AND_INIT(MTL::CompileOptions)
METALLOID_OBJECT_PROPERTY(MTL::CompileOptions, NS::Dictionary, preprocessorMacros, setPreprocessorMacros, copied)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::LanguageVersion, languageVersion, setLanguageVersion)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::MathMode, mathMode, setMathMode)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::MathFloatingPointFunctions, mathFloatingPointFunctions,
                   setMathFloatingPointFunctions)
METALLOID_PROPERTY(MTL::CompileOptions, bool, enableLogging, setEnableLogging)
METALLOID_PROPERTY(MTL::CompileOptions, NS::UInteger, maxTotalThreadsPerThreadgroup, setMaxTotalThreadsPerThreadgroup)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::Size, requiredThreadsPerThreadgroup, setRequiredThreadsPerThreadgroup)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::LibraryOptimizationLevel, optimizationLevel, setOptimizationLevel)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::LibraryType, libraryType, setLibraryType)
METALLOID_PROPERTY(MTL::CompileOptions, bool, preserveInvariance, setPreserveInvariance)
METALLOID_OBJECT_PROPERTY(MTL::CompileOptions, NS::String, installName, setInstallName, copied)
METALLOID_OBJECT_PROPERTY(MTL::CompileOptions, NS::Array, libraries, setLibraries, copied)
METALLOID_PROPERTY(MTL::CompileOptions, MTL::CompileSymbolVisibility, compileSymbolVisibility,
                   setCompileSymbolVisibility)
METALLOID_PROPERTY(MTL::CompileOptions, bool, allowReferencingUndefinedSymbols, setAllowReferencingUndefinedSymbols)
METALLOID_GETTER(MTL::CompileOptions, bool, fastMathEnabled, self.mathMode != MathModeSafe)

void Metalloid::setWarningOptions(MTL::CompileOptions* options, const NS::Array* flags) {
  with(options, [&](auto& self) { self.warningOptions = copied(flags); });
}

void MTL::CompileOptions::setFastMathEnabled(bool enabled) {
  setMathMode(enabled ? MathModeFast : MathModeSafe);
  setMathFloatingPointFunctions(enabled ? MathFloatingPointFunctionsFast : MathFloatingPointFunctionsPrecise);
}
