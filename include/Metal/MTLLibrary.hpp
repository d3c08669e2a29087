// Libraries, the options that they are compiled with, and their functions.
#pragma once

#include "MTLArgument.hpp"

namespace MTL {

METALLOID_API extern NS::String* const LibraryErrorDomain;

enum LibraryError : NS::UInteger {
  LibraryErrorUnsupported = 1,
  LibraryErrorInternal = 2,
  LibraryErrorCompileFailure = 3,
  LibraryErrorCompileWarning = 4,
  LibraryErrorFunctionNotFound = 5,
  LibraryErrorFileNotFound = 6,
};

// The major version is in the upper 16 bits. Those after 3.2 are named so that programs build, and are refused.
enum LanguageVersion : NS::UInteger {
  LanguageVersion1_0 = 0x10000,
  LanguageVersion1_1 = 0x10001,
  LanguageVersion1_2 = 0x10002,
  LanguageVersion2_0 = 0x20000,
  LanguageVersion2_1 = 0x20001,
  LanguageVersion2_2 = 0x20002,
  LanguageVersion2_3 = 0x20003,
  LanguageVersion2_4 = 0x20004,
  LanguageVersion3_0 = 0x30000,
  LanguageVersion3_1 = 0x30001,
  LanguageVersion3_2 = 0x30002,
  LanguageVersion4_0 = 0x40000,
  LanguageVersion4_1 = 0x40001,
};

enum MathMode : NS::Integer { MathModeSafe = 0, MathModeRelaxed = 1, MathModeFast = 2 };

enum MathFloatingPointFunctions : NS::Integer {
  MathFloatingPointFunctionsFast = 0,
  MathFloatingPointFunctionsPrecise = 1,
};

enum LibraryOptimizationLevel : NS::Integer { LibraryOptimizationLevelDefault = 0, LibraryOptimizationLevelSize = 1 };
enum LibraryType : NS::Integer { LibraryTypeExecutable = 0, LibraryTypeDynamic = 1 };
enum CompileSymbolVisibility : NS::Integer { CompileSymbolVisibilityDefault = 0, CompileSymbolVisibilityHidden = 1 };

// Every function of a library is a kernel, or visible.
enum FunctionType : NS::UInteger {
  FunctionTypeVertex = 1,
  FunctionTypeFragment = 2,
  FunctionTypeKernel = 3,
  FunctionTypeVisible = 5,
  FunctionTypeIntersection = 6,
  FunctionTypeMesh = 7,
  FunctionTypeObject = 8,
};

using FunctionOptions = NS::UInteger;
enum : FunctionOptions {
  FunctionOptionNone = 0,
  FunctionOptionCompileToBinary = 1,
  FunctionOptionFailOnBinaryArchiveMiss = 4,
  FunctionOptionPipelineIndependent = 8,
};

class METALLOID_API CompileOptions : public NS::Copying<CompileOptions> {
public:
  static CompileOptions* alloc();
  CompileOptions* init();

  // Names are strings. Values are strings or numbers.
  NS::Dictionary* preprocessorMacros() const; // @of(NS::String, NS::Object)
  void setPreprocessorMacros(const NS::Dictionary* macros);
  LanguageVersion languageVersion() const;
  void setLanguageVersion(LanguageVersion version);

  // Fast math stands for the math mode and the floating-point functions together.
  bool fastMathEnabled() const;
  void setFastMathEnabled(bool enabled);
  MathMode mathMode() const;
  void setMathMode(MathMode mode);
  MathFloatingPointFunctions mathFloatingPointFunctions() const;
  void setMathFloatingPointFunctions(MathFloatingPointFunctions functions);

  bool enableLogging() const;
  void setEnableLogging(bool enabled);
  NS::UInteger maxTotalThreadsPerThreadgroup() const;
  void setMaxTotalThreadsPerThreadgroup(NS::UInteger count);
  Size requiredThreadsPerThreadgroup() const; // of the kernels that name none
  void setRequiredThreadsPerThreadgroup(Size size);
  LibraryOptimizationLevel optimizationLevel() const;
  void setOptimizationLevel(LibraryOptimizationLevel level);
  bool preserveInvariance() const;
  void setPreserveInvariance(bool preserve);

