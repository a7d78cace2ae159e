#include "checks/double-promotion/Narrow.h"
#include "ast/Precision.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace clang;

namespace warplint {

/// A longer base is not written out several times.
constexpr size_t MaxBaseLength = 40;

/// Whether some number in \p E has a type that is written as a \p Sugar, and so
/// may be another in the next build.
template <class Sugar> static bool hasTypeFrom(const Expr &E) {
  bool Found = false;
  forEachNode(E, [&](const Stmt &S) {
    const auto *Part = dyn_cast<Expr>(&S);
    Found |= Part && Part->getType()->isFloatingType() &&
             Part->getType()->getAs<Sugar>();
  });
  return Found;
}

/// Such as "x * x"; empty if that would not do.
static std::string productFor(const CallExpr &Power, const Editor &Edits) {
  const Expr &Base = *Power.getArg(0)->IgnoreImpCasts();
  std::string Factor = Edits.text(Base.getSourceRange()).str();
  if (!smallExponent(Power) || !isPlain(Base) ||
      !Base.getType()->isFloat32Type() || Factor.empty() ||
      Factor.size() > MaxBaseLength || StringRef(Factor).contains('\n'))
    return "";
  if (!isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ParenExpr>(Base))
    Factor = "(" + Factor + ")";
  return llvm::join(std::vector(smallExponent(Power), Factor), " * ");
}

MaybeFix narrow(const Promotion &P, WrittenCode &Code) {
  if (!P.Mechanical)
    return std::nullopt;
  Editor Edits(Code);
  std::set<StringRef> Steps;
  llvm::DenseSet<const Stmt *> Gone;
  for (const CallExpr *Power : P.Powers) {
    const Expr &Base = *Power->getArg(0);
    const std::string Product = productFor(*Power, Edits);
    if (hasTypeFrom<SubstTemplateTypeParmType>(Base) ||
        Power->getBeginLoc().isMacroID())
      return std::nullopt;
    if (!Product.empty()) {
      const bool Alone = &bare(*cast<Expr>(P.At.Node)) == Power;
      Edits.replace(Power->getSourceRange(),
                    Alone ? Product : "(" + Product + ")");
      forEachNode(*Power, [&](const Stmt &S) { Gone.insert(&S); });
      Steps.insert("multiply");
    } else if (Power->getArg(1)->IgnoreImpCasts()->getType()->isIntegerType()) {
      if (hasTypeFrom<TypedefType>(Base))
        return std::nullopt;
      Edits.replace(Power->getCallee()->getSourceRange(), "powf");
      Steps.insert("call 'powf'");
    }
  }
  for (const FloatingLiteral *Literal : P.Literals) {
    if (Gone.contains(Literal))
      continue;
    const double Value = Literal->getValueAsApproximateDouble();
    if (Literal->getLocation().isMacroID() ||
        (Value != 0 && !std::isnormal(static_cast<float>(Value))))
      return std::nullopt;
    Edits.insertAfter(Literal->getSourceRange(), "f");
    Steps.insert("add the suffix 'f'");
  }
  return Edits.finish(llvm::join(Steps, ", and "),
                      "the precision of float is enough");
}

} // namespace warplint
