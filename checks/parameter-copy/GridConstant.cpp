#include "checks/parameter-copy/GridConstant.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "target/Nvcc.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include <set>

using namespace clang;

namespace warplint {

/// Whether \p Use would still compile if its variable were const.
static bool onlyReads(const Expr &Use, const ParentMap &Parents) {
  if (Use.isGLValue() && Use.getType().isConstQualified())
    return true;
  const auto *User = dyn_cast_or_null<Expr>(Parents.getParent(&Use));
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
  const auto *Member = dyn_cast_or_null<MemberExpr>(User);
  if (Cast &&
      (Cast->getCastKind() == CK_LValueToRValue ||
       (Cast->getCastKind() == CK_NoOp && Cast->getType()->isPointerType() &&
        Cast->getType()->getPointeeType().isConstQualified())))
    return true;
  if (const auto *Address = dyn_cast_or_null<UnaryOperator>(User))
    return Address->getOpcode() == UO_AddrOf && onlyReads(*User, Parents);
  return (Cast || isa_and_nonnull<ParenExpr, ArraySubscriptExpr>(User) ||
          (Member && isa<FieldDecl>(Member->getMemberDecl()))) &&
         onlyReads(*User, Parents);
}

static bool isOnlyRead(const ParmVarDecl &Parameter, WrittenCode &Code) {
  const auto &Kernel = *cast<FunctionDecl>(Parameter.getDeclContext());
  const CXXRecordDecl *Record = Parameter.getType()->getAsCXXRecordDecl();
  if (!Kernel.getBody() ||
      (Record && Record->hasDefinition() && Record->hasMutableFields()))
    return false;
  const auto Uses = Code.everyUse(Parameter, Kernel);
  return Uses && llvm::all_of(*Uses, [&](const Expr *Use) {
           return onlyReads(*Use, Code.parents(Kernel));
         });
}

/// nvcc wants the annotation on every declaration, explicit instantiation and
/// specialisation. Only the first kind is edited.
static bool hasOtherDeclarations(const FunctionDecl &Written,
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
        return true;
  return false;
}

static bool suitsEveryInstantiation(const FunctionTemplateDecl &Template,
                                    unsigned Index, WrittenCode &Code) {
  const FunctionDecl &Written = *Template.getTemplatedDecl();
  // In another unit's instantiation, const could choose another overload.
  if (Written.getParamDecl(Index)->getType()->isDependentType() &&
      !Code.Context.getSourceManager().isInMainFile(Written.getLocation()))
    return false;
  return llvm::all_of(Template.specializations(), [&](const FunctionDecl *K) {
    const FunctionDecl *Defined = K->getDefinition();
    return K->getTemplateSpecializationKind() == TSK_ImplicitInstantiation &&
           K->getNumParams() == Written.getNumParams() &&
           (!Defined || isOnlyRead(*Defined->getParamDecl(Index), Code));
  });
}

MaybeFix markGridConstant(const ParmVarDecl &Parameter, WrittenCode &Code) {
  const auto &Kernel = *cast<FunctionDecl>(Parameter.getDeclContext());
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : Kernel;
  const FunctionTemplateDecl *Template = Kernel.getPrimaryTemplate();
  const unsigned Oldest =
      Code.numberIn(OldestArchitectureMacro)
          .value_or(Code.numberIn("__CUDA_ARCH__").value_or(0));
  if (Oldest < MinGridConstantArchitecture * 10 ||
      Written.getNumParams() != Kernel.getNumParams() ||
      !isOnlyRead(Parameter, Code) || hasOtherDeclarations(Written, Code) ||
      (Template && !suitsEveryInstantiation(
                       *Template, Parameter.getFunctionScopeIndex(), Code)))
    return std::nullopt;
  Editor Edits(Code);
  for (const FunctionDecl *Declaration : Written.redecls()) {
    const ParmVarDecl &Own =
        *Declaration->getParamDecl(Parameter.getFunctionScopeIndex());
    if (Own.isParameterPack())
      return std::nullopt;
    Edits.insertBefore(Own.getSourceRange(), Own.getType().isConstQualified()
                                                 ? "__grid_constant__ "
                                                 : "__grid_constant__ const ");
  }
  return Edits.finish("declare '" + Parameter.getNameAsString() +
                      "' as '__grid_constant__ const'");
}

} // namespace warplint
