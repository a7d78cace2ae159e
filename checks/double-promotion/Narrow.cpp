#include "checks/double-promotion/Narrow.h"
#include "ast/Precision.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>
#include <set>

using namespace clang;

namespace warplint {

/// A longer base is not written out several times.
constexpr size_t MaxBaseLength = 40;

/// Such as "x * x"; empty if that would not do.
static std::string productFor(const CallExpr &Power, const Editor &Edits) {
  const Expr &Base = *Power.getArg(0)->IgnoreImpCasts();
  // Not a macro's number, nor a template's.
  const Expr &Exponent = *Power.getArg(1)->IgnoreImplicit();
  std::string Factor = Edits.text(Base.getSourceRange()).str();
  if (!smallExponent(Power) ||
      !isa<IntegerLiteral, FloatingLiteral>(Exponent) ||
      Exponent.getBeginLoc().isMacroID() || !isPlain(Base) ||
      !Base.getType()->isFloat32Type() || Factor.empty() ||
      Factor.size() > MaxBaseLength || StringRef(Factor).contains('\n'))
    return "";
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr>(Base) ||
      Base.getBeginLoc().isMacroID())
    Factor = "(" + Factor + ")";
  return llvm::join(std::vector(smallExponent(Power), Factor), " * ");
}

/// Whether a product in place of \p Call needs no parentheses.
static bool standsAlone(const Expr &Call, const ParentMap &Parents) {
  const Stmt *User = Parents.getParent(&Call);
  while (isa_and_nonnull<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr>(
      User))
    User = Parents.getParent(User);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  return isa_and_nonnull<DeclStmt, ReturnStmt, ParenExpr>(User) ||
         (Binary && Binary->isAssignmentOp());
}

SharedRepair narrow(const Promotion &P, WrittenCode &Code) {
  const FunctionDecl &Function = *P.At.In->Function;
  const auto &Root = *cast<Expr>(P.At.Node);
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  Holds.require(P.Mechanical, Root.getExprLoc(),
                "float literals alone would not end the promotion");
  Holds.requireNo(otherPrecision(Root, Function, Code));
  Holds.assume("the precision of float is enough");

  std::set<StringRef> Steps;
  llvm::DenseSet<const Stmt *> Gone;
  for (const CallExpr *Power : P.Powers) {
    Holds.require(Power->getBeginLoc().isFileID(), Power->getBeginLoc(),
                  "this call is in a macro");
    if (const std::string Product = productFor(*Power, Edits);
        !Product.empty()) {
      Edits.replace(Power->getSourceRange(),
                    standsAlone(*Power, Code.parents(Function))
                        ? Product
                        : "(" + Product + ")");
      forEachNode(*Power, [&](const Stmt &S) { Gone.insert(&S); });
      Steps.insert("multiply");
      continue;
    }
    if (Power->getArg(1)->IgnoreImpCasts()->getType()->isIntegerType()) {
      Edits.replace(Power->getCallee()->getSourceRange(), "powf");
      Steps.insert("call 'powf'");
    }
  }
  // With that option, powf is exp2(n * log2(x)).
  forEachNode(Root, [&](const Stmt &S) {
    if (isPower(S) && !Gone.contains(&S))
      Holds.assume("the base of the power is not negative, if you build with "
                   "--use_fast_math");
  });
  for (const FloatingLiteral *Literal : P.Literals) {
    if (Gone.contains(Literal))
      continue;
    const double Value = Literal->getValueAsApproximateDouble();
    Holds.require(Literal->getLocation().isFileID(), Literal->getLocation(),
                  "this literal is in a macro");
    Holds.require(Value == 0 || std::isnormal(static_cast<float>(Value)),
                  Literal->getLocation(), "this literal does not fit a float");
    Edits.insertAfter(Literal->getSourceRange(), "f");
    Steps.insert("add the suffix 'f'");
  }
  Holds.require(!Steps.empty(), Root.getExprLoc(),
                "it has no literal to change");
  return Edits.finish(Holds.refusal() ? "compute in float"
                                      : llvm::join(Steps, ", and "));
}

} // namespace warplint
