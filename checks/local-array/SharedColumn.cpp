#include "checks/local-array/SharedColumn.h"
#include "ast/SourceQueries.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// The widest block of any launch.
static int64_t columnsFor(const KernelModel &Model, WrittenCode &Code,
                          Proof &Holds) {
  int64_t Most = 0;
  for (const LaunchSite &Site : allLaunchSites(Model, Code, Holds)) {
    const std::optional<int64_t> Threads =
        Site.fixedSide(LaunchSite::Block, 0, Code);
    Holds.require(Threads && Site.fixedSide(LaunchSite::Block, 1, Code) == 1 &&
                      Site.fixedSide(LaunchSite::Block, 2, Code) == 1,
                  Site.Call.getBeginLoc(), "this block is not one fixed row");
    const Expr &Dynamic = *chevronArguments(Site.Call)[2];
    Holds.require(integerConstant(Dynamic, Code.Context) == 0,
                  Site.Call.getBeginLoc(), "this launch adds shared memory");
    Most = std::max(Most, Threads.value_or(0));
  }
  return llvm::alignTo(Most, WarpSize);
}

static bool isAllZeros(const Expr &Init, const ASTContext &Context) {
  const auto *List = dyn_cast<InitListExpr>(&Init);
  return List && llvm::all_of(List->inits(), [&](const Expr *E) {
           Expr::EvalResult Own;
           return E->EvaluateAsRValue(Own, Context) &&
                  (Own.Val.isFloat()
                       ? Own.Val.getFloat().isPosZero()
                       : Own.Val.isInt() && Own.Val.getInt() == 0);
         });
}

SharedRepair makeSharedColumn(const Object &Array, const KernelModel &Model,
                              UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  const ASTContext &Context = Code.Context;
  const VarDecl &Own = *Array.Variable;
  const std::string Description =
      "keep '" + Own.getNameAsString() + "' in shared memory";
  const SourceLocation At = Own.getLocation();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const ConstantArrayType *Type = Context.getAsConstantArrayType(Own.getType());
  const DeclStmt *Line = nullptr;
  forEachNode(*Model.Kernel->getBody(), [&](const Stmt &S) {
    if (const auto *Declares = dyn_cast<DeclStmt>(&S);
        Declares && Declares->isSingleDecl() &&
        Declares->getSingleDecl() == &Own)
      Line = Declares;
  });
  if (!Holds.require(Line && Own.getDeclContext() == Model.Kernel &&
                         standsInBlock(*Line, Code.parents(*Model.Kernel)),
                     At,
                     "it is not declared in a statement of the kernel's own") ||
      !Holds.require(
          Type && Type->getElementType()->isArithmeticType() &&
              !Type->getElementType().hasQualifiers() && !Own.hasAttrs() &&
              Own.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>(),
          At, "it is not a plain array of numbers"))
    return Edits.finishKernel(Description);
  Holds.require(Context.getTypeSize(Type->getElementType()) >= 32, At,
                "its elements are smaller than a bank");
  Holds.requireNo(otherSize(Own, Code));
  Holds.require(!Code.codeVaries(Model.Kernel->getBody()->getSourceRange()), At,
                "macros decide what else the kernel declares");
  const int64_t Columns = columnsFor(Model, Code, Holds);
  int64_t Bytes = Array.Whole.Bytes * Columns;
  for (const Object &Other : Model.Objects)
    Bytes += Other.In == Space::Shared ? Other.Whole.Bytes : 0;
  Holds.require(Bytes <= MaxStaticSharedBytes, At, "it would not fit");

  if (Model.Kernel->isTemplateInstantiation())
    Holds.assume("it fits in instantiations that were not seen too");

  const warplint::Uses &All = Uses.usesOf(Own, *Model.Kernel);
  Holds.requireNo(All.firstBut([](const Use &U) {
    return U.Is <= Use::Write && U.Element &&
           !U.Name->refersToEnclosingVariableOrCapture();
  }));
  if (Holds.refusal())
    return Edits.finishKernel(Description);
  for (const Use &U : All.All)
    Edits.insertAfter(U.Element->getSourceRange(), "[threadIdx.x]");

  const auto Brackets =
      Own.getTypeSourceInfo()->getTypeLoc().castAs<ArrayTypeLoc>();
  Edits.insertBefore(Line->getSourceRange(), "__shared__ ");
  const std::string Width = llvm::formatv("][{0}]", Columns);
  const Expr *Init = Own.getInit();
  Edits.replace({Brackets.getRBracketLoc(),
                 Init ? Init->getEndLoc() : Brackets.getRBracketLoc()},
                Width);
  if (Init &&
      Holds.require(isAllZeros(*Init, Context) && Brackets.getSizeExpr(),
                    Init->getBeginLoc(), "it does not start as zeros")) {
    const std::string Index = Edits.freshName("element", *Line);
    Edits.addLinesAfter(
        *Line,
        {llvm::formatv("for (int {0} = 0; {0} < {1}; ++{0})", Index,
                       Edits.operand(*Brackets.getSizeExpr(), /*InSum=*/true)),
         llvm::formatv("\t{0}[{1}][threadIdx.x] = 0;", Own.getName(), Index)});
  }
  return Edits.finishKernel(Description);
}

} // namespace warplint
