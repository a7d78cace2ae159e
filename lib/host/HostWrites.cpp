#include "host/HostWrites.h"
#include "ast/SourceQueries.h"

using namespace clang;

namespace warplint {

/// A variable with more is not followed, which keeps long functions linear.
constexpr size_t MaxUses = 256;

HostCall::HostCall(const Stmt &Node) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node)) {
    Callee = Construct->getConstructor();
    Arguments = {Construct->getArgs(), Construct->getNumArgs()};
  } else if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    Callee = Call->getDirectCallee();
    Arguments = {Call->getArgs(), Call->getNumArgs()};
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
      Object = Member->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(Call) &&
             isa_and_nonnull<CXXMethodDecl>(Callee))
      Object = Arguments.consume_front();
  }
}

const Expr *HostCall::forwarded() const {
  return Callee && Arguments.size() == 1 && Callee->getIdentifier() &&
                 isInLibrary(*Callee) &&
                 llvm::is_contained({"move", "forward", "addressof"},
                                    Callee->getName())
             ? Arguments.front()
             : nullptr;
}

HostAssignment::HostAssignment(const Stmt &Node) {
  if (const auto *Plain = dyn_cast<BinaryOperator>(&Node);
      Plain && Plain->isAssignmentOp()) {
    Place = Plain->getLHS();
    Value = Plain->getRHS();
    IsCompound = Plain->isCompoundAssignmentOp();
  } else if (const HostCall Call(Node);
             Call.Callee && Call.Callee->getOverloadedOperator() == OO_Equal) {
    Place = Call.Object;
    Value = Call.Arguments.front();
  }
}

HostWrites::HostWrites(const FunctionDecl &Function)
    : Function(Function), Parents(Function.getBody()) {
  size_t Position = 0;
  forEachNode(*Function.getBody(), [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && isa<VarDecl, BindingDecl>(Name->getDecl()))
      Uses[Name->getDecl()].push_back(Name);
    else if (const auto *This = dyn_cast<CXXThisExpr>(&S))
      Uses[nullptr].push_back(This);
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(&S))
      Lambdas[Lambda->getLambdaClass()] = Lambda;
    else
      return;
    Positions[&S] = ++Position;
  });
}

bool HostWrites::contains(const Stmt *Outer, const Stmt *Inner) const {
  while (Inner && Inner != Outer)
    Inner = Parents.getParent(Inner);
  return Inner;
}

bool HostWrites::dominates(const Stmt *Statement, const Stmt *Use) const {
  const Stmt *Block = Parents.getParent(Statement);
  const auto *Outer = dyn_cast_or_null<BinaryOperator>(Block);
  if (isa_and_nonnull<ExprWithCleanups>(Block) ||
      (Outer && (Outer->isAssignmentOp() || Outer->isCommaOp())))
    return dominates(Block, Use);
  const auto *For = dyn_cast_or_null<ForStmt>(Block);
  if (For ? For->getInit() != Statement : !isa_and_nonnull<CompoundStmt>(Block))
    return false;
  return Use ? contains(Block, Use) : Block == Function.getBody();
}

HostWrites::Write HostWrites::describe(const Stmt &User,
                                       const Expr &Place) const {
  Write Result;
  const HostAssignment Assign(User);
  const HostCall Call(User);
  const FunctionDecl *Body = nullptr;
  if (Assign.Place == &Place && !Assign.IsCompound) {
    Result.Source = Assign.Value;
  } else if (Call.Callee && Call.Callee->getIdentifier() &&
             llvm::is_contained({"cudaMalloc", "cudaMallocManaged"},
                                Call.Callee->getName()) &&
             Call.Arguments.size() > 1 && Call.Arguments[0] == &Place) {
    Result.Bytes = Call.Arguments[1];
  } else if (Call.Callee && Call.Callee->hasBody(Body) && !isInLibrary(*Body)) {
    const size_t Index =
        llvm::find(Call.Arguments, &Place) - Call.Arguments.begin();
    if (Index < Call.Arguments.size() && Index < Body->getNumParams())
      Result.Parameter = Body->getParamDecl(Index);
    if (Result.Parameter || Call.Object == &Place)
      Result.Helper = cast<Expr>(&User);
  }
  return Result;
}

/// Whether nothing of \p Rest can change through the result of \p Cast.
static bool onlyReads(const CastExpr &Cast, Selectors Rest) {
  const QualType T = Cast.getType();
  if (Cast.isGLValue())
    return T.isConstQualified() && (Rest.empty() || !T->isPointerType());
  return !T->isPointerType() || T->getPointeeType().isConstQualified() ||
         (Rest.empty() && Cast.getCastKind() == CK_LValueToRValue);
}

