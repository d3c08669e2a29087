#pragma once

#include "frontend/kernels.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/CodeGen/ModuleBuilder.h>

namespace metalloid::frontend {

// The options of the code generator that runs on this thread, for hooks that cannot reach them otherwise.
inline thread_local const clang::LangOptions* generatedLanguage = nullptr;

struct Program {
  std::vector<Kernel> kernels;
  std::vector<const clang::VarDecl*> constantVariables;
  std::vector<ir::FunctionConstant> constants;
  std::vector<ProgramInput> inputs;
  std::vector<VisibleFunction> visibleFunctions;
};

// Keeps what the parser finds, so that no code is generated until the whole source is known to be right.
class Emitter : public clang::ASTConsumer {
public:
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override;
  void HandleTagDeclDefinition(clang::TagDecl* declaration) override;
  bool shouldSkipFunctionBody(clang::Decl* declaration) override;

  llvm::ArrayRef<clang::Decl*> declarations() const { return declarations_; }

  // Clang's code for the program, with an entry for each kernel and with its function constants marked. The kernels get
  // the bindings at program scope that they reach.
  std::unique_ptr<llvm::Module> emit(clang::CompilerInstance& instance, llvm::LLVMContext& context, Program& program);

private:
  std::vector<clang::Decl*> declarations_;
  clang::CodeGenerator* generator_ = nullptr;
};

} // namespace metalloid::frontend
