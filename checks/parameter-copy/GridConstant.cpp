#include "checks/parameter-copy/GridConstant.h"
#include "ast/Instantiations.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "target/Nvcc.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include <set>

using namespace clang;

namespace warplint {

/// nvcc wants the annotation on every declaration, explicit instantiation and
/// specialisation. Only the first kind is edited.
static MaybeObstacle otherDeclaration(const FunctionDecl &Written,
                                      WrittenCode &Code) {
  const SourceManager &Sources = Code.Context.getSourceManager();
  std::set<SourceLocation> Known;
  std::set<FileID> Files = {Sources.getMainFileID()};
  for (const FunctionDecl *Declaration : Written.redecls()) {
    const SourceLocation At = Sources.getFileLoc(Declaration->getLocation());
    Known.insert(At);
    Files.insert(Sources.getFileID(At));
  }
  for (const FileID File : Files)
    for (const SourceLocation At :
         Code.kernelDeclarations(Written.getName(), File))
      if (!Known.count(At))
        return Obstacle{At, "this declaration would have to change too"};
  return std::nullopt;
}

SharedRepair markGridConstant(const ParmVarDecl &Parameter,
                              UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  const auto &Kernel = *cast<FunctionDecl>(Parameter.getDeclContext());
  const FunctionDecl &Written = writtenForm(Kernel);
  const unsigned Index = Parameter.getFunctionScopeIndex();
  const SourceLocation At = Parameter.getLocation();
  const std::string Description = "declare '" + Parameter.getNameAsString() +
                                  "' as '__grid_constant__ const'";
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  Holds.require(Code.numberIn(OldestArchitectureMacro)
                        .value_or(Code.numberIn("__CUDA_ARCH__").value_or(0)) >=
                    MinGridConstantArchitecture * 10,
                At,
                "the build has an architecture before sm_" +
                    Twine(MinGridConstantArchitecture));
  if (!Holds.require(llvm::none_of(Written.parameters(),
                                   std::mem_fn(&ParmVarDecl::isParameterPack)),
                     At, "the kernel has a parameter pack"))
    return Edits.finish(Description);

  Holds.requireNo(Uses.usesOf(Parameter, Kernel).firstBut([](const Use &U) {
    return U.Is != Use::Write && U.Is != Use::Address;
  }));
  for (const FunctionDecl *Form : formsOf(Kernel))
    if (const auto *Record =
            Form->getParamDecl(Index)->getType()->getAsCXXRecordDecl())
      Holds.require(!Record->hasDefinition() || !Record->hasMutableFields(), At,
                    "it has a mutable member");
  // For another type, const could choose another overload.
  if (Written.getParamDecl(Index)->getType()->isDependentType())
    Holds.requireNo(otherInstantiations(Kernel, Code));
  Holds.requireNo(otherDeclaration(Written, Code));
  if (const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate())
    for (const FunctionDecl *Other : Template->specializations())
      Holds.require(Other->getTemplateSpecializationKind() ==
                        TSK_ImplicitInstantiation,
                    Other->getPointOfInstantiation().isValid()
                        ? Other->getPointOfInstantiation()
                        : Other->getLocation(),
                    "this declaration would have to change too");

  for (const FunctionDecl *Declaration : Written.redecls()) {
    const ParmVarDecl &Own = *Declaration->getParamDecl(Index);
    Holds.require(!Code.codeVaries(Own.getSourceRange()), Own.getLocation(),
                  "macros decide how it is declared");
    Edits.insertBefore(Own.getSourceRange(), Own.getType().isConstQualified()
                                                 ? "__grid_constant__ "
                                                 : "__grid_constant__ const ");
  }
  return Edits.finish(Description);
}

} // namespace warplint