std::optional<HostWrites::Write> HostWrites::classify(const Expr &Name,
                                                      Selectors Part) const {
  const Expr *Place = &Name;
  Selectors Rest = Part;
  bool Exact = true, AtAnyIndex = false;
  const Stmt *User = Parents.getParent(Place);
  for (; User; Place = cast<Expr>(User), User = Parents.getParent(Place)) {
    const auto *Member = dyn_cast<MemberExpr>(User);
    const auto *Subscript = dyn_cast<ArraySubscriptExpr>(User);
    const auto *Unary = dyn_cast<UnaryOperator>(User);
    if (const auto *Field =
            Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr) {
      Exact &= !Field->getParent()->isUnion();
      if (Rest.empty() || (Rest.consume_front().Field != Field && Exact))
        return std::nullopt;
    } else if (Subscript && !Rest.empty()) {
      const std::optional<int64_t> Index =
          integerConstant(*Subscript->getIdx(), Function.getASTContext());
      const Selector Wanted = Rest.consume_front();
      if (Index && !Wanted.Field && Wanted.Index != Selector::AnyIndex &&
          Index != Wanted.Index)
        return std::nullopt;
      AtAnyIndex |= !Index;
      Exact &= Index == Wanted.Index && !Wanted.Field;
    } else if (const auto *Cast = dyn_cast<CastExpr>(User)) {
      if (onlyReads(*Cast, Rest))
        return std::nullopt;
    } else if (!isa<ParenExpr>(User) && !HostCall(*User).forwarded() &&
               !(Unary && (Unary->getOpcode() == UO_AddrOf ||
                           Unary->getOpcode() == UO_Deref))) {
      break;
    }
  }
  if (isa_and_nonnull<MemberExpr>(User))
    User = Parents.getParent(User);
  // What a lambda does with a capture is in its body.
  if (!User || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(User))
    return std::nullopt;
  const HostCall Call(*User);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (Method && Method->isConst() && Call.Object == Place)
    return std::nullopt;
  // What is const already is copied with no cast.
  if (const auto *Make = dyn_cast_or_null<CXXConstructorDecl>(Method);
      Make && Make->isCopyConstructor() && Place->getType().isConstQualified())
    return std::nullopt;
  Write Result = describe(*User, *Place);
  Result.Depth = Part.size() - Rest.size();
  Result.Name = &Name;
  Result.By = User;
  Result.Exact = Exact;
  Result.AtAnyIndex = AtAnyIndex;
  return Result;
}

ArrayRef<HostWrites::Write> HostWrites::writesTo(const ValueDecl *Variable,
                                                 Selectors Part) const {
  decltype(Candidates)::key_type Key{Variable, {}};
  for (const Selector &Step : Part)
    Key.second.emplace_back(Step.Field, Step.Index);
  const auto [It, New] = Candidates.try_emplace(std::move(Key));
  if (New)
    for (const Expr *Name : Uses.at(Variable))
      if (const std::optional<Write> Found = classify(*Name, Part))
        It->second.push_back(*Found);
  return It->second;
}

bool HostWrites::before(const Stmt *Use, const ValueDecl *Variable,
                        Selectors Part, bool Later,
                        llvm::function_ref<bool(const Write &)> Visit) const {
  const auto List = Uses.find(Variable);
  if (List == Uses.end())
    return true;
  const size_t Here = Use ? Positions.lookup(Use) : SIZE_MAX;
  auto Precedes = [&](const Expr *Name) {
    return Positions.lookup(Name) < Here;
  };
  ArrayRef<const Expr *> Names = List->second;
  if (!Later)
    Names = Names.take_front(llvm::partition_point(Names, Precedes) -
                             Names.begin());
  if (Names.size() > MaxUses) {
    Visit({});
    return false;
  }
  for (Write Found : llvm::reverse(writesTo(Variable, Part))) {
    if ((Later ? contains(Use, Found.Name) : !Precedes(Found.Name)) ||
        (Use && contains(Found.By, Use)))
      continue;
    Found.Certain =
        Found.Exact && Precedes(Found.Name) && dominates(Found.By, Use);
    if (!Visit(Found) || Found.Certain)
      return false;
  }
  return true;
}

bool HostWrites::isCarriedTo(const Stmt *Use, const Stmt *From,
                             const ValueDecl *Variable, Selectors Part) const {
  const Stmt *Outermost = nullptr;
  bool RunsLater = false;
  for (const Stmt *S = Use; S; S = Parents.getParent(S)) {
    // A `for` starts only once.
    const auto *For = dyn_cast<ForStmt>(S);
    if (!(isLoop(*S) || isa<LambdaExpr>(S)) ||
        (contains(S, From) && !(For && contains(For->getInit(), From))))
      continue;
    Outermost = S;
    const Stmt *User = Parents.getParent(S);
    while (User && isa<ExprWithCleanups, CastExpr, MaterializeTemporaryExpr,
                       CXXBindTemporaryExpr, CXXConstructExpr>(User))
      User = Parents.getParent(User);
    RunsLater |= isa<LambdaExpr>(S) && isa_and_nonnull<DeclStmt>(User);
  }
  return Outermost && Uses.contains(Variable) &&
         llvm::any_of(writesTo(Variable, Part), [&](const Write &W) {
           return W.Name != From && (contains(Outermost, W.Name) ||
                                     (RunsLater && Positions.lookup(W.Name) >
                                                       Positions.lookup(Use)));
         });
}

} // namespace warplint
