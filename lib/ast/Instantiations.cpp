#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Mangle.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;

namespace warplint {

bool anyArgumentClass(const FunctionDecl &Function,
                      llvm::function_ref<bool(const CXXRecordDecl &)> Accept) {
  SmallVector<ArrayRef<TemplateArgument>> Lists;
  llvm::SmallPtrSet<const Decl *, 16> Seen;
  auto AddArgumentsOf = [&](const DeclContext *Class) {
    for (; Class->isRecord(); Class = Class->getParent())
      if (const auto *Instance =
              dyn_cast<ClassTemplateSpecializationDecl>(Class))
        Lists.push_back(Instance->getTemplateArgs().asArray());
  };
  if (const TemplateArgumentList *Own =
          Function.getTemplateSpecializationArgs())
    Lists.push_back(Own->asArray());
  AddArgumentsOf(Function.getDeclContext());
  while (!Lists.empty())
    for (const TemplateArgument &Argument : Lists.pop_back_val()) {
      if (Argument.getKind() == TemplateArgument::Pack)
        Lists.push_back(Argument.pack_elements());
      const CXXRecordDecl *Class =
          Argument.getKind() == TemplateArgument::Type
              ? Argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl()
              : nullptr;
      if (!Class || !Seen.insert(Class).second)
        continue;
      if (Accept(*Class))
        return true;
      AddArgumentsOf(Class);
    }
  return false;
}

bool mentionsUserType(const FunctionDecl &Function) {
  return anyArgumentClass(
      Function, [](const CXXRecordDecl &Class) { return !isInLibrary(Class); });
}

const FunctionDecl &writtenForm(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  const FunctionDecl &Own = Pattern ? *Pattern : Function;
  return Own.getDefinition() ? *Own.getDefinition() : Own;
}

SmallVector<const FunctionDecl *> formsOf(const FunctionDecl &Function) {
  const FunctionDecl &Written = writtenForm(Function);
  SmallVector<const FunctionDecl *> Forms = {&Written};
  auto Add = [&](const Decl *D) {
    SmallVector<const FunctionDecl *> Candidates = {dyn_cast<FunctionDecl>(D)};
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      llvm::append_range(Candidates, Template->specializations());
    for (const FunctionDecl *F : Candidates)
      if (F && F->getBody() && F->isTemplateInstantiation() &&
          &writtenForm(*F) == &Written)
        Forms.push_back(F->getDefinition());
  };
  if (const auto *Template = Written.getDescribedFunctionTemplate())
    Add(Template);
  const auto *Class = dyn_cast<CXXRecordDecl>(Written.getDeclContext());
  if (const auto *Template =
          Class ? Class->getDescribedClassTemplate() : nullptr)
    for (const CXXRecordDecl *Instance : Template->specializations())
      llvm::for_each(Instance->decls(), Add);
  return Forms;
}

const FunctionDecl &outermostFunction(const FunctionDecl &Function) {
  const FunctionDecl *Result = &Function;
  while (isLambdaCallOperator(Result) &&
         isa_and_present<FunctionDecl>(Result->getParentFunctionOrMethod()))
    Result = cast<FunctionDecl>(Result->getParentFunctionOrMethod());
  return *Result;
}

std::string nameWithArguments(const FunctionDecl &Function) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Policy = Function.getASTContext().getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  Function.getNameForDiagnostic(Out, Policy, /*Qualified=*/true);
  return Text;
}

std::string symbolOf(const FunctionDecl &Function) {
  if (!Function.isExternallyVisible())
    return "";
  std::string Symbol = Function.isExternC() ? Function.getNameAsString()
                                            : nameWithArguments(Function);
  for (const ParmVarDecl *Parameter : Function.parameters())
    Symbol += ";" + Parameter->getType()
                        .getCanonicalType()
                        .getUnqualifiedType()
                        .getAsString();
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Symbol + (Method && Method->isConst() ? " const" : "");
}

std::string mangledName(const FunctionDecl &Kernel) {
  const std::unique_ptr<MangleContext> Mangler(
      Kernel.getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(&Kernel))
    return Kernel.getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(GlobalDecl(&Kernel), Out);
  return Name;
}

} // namespace warplint
