#include "frontend/emit.hpp"

#include "frontend/interrupt.hpp"
#include "frontend/program_scope.hpp"
#include "frontend/session.hpp"
#include "frontend/unsupported.hpp"
#include "ir/references.hpp"
#include "support/error.hpp"

#include <clang/AST/GlobalDecl.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace metalloid::frontend {
namespace {

using Symbols = llvm::DenseMap<llvm::PointerUnion<const clang::Decl*, const clang::Expr*>, std::string>;

// A variable that holds an index which function constants decide, so that it is computed as the user's constants are.
clang::VarDecl* variableFor(clang::ASTContext& context, const clang::Expr& index, const std::string& name) {
  auto* value = const_cast<clang::Expr*>(&index);
  const clang::QualType type = index.getType().getUnqualifiedType();
  if (value->isGLValue())
    value =
        clang::ImplicitCastExpr::Create(context, type, clang::CK_LValueToRValue, value, nullptr, clang::VK_PRValue, {});
  const clang::SourceLocation where = index.getExprLoc();
  auto* variable = clang::VarDecl::Create(
      context, context.getTranslationUnitDecl(), where, where, &context.Idents.get(name),
      context.getAddrSpaceQualType(type.withConst(), clang::LangAS::opencl_constant), nullptr, clang::SC_Static);
  variable->setInit(value);
  return variable;
}

// Lines survive inlining only into a function that has a scope of its own.
void giveScope(llvm::Function& entry, const llvm::Function& body, llvm::IRBuilder<>& builder) {
  const llvm::DISubprogram* model = body.getSubprogram();
  if (!model) return;
  llvm::DISubprogram* scope = llvm::MDNode::replaceWithDistinct(model->clone());
  entry.setSubprogram(scope);
  builder.SetCurrentDebugLocation(llvm::DILocation::get(entry.getContext(), scope->getLine(), 0, scope));
}

llvm::Function* declareEntry(llvm::Module& module, const Kernel& kernel) {
  llvm::LLVMContext& context = module.getContext();
  llvm::SmallVector<llvm::Type*> pointers;
  for (const ir::Argument& argument : kernel.info.arguments)
    pointers.push_back(llvm::PointerType::get(context, ir::addressSpaceOf(argument.kind)));
  auto* entry =
      llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), pointers, false),
                             llvm::Function::ExternalLinkage, ir::entryPrefix + llvm::Twine(kernel.info.name), module);
  entry->setConvergent();
  llvm::BasicBlock::Create(context, "entry", entry);
  return entry;
}

void addRefusingEntry(llvm::Module& module, const Kernel& kernel) {
  llvm::IRBuilder<> builder(&declareEntry(module, kernel)->getEntryBlock());
  llvm::Value* message = builder.CreateGlobalString(kernel.refusal, "refusal", ir::ConstantSpace);
  builder.CreateCall(module.getOrInsertFunction(ir::refuse, builder.getVoidTy(), message->getType()), message);
  builder.CreateRetVoid();
}

void addEntry(llvm::Module& module, const Kernel& kernel, const Symbols& symbols) {
  if (!kernel.refusal.empty()) return addRefusingEntry(module, kernel);
  llvm::LLVMContext& context = module.getContext();
  llvm::Function* body = module.getFunction(symbols.at(kernel.function));
  invariant(body && body->arg_size() == kernel.function->getNumParams(), "a kernel lacks a parameter for each input");
  llvm::Function* entry = declareEntry(module, kernel);
  llvm::IRBuilder<> builder(&entry->getEntryBlock());
  giveScope(*entry, *body, builder);

  std::vector<llvm::Value*> operands(body->arg_size());
  for (const clang::ParmVarDecl* parameter : kernel.function->parameters()) {
    if (!parameter->getType()->isRecordType()) continue;
    const clang::TypeInfoChars layout = parameter->getASTContext().getTypeInfoInChars(parameter->getType());
    llvm::AllocaInst* memory =
        builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), layout.Width.getQuantity()));
    memory->setAlignment(layout.Align.getAsAlign());
    operands[parameter->getFunctionScopeIndex()] = memory;
  }
  llvm::Argument* next = entry->arg_begin();
  for (const Input& input : kernel.inputs) {
    llvm::Value* value = input.builtin ? builtinValue(builder, input) : next;
    if (!input.builtin) {
      next->setName(kernel.info.arguments[next->getArgNo()].name);
      if (input.gate) next->addAttr(llvm::Attribute::get(context, ir::attribute::gate, symbols.at(input.gate)));
      if (input.index) next->addAttr(llvm::Attribute::get(context, ir::attribute::index, symbols.at(input.index)));
      if (kernel.info.arguments[next->getArgNo()].kind == ir::ArgumentKind::Sampler)
        value = builder.CreateLoad(builder.getInt64Ty(), next);
      ++next;
    }
    if (!input.parameter) continue;
    llvm::Value*& operand = operands[*input.parameter];
    if (input.offset)
      builder.CreateAlignedStore(
          value, builder.CreateConstGEP1_64(builder.getInt8Ty(), operand, *input.offset),
          llvm::commonAlignment(llvm::cast<llvm::AllocaInst>(operand)->getAlign(), *input.offset));
    else
      operand = value;
  }
  builder.CreateCall(body, operands)->setAttributes(body->getAttributes().removeFnAttributes(context));
  builder.CreateRetVoid();
}

} // namespace

