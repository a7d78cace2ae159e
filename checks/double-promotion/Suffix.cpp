#include "checks/double-promotion/Suffix.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <cmath>

using namespace clang;

namespace warplint {

MaybeFix suffixLiterals(ArrayRef<const FloatingLiteral *> Literals,
                        WrittenCode &Code) {
  Editor Edits(Code);
  for (const FloatingLiteral *Literal : Literals) {
    const double Value = Literal->getValueAsApproximateDouble();
    if (Literal->getLocation().isMacroID() ||
        (Value != 0 && !std::isnormal(static_cast<float>(Value))))
      return std::nullopt;
    Edits.insertAfter(Literal->getSourceRange(), "f");
  }
  return Edits.finish("add the suffix 'f'", "the precision of float is enough");
}

} // namespace warplint
