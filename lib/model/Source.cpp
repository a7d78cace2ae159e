#include "model/Source.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace warplint {

Op operatorFor(BinaryOperatorKind Kind) {
  switch (Kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Sub;
  case BO_Mul:
    return Op::Mul;
  case BO_Div:
    return Op::Div;
  case BO_Rem:
    return Op::Rem;
  case BO_Shl:
    return Op::Shl;
  case BO_Shr:
    return Op::Shr;
  case BO_And:
    return Op::And;
  case BO_Or:
    return Op::Or;
  case BO_Xor:
    return Op::Xor;
  case BO_EQ:
  case BO_NE:
    return Op::Equal;
  default:
    return Op::Less;
  }
}

/// The locations that lead to \p P, deepest first, from \p Last if it is given.
static SmallVector<SourceLocation> userLocations(const Point &P,
                                                 const InlinedCall *Last) {
  const SourceManager &Sources =
      P.In->Function->getASTContext().getSourceManager();
  SmallVector<SourceLocation> User, Library;
  const Stmt *Node = P.Node;
  for (const InlinedCall *F = P.In; F && (!Last || F != Last->Caller);
       Node = F->Call, F = F->Caller) {
    // The body of a defaulted member is placed at its class.
    const SourceLocation Begin = Node->getBeginLoc();
    if (Begin.isInvalid() || F->Function->isDefaulted())
      continue;
    const SourceLocation Location = Sources.getFileLoc(Begin);
    (Sources.isInSystemHeader(Location) ? Library : User).push_back(Location);
  }
  if (User.empty() && Library.empty())
    return {Sources.getFileLoc(P.In->Function->getLocation())};
  return User.empty() ? Library : User;
}

SourceLocation innermostLocation(const Point &P) {
  return userLocations(P, nullptr).front();
}

SourceLocation outermostLocation(const Point &P) {
  return userLocations(P, P.In->Body).back();
}

} // namespace warplint
