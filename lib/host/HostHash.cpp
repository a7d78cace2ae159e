#include "host/HostHash.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warplint {

void forEachHostNode(const Stmt &Root, const NodeSet &Skipped,
                     llvm::function_ref<void(const Stmt &)> Visit) {
  SmallVector<const Stmt *> Stack{&Root};
  while (!Stack.empty()) {
    const Stmt *S = Stack.pop_back_val();
    if (!S || Skipped.contains(S))
      continue;
    Visit(*S);
    const size_t First = Stack.size();
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    const auto *Device =
        Lambda ? Lambda->getCallOperator()->getAttr<CUDADeviceAttr>() : nullptr;
    if (!Lambda)
      llvm::append_range(Stack, S->children());
    else if (Device && !Device->isImplicit())
      llvm::append_range(Stack, Lambda->capture_inits());
    else
      Stack.push_back(Lambda->getBody());
    std::reverse(Stack.begin() + First, Stack.end());
  }
}

/// What tells \p S from another node of its class.
static std::string detailOf(const Stmt &S, const ASTContext &Context) {
  // `__LINE__` changes with any edit above it.
  const SourceManager &Sources = Context.getSourceManager();
  if (const auto *Number = dyn_cast<IntegerLiteral>(&S))
    return Sources.isWrittenInScratchSpace(
               Sources.getSpellingLoc(Number->getLocation()))
               ? ""
               : llvm::toString(Number->getValue(), 10, false);
  if (const auto *Real = dyn_cast<FloatingLiteral>(&S))
    return llvm::toString(Real->getValue().bitcastToAPInt(), 16, false);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
    return Binary->getOpcodeStr().str();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return std::to_string(Unary->getOpcode());
  if (const auto *Member = dyn_cast<MemberExpr>(&S))
    return Member->getMemberDecl()->getNameAsString();
  const auto *E = dyn_cast<Expr>(&S);
  if (!E || E->isInstantiationDependent() || E->getType().isNull())
    return "";
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Function =
      Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  std::string Text = Function && Function->getPrimaryTemplate()
                         ? mangledName(*Function)
                     : Name ? Name->getDecl()->getNameAsString()
                            : "";
  if (E->getType()->isBuiltinType())
    Text += E->getType().getCanonicalType().getAsString();
  if (isa<DeclRefExpr, UnaryExprOrTypeTraitExpr, CXXBoolLiteralExpr,
          CharacterLiteral>(E) &&
      E->getType()->isIntegralOrEnumerationType())
    Text += "=" + llvm::itostr(integerConstant(*E, Context).value_or(0));
  return Text;
}

/// A default argument, or the initialiser of a global that \p S names.
static const Expr *valueFromElsewhere(const Stmt &S) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
    return Default->getExpr();
  const auto *Name = dyn_cast<DeclRefExpr>(&S);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->isFileVarDecl() ? Variable->getAnyInitializer()
                                               : nullptr;
}

uint64_t hashOfHostCode(const Stmt &Root, const NodeSet &Skipped,
                        const ASTContext &Context) {
  std::string Text;
  llvm::SetVector<const Stmt *> Roots;
  Roots.insert(&Root);
  for (size_t I = 0; I < Roots.size(); ++I)
    forEachHostNode(*Roots[I], Skipped, [&](const Stmt &S) {
      // A declaration's initialisers stand for it.
      if (!isa<DeclStmt>(S))
        Text += S.getStmtClassName() + detailOf(S, Context) + " ";
      if (const Expr *Value = valueFromElsewhere(S))
        Roots.insert(Value);
    });
  return llvm::xxh3_64bits(Text);
}

} // namespace warplint