  LibraryType libraryType() const;
  void setLibraryType(LibraryType type);
  NS::String* installName() const; // which a dynamic library must have
  void setInstallName(const NS::String* name);
  NS::Array* libraries() const; // @of(DynamicLibrary)
  void setLibraries(const NS::Array* libraries);

  // These change nothing: all symbols are visible, and one that is undefined is an error when a pipeline needs it.
  CompileSymbolVisibility compileSymbolVisibility() const;
  void setCompileSymbolVisibility(CompileSymbolVisibility visibility);
  bool allowReferencingUndefinedSymbols() const;
  void setAllowReferencingUndefinedSymbols(bool allows);
};

class METALLOID_API FunctionConstantValues : public NS::Copying<FunctionConstantValues> {
public:
  static FunctionConstantValues* alloc();
  FunctionConstantValues* init();

  // @selector(setConstantValue:type:atIndex:)
  void setConstantValue(const void* value, DataType type, NS::UInteger index);
  // @selector(setConstantValue:type:withName:)
  void setConstantValue(const void* value, DataType type, const NS::String* name);
  // @selector(setConstantValues:type:withRange:)
  void setConstantValues(const void* values, DataType type, NS::Range indices);
  void reset();
};

class METALLOID_API FunctionConstant : public NS::Referencing<FunctionConstant> { // @interface
public:
  NS::String* name() const;
  NS::UInteger index() const;
  DataType type() const;
  bool required() const; // false if the function asks is_function_constant_defined
};

class METALLOID_API FunctionDescriptor : public NS::Copying<FunctionDescriptor> {
public:
  static FunctionDescriptor* functionDescriptor();
  static FunctionDescriptor* alloc();
  FunctionDescriptor* init();

  NS::String* name() const;
  void setName(const NS::String* name);
  NS::String* specializedName() const;
  void setSpecializedName(const NS::String* name);
  FunctionConstantValues* constantValues() const;
  void setConstantValues(const FunctionConstantValues* values);
  FunctionOptions options() const;
  void setOptions(FunctionOptions options);
  NS::Array* binaryArchives() const; // @of(BinaryArchive)
  void setBinaryArchives(const NS::Array* archives);
};

class METALLOID_API Function : public NS::Referencing<Function> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  NS::String* name() const;
  FunctionType functionType() const;
  FunctionOptions options() const;

  // The FunctionConstant objects that it uses, by name.
  NS::Dictionary* functionConstantsDictionary() const; // @of(NS::String, FunctionConstant)

  // Null unless the buffer argument at that index is a structure or an array.
  // @selector(newArgumentEncoderWithBufferIndex:)
  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex);
  // @selector(newArgumentEncoderWithBufferIndex:reflection:)
  ArgumentEncoder* newArgumentEncoder(NS::UInteger bufferIndex, const AutoreleasedArgument* reflection);
};

using FunctionCompletionHandlerFunction = std::function<void(Function* function, NS::Error* error)>;

class METALLOID_API Library : public NS::Referencing<Library> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  LibraryType type() const;
  NS::String* installName() const;  // @nullable
  NS::Array* functionNames() const; // @of(NS::String)

  // @selector(newFunctionWithName:)
  Function* newFunction(const NS::String* name);
  // @selector(newFunctionWithName:constantValues:error:)
  Function* newFunction(const NS::String* name, const FunctionConstantValues* values, NS::Error** error);
  // @selector(newFunctionWithDescriptor:error:)
  Function* newFunction(const FunctionDescriptor* descriptor, NS::Error** error);
  // @selector(newFunctionWithName:constantValues:completionHandler:)
  void newFunction(const NS::String* name, const FunctionConstantValues* values,
                   const FunctionCompletionHandlerFunction& handler);
  // @selector(newFunctionWithDescriptor:completionHandler:)
  void newFunction(const FunctionDescriptor* descriptor, const FunctionCompletionHandlerFunction& handler);
};

} // namespace MTL
