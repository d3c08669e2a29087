// The limits on what can grow inside Clang much faster than the source does: templates, types and constants.
#pragma once

#include <clang/AST/TemplateBase.h>
#include <llvm/ADT/DenseMap.h>

namespace clang {
class APValue;
class CXXRecordDecl;
class DeclContext;
class Parser;
class RecordDecl;
class Sema;
} // namespace clang

namespace metalloid::frontend {

// Each method is told of something that Clang is about to make, and interrupts it if that passes a limit.
class GrowthLimits {
public:
  // Starts to count instantiations. The parser tells where in the source a limit is met.
  void watch(clang::Sema& sema, const clang::Parser* parser);
  void forgetParser() { parser_ = nullptr; }

  void checkArguments(llvm::ArrayRef<clang::TemplateArgument> arguments);
  void checkSignature(clang::QualType result, llvm::ArrayRef<clang::QualType> parameters);
  void checkBases(const clang::CXXRecordDecl& record);
  void checkMembers(const clang::RecordDecl& record);
  void checkConstruction(const clang::RecordDecl& record) const;
  void checkDefault(const clang::Expr* value) const;
  void checkListLength(size_t length) const;
  void checkVectorLength(size_t length) const;
  // __make_integer_seq shows itself only as arguments that count up from 0.
  void noteArgument(const clang::TemplateArgument& argument);

  void countElements(size_t count);
  void countArray(size_t length);
  void countCopy(const clang::APValue& value);
  void countCall();
  void countOperations(size_t count);
  void endEvaluation();

private:
  class InstantiationCounter;
  struct Members {
    size_t count = 0;
    bool hasData = false;
  };

  void require(size_t amount, size_t limit, std::string_view before, std::string_view after) const;
  void checkArgumentCount(size_t count) const;
  void checkParts(size_t parts) const;

  size_t partsOf(clang::QualType type);
  size_t partsOf(llvm::ArrayRef<clang::TemplateArgument> arguments);
  size_t partsOf(const clang::DeclContext* scope);
  size_t basesOf(const clang::CXXRecordDecl& record);

  const clang::Sema* sema_ = nullptr;
  const clang::Parser* parser_ = nullptr;
  llvm::DenseMap<const clang::Type*, size_t> parts_;
  llvm::DenseMap<const clang::CXXRecordDecl*, size_t> bases_;
  llvm::DenseMap<const clang::RecordDecl*, Members> members_;
  size_t elements_ = 0, sequenceLength_ = 0;
  size_t operations_ = 0, allOperations_ = 0, longestArray_ = 0;
  bool hasCalled_ = false;
};

} // namespace metalloid::frontend
