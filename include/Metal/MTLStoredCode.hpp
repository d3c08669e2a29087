// Dynamic libraries and binary archives, both of which a program may write to files.
#pragma once

#include "MTLTypes.hpp"

namespace MTL {

METALLOID_API extern NS::String* const DynamicLibraryDomain;
METALLOID_API extern NS::String* const BinaryArchiveDomain;

enum DynamicLibraryError : NS::UInteger {
  DynamicLibraryErrorNone = 0,
  DynamicLibraryErrorInvalidFile = 1,
  DynamicLibraryErrorCompilationFailure = 2,
  DynamicLibraryErrorUnresolvedInstallName = 3,
  DynamicLibraryErrorDependencyLoadFailure = 4,
  DynamicLibraryErrorUnsupported = 5,
};

enum BinaryArchiveError : NS::UInteger {
  BinaryArchiveErrorNone = 0,
  BinaryArchiveErrorInvalidFile = 1,
  BinaryArchiveErrorUnexpectedElement = 2,
  BinaryArchiveErrorCompilationFailure = 3,
  BinaryArchiveErrorInternalError = 4,
};

class METALLOID_API DynamicLibrary : public NS::Referencing<DynamicLibrary> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);
  NS::String* installName() const;

  // @selector(serializeToURL:error:)
  bool serializeToURL(const NS::URL* url, NS::Error** error);
};

class METALLOID_API BinaryArchiveDescriptor : public NS::Copying<BinaryArchiveDescriptor> {
public:
  static BinaryArchiveDescriptor* alloc();
  BinaryArchiveDescriptor* init();

  NS::URL* url() const; // null for an empty archive
  void setUrl(const NS::URL* url);
};

class METALLOID_API BinaryArchive : public NS::Referencing<BinaryArchive> { // @protocol
public:
  Device* device() const;
  NS::String* label() const;
  void setLabel(const NS::String* label);

  // @selector(addComputePipelineFunctionsWithDescriptor:error:)
  bool addComputePipelineFunctions(const ComputePipelineDescriptor* descriptor, NS::Error** error);
  // @selector(addFunctionWithDescriptor:library:error:)
  bool addFunction(const FunctionDescriptor* descriptor, const Library* library, NS::Error** error);
  // @selector(serializeToURL:error:)
  bool serializeToURL(const NS::URL* url, NS::Error** error);
};

} // namespace MTL
