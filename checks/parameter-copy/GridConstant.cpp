#include "checks/parameter-copy/GridConstant.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"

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

MaybeFix markGridConstant(const ParmVarDecl &Parameter) {
  const auto &Kernel = *cast<FunctionDecl>(Parameter.getDeclContext());
  const ASTContext &Context = Kernel.getASTContext();
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : Kernel;
  const ParentMap Parents(Kernel.getBody());
  if (!llvm::all_of(
          usesOf(Parameter, *Kernel.getBody()),
          [&](const Expr *Use) { return onlyReads(*Use, Parents); }) ||
      Written.getNumParams() != Kernel.getNumParams())
    return std::nullopt;
  Editor Edits(Context);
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