bool Emitter::HandleTopLevelDecl(clang::DeclGroupRef group) {
  // The precompiled library's functions arrive whenever they are first needed.
  if (generator_) return generator_->HandleTopLevelDecl(group);
  llvm::append_range(declarations_, group);
  return true;
}

void Emitter::HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) {
  HandleTopLevelDecl(clang::DeclGroupRef(variable));
}

void Emitter::HandleTagDeclDefinition(clang::TagDecl* declaration) {
  if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration))
    Session::current()->growth().checkBases(*record);
}

bool Emitter::shouldSkipFunctionBody(clang::Decl* declaration) {
  const clang::FunctionDecl* function = declaration->getAsFunction();
  return function && findUnsupported(*function);
}

std::unique_ptr<llvm::Module> Emitter::emit(clang::CompilerInstance& instance, llvm::LLVMContext& context,
                                            Program& program) {
  const std::unique_ptr<clang::CodeGenerator> generator = clang::CreateLLVMCodeGen(instance, "metal", context);
  generatedLanguage = &instance.getLangOpts();
  generator->Initialize(instance.getASTContext());
  generator_ = generator.get();
  const llvm::scope_exit detach([&] { generator_ = nullptr; });
  runInterruptibly([&] {
    for (clang::Decl* declaration : declarations_) generator->HandleTopLevelDecl(clang::DeclGroupRef(declaration));
  });

  Symbols symbols;
  const auto require = [&](clang::GlobalDecl global) {
    generator->GetAddrOfGlobal(global, /*isForDefinition=*/false);
    symbols[global.getDecl()] = generator->GetMangledName(global);
  };
  for (const Kernel& kernel : program.kernels) {
    if (kernel.refusal.empty()) require(kernel.function);
    for (const Input& input : kernel.inputs) {
      if (input.gate) require(input.gate);
      if (!input.index) continue;
      clang::VarDecl* variable =
          variableFor(instance.getASTContext(), *input.index, fmt::format("__index{}", symbols.size()));
      generator->HandleTopLevelDecl(clang::DeclGroupRef(variable));
      require(variable);
      symbols[input.index] = generator->GetMangledName(variable);
    }
  }
  for (VisibleFunction& visible : program.visibleFunctions) {
    require(visible.function);
    visible.symbol = symbols.at(visible.function);
  }
  for (const clang::VarDecl* constant : program.constantVariables) require(constant);
  for (const ProgramInput& input : program.inputs) require(input.variable);
  runInterruptibly([&] { generator->HandleTranslationUnit(instance.getASTContext()); });
  std::unique_ptr<llvm::Module> module = generator->ReleaseModule();
  if (instance.getDiagnostics().hasErrorOccurred()) return nullptr;

  for (const ProgramInput& input : program.inputs)
    if (llvm::GlobalVariable* variable = module->getNamedGlobal(symbols.at(input.variable)))
      lowerProgramInput(input, *variable);
  for (Kernel& kernel : program.kernels) {
    if (kernel.refusal.empty())
      addReachedBindings(kernel, *module->getFunction(symbols.at(kernel.function)), program.inputs);
    addEntry(*module, kernel, symbols);
  }
  for (const auto [position, constant] : llvm::enumerate(program.constantVariables))
    if (llvm::GlobalVariable* variable = module->getNamedGlobal(symbols.at(constant)))
      variable->addAttribute(ir::attribute::functionConstant, std::to_string(position));
  return module;
}

} // namespace metalloid::frontend
