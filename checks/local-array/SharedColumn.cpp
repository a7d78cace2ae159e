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
    Holds.require(Threads && Site.isFlat(LaunchSite::Block, Code),
                  Site.Call.getBeginLoc(), "this block is not one fixed row");
    Site.requireNoDynamicShared(Code, Holds);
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

/// Takes \p Own out of a statement that declares others too.
static void removeDeclarator(const VarDecl &Own, const DeclStmt &Line,
                             Editor &Edits) {
  Edits.Holds.require(usesOf(Own, Line).empty(), Own.getLocation(),
                      "its own statement uses it");
  const auto *At = llvm::find(Line.decls(), &Own);
  const bool IsLast = At + 1 == Line.decl_end();
  const auto *Next = IsLast ? nullptr : dyn_cast<VarDecl>(At[1]);
  if (IsLast)
    Edits.removeAfter(At[-1]->getEndLoc(), Own.getEndLoc());
  else if (Edits.Holds.require(Next && Next->getType()
                                           ->getBaseElementTypeUnsafe()
                                           ->isArithmeticType(),
                               Own.getLocation(),
                               "a pointer is declared with it"))
    Edits.removeBefore(Own.getLocation(), Next->getLocation());
}

SharedRepair makeSharedColumn(const Object &Array, const KernelModel &Model,
                              UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  const ASTContext &Context = Code.Context;
  const VarDecl &Own = *Array.Variable;
  const std::string Name = Own.getNameAsString(),
                    Description = "keep '" + Name + "' in shared memory";
  const SourceLocation At = Own.getLocation();
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const ConstantArrayType *Type = Context.getAsConstantArrayType(Own.getType());
  const DeclStmt *Line = declarationOf(Own, *Model.Kernel->getBody());
  const auto Brackets =
      Own.getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  if (!Holds.require(Line && Own.getDeclContext() == Model.Kernel &&
                         standsInBlock(*Line, Code.parents(*Model.Kernel)),
                     At,
                     "it is not declared in a statement of the kernel's own") ||
      !Holds.require(Type && Type->getElementType()->isArithmeticType() &&
                         !Type->getElementType().hasQualifiers() &&
                         !Own.hasAttrs() && Brackets && Brackets.getSizeExpr(),
                     At, "it is not a plain array of numbers"))
    return Edits.finishKernel(Description);
  Holds.require(Context.getTypeSize(Type->getElementType()) >= 32, At,
                "its elements are smaller than a bank");
  Holds.requireNo(otherSize(Own, Code));
  Holds.require(!Code.codeVaries(Model.Kernel->getBody()->getSourceRange()), At,
                "macros decide what else the kernel declares");
  Holds.require(!Own.getInit() || isAllZeros(*Own.getInit(), Context), At,
                "it does not start as zeros");
  if (Model.Kernel->isTemplateInstantiation())
    Holds.assume("it fits in instantiations that were not seen too");

  // A row for each thread would suit a callee too, and was slower in real
  // kernels.
  const warplint::Uses &All = Uses.usesOf(Own, *Model.Kernel);
  Holds.requireNo(
      All.firstBut([](const Use &U) { return isDirect(U) && U.Element; }));
  const int64_t Threads = columnsFor(Model, Code, Holds);
  int64_t Bytes = Array.Whole.Bytes * Threads;
  for (const Object &Other : Model.Objects)
    Bytes += Other.In == Space::Shared ? Other.Whole.Bytes : 0;
  if (!Holds.require(Bytes <= MaxStaticSharedBytes, At, "it would not fit"))
    return Edits.finishKernel(Description);

  const std::string Size =
      Edits.operand(*Brackets.getSizeExpr(), /*InSum=*/true);
  std::vector<std::string> Lines = {
      llvm::formatv("__shared__ {0} {1}[{2}][{3}];",
                    Edits.copy(Brackets.getElementLoc().getSourceRange()), Name,
                    Size, Threads)};
  for (const Use &U : All.All)
    Edits.insertAfter(U.Element->getSourceRange(), "[threadIdx.x]");
  if (Own.getInit()) {
    const std::string Index = Edits.freshName("element", *Line);
    llvm::append_values(
        Lines,
        llvm::formatv("for (int {0} = 0; {0} < {1}; ++{0})", Index, Size),
        llvm::formatv("\t{0}[{1}][threadIdx.x] = 0;", Name, Index));
  }
  if (Line->isSingleDecl()) {
    Edits.replaceStatement(*Line, Lines.front());
    Lines.erase(Lines.begin());
  } else {
    removeDeclarator(Own, *Line, Edits);
  }
  if (!Lines.empty())
    Edits.addLinesAfter(*Line, Lines);
  return Edits.finishKernel(Description);
}

} // namespace warplint
