#include "host/HostValues.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

/// For one question.
constexpr unsigned MaxSteps = 400, MaxDepth = 120;

/// The values that different paths give.
class HostValues::Alternatives {
public:
  explicit Alternatives(const HostValues &Owner) : Owner(Owner) {}

  /// Returns whether further ones could still matter.
  bool add(const HostValue &V) {
    if (std::exchange(Empty, false)) {
      Result = V;
    } else if (V.IsParsed != Result.IsParsed) {
      Result = V.IsParsed ? Result : V;
      Result.IsDefault = true;
    } else {
      Result.IsDefault |= V.IsDefault;
      Result.Number = Result.Number == V.Number ? V.Number : std::nullopt;
      Result.StrideOf = Result.StrideOf ? Result.StrideOf : V.StrideOf;
      Result.NeedsCaller |= V.NeedsCaller;
      for (const FunctionDecl *Function : V.Functions)
        if (!llvm::is_contained(Result.Functions, Function))
          Result.Functions.push_back(Function);
    }
    return Result.Number || Result.IsParsed || Owner.WantsFunctions;
  }

  HostValue Result;

private:
  const HostValues &Owner;
  bool Empty = true;
};

static HostValue known(std::optional<int64_t> N) {
  HostValue V;
  V.Number = N;
  return V;
}

static SmallVector<Selector> prepend(Selector First, Selectors Rest) {
  SmallVector<Selector> Path{First};
  llvm::append_range(Path, Rest);
  return Path;
}

HostValue HostValues::number(const Expr &E, Selectors Part,
                             const HostScope &In) {
  Steps = 0;
  return evaluate(&E, Part, In);
}

HostValue HostValues::functions(const Expr &E, const HostScope &In) {
  const llvm::SaveAndRestore Mode(WantsFunctions, true);
  return number(E, {}, In);
}

HostValue HostValues::allocatedBytes(const Expr &Pointer, const HostScope &In) {
  const llvm::SaveAndRestore Mode(WantsBytes, true);
  return number(Pointer, {}, In);
}

std::vector<HostScope> scopesOf(ArrayRef<HostPlace> Chain) {
  std::vector<HostScope> Scopes(Chain.size());
  for (size_t I = 0; I < Chain.size(); ++I)
    Scopes[I] =
        I + 1 < Chain.size()
            ? HostScope{Chain[I].first, Chain[I + 1].second, &Scopes[I + 1]}
            : HostScope{Chain[I].first};
  return Scopes;
}

const HostWrites &HostValues::writesIn(const FunctionDecl &Function) {
  return Writes.try_emplace(&Function, Function).first->second;
}

/// The operand of a node that passes it on unchanged.
static const Expr *passedOn(const Expr &E) {
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return Cast->getCastKind() == CK_IntegralToBoolean ||
                   Cast->getCastKind() == CK_FloatingToIntegral
               ? nullptr
               : Cast->getSubExpr();
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&E))
    return Temporary->getSubExpr();
  if (const auto *Constant = dyn_cast<ConstantExpr>(&E))
    return Constant->getSubExpr();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E);
      Unary &&
      (Unary->getOpcode() == UO_AddrOf || Unary->getOpcode() == UO_Deref))
    return Unary->getSubExpr();
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E);
      Construct && Construct->getConstructor()->isCopyOrMoveConstructor())
    return Construct->getArg(0);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E);
      Binary && (Binary->isCommaOp() || Binary->getOpcode() == BO_Assign))
    return Binary->getRHS();
  const Expr *Forwarded = HostCall(E).forwarded();
  return Forwarded ? Forwarded : transparentOperand(E);
}

HostValue HostValues::evaluate(const Expr *E, Selectors Part,
                               const HostScope &In) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (!E || Depth > MaxDepth || ++Steps > MaxSteps || E->containsErrors() ||
      E->isInstantiationDependent())
    return {};
  while (const Expr *Inner = passedOn(*E))
    E = Inner;

  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
      return valueAt(Name, Variable, Part, In);
    if (const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl()))
      return writesIn(*In.Function)
                     .before(Name, Binding, Part, false,
                             [](const auto &) { return false; })
                 ? evaluate(Binding->getBinding(), Part, In)
                 : HostValue();
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      return {std::nullopt, {Function}};
  }
  if (isa<CXXThisExpr>(E))
    return valueAt(E, nullptr, Part, In);
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
      return evaluate(Member->getBase(), prepend({Field}, Part), In);
    if (const auto *Static = dyn_cast<VarDecl>(Member->getMemberDecl()))
      return valueAt(Member, Static, Part, In);
  }
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const int64_t Index = evaluate(Subscript->getIdx(), {}, In)
                              .Number.value_or(Selector::AnyIndex);
    return evaluate(Subscript->getBase(), prepend({nullptr, Index}, Part), In);
  }
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return evaluateList(*List, Part, In);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E);
      Lambda && !Part.empty() && Part.front().Field &&
      Part.front().Field->getParent() == Lambda->getLambdaClass())
    return evaluate(
        Lambda->capture_init_begin()[Part.front().Field->getFieldIndex()],
        Part.drop_front(), In);
  if (isa<CallExpr, CXXConstructExpr>(E))
    return evaluateCall(*E, Part, In);
  if (isa<BinaryOperator, ConditionalOperator>(E))
    return evaluateOperator(*E, Part, In);
  return known(Part.empty() ? integerConstant(*E, In.Function->getASTContext())
                            : std::nullopt);
}

static HostValue combine(Op Operator, const HostValue &A, const HostValue &B) {
  HostValue Result =
      known(A.Number && B.Number ? applyOperator(Operator, *A.Number, *B.Number)
                                 : std::nullopt);
  Result.IsDefault = A.IsDefault || B.IsDefault;
  Result.NeedsCaller = !Result.Number && (A.Number || A.NeedsCaller) &&
                       (B.Number || B.NeedsCaller);
  return Result;
}

HostValue HostValues::evaluateOperator(const Expr &E, Selectors Part,
                                       const HostScope &In) {
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
    const HostValue If = evaluate(Choice->getCond(), {}, In);
    if (If.Number) {
      HostValue Arm =
          evaluate(*If.Number ? Choice->getTrueExpr() : Choice->getFalseExpr(),
                   Part, In);
      Arm.IsDefault |= If.IsDefault;
      return Arm;
    }
    Alternatives Arms(*this);
    Arms.add(evaluate(Choice->getTrueExpr(), Part, In));
    Arms.add(evaluate(Choice->getFalseExpr(), Part, In));
    Arms.Result.NeedsCaller |=
        If.NeedsCaller && !Arms.Result.Number && !WantsFunctions;
    return Arms.Result;
  }
  const auto &Binary = cast<BinaryOperator>(E);
  const BinaryOperatorKind Kind = Binary.getOpcode();
  if (!Binary.getLHS()->getType()->isIntegralOrEnumerationType() ||
      !E.getType()->isIntegerType() || Binary.isAssignmentOp() ||
      Binary.isLogicalOp())
    return known(integerConstant(E, In.Function->getASTContext()));
  HostValue A = evaluate(Binary.getLHS(), {}, In);
  HostValue B = A.Number || A.NeedsCaller ? evaluate(Binary.getRHS(), {}, In)
                                          : HostValue();
  if (Kind == BO_GT || Kind == BO_LE)
    std::swap(A, B);
  const HostValue Result = combine(operatorFor(Kind), A, B);
  return Kind == BO_NE || Kind == BO_LE || Kind == BO_GE
             ? combine(Op::Equal, Result, known(0))
             : Result;
}

HostValue HostValues::evaluateCall(const Expr &E, Selectors Part,
                                   const HostScope &In) {
  const HostCall Call(E);
  if (!Call.Callee)
    return {};
  const StringRef Name =
      Call.Callee->getIdentifier() ? Call.Callee->getName() : "";
  if (llvm::is_contained({"atoi", "atol", "atoll", "strtol", "strtoll",
                          "strtoul", "strtoull", "stoi", "stol", "stoll",
                          "stoul", "stoull"},
                         Name)) {
    HostValue Parsed;
    Parsed.IsParsed = true;
    return Parsed;
  }
  if ((Name == "min" || Name == "max") && Call.Arguments.size() == 2 &&
      Part.empty())
    return combine(Name == "min" ? Op::Min : Op::Max,
                   evaluate(Call.Arguments[0], {}, In),
                   evaluate(Call.Arguments[1], {}, In));
  if (Call.Object && (Name == "stride" || Name == "strides" ||
                      (Call.Callee->getOverloadedOperator() == OO_Subscript &&
                       evaluate(Call.Object, {}, In).StrideOf))) {
    // A negative dimension counts from the end.
    constexpr int64_t Rank = 64;
    const int64_t Dimension =
        Call.Arguments.empty()
            ? 0
            : evaluate(Call.Arguments[0], {}, In).Number.value_or(0);
    return {std::nullopt, {}, Dimension < 0 ? Dimension + Rank : Dimension};
  }
  if (Call.Callee->isConstexpr() && Part.empty())
    if (const std::optional<int64_t> N =
            integerConstant(E, In.Function->getASTContext()))
      return known(N);

  const FunctionDecl *Body = nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Call.Callee->getBody(Body) || Body->isInvalidDecl() ||
      (Method && Method->isVirtual()))
    return {};
  const HostScope Inside{Body, &E, &In};
  if (isa<CXXConstructorDecl>(Body))
    return Part.empty() ? HostValue() : valueAt(nullptr, nullptr, Part, Inside);
  Alternatives Returned(*this);
  SmallVector<const Stmt *> Stack{Body->getBody()};
  while (!Stack.empty()) {
    const Stmt *S = Stack.pop_back_val();
    if (const auto *Return = dyn_cast_or_null<ReturnStmt>(S)) {
      if (!Returned.add(evaluate(Return->getRetValue(), Part, Inside)))
        break;
    } else if (S && !isa<Expr, DeclStmt>(S)) {
      llvm::append_range(Stack, S->children());
    }
  }
  return Returned.Result;
}

static bool hasField(QualType T, const FieldDecl &Field) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const auto *Owner = cast<CXXRecordDecl>(Field.getParent());
  return Class && Class->hasDefinition() &&
         (declaresSameEntity(Class, Owner) || Class->isDerivedFrom(Owner));
}

HostValue HostValues::evaluateList(const InitListExpr &List, Selectors Part,
                                   const HostScope &In) {
  const ArrayRef<Expr *> Inits = List.inits();
  if (Part.empty() || List.isTransparent())
    return Inits.size() == 1 ? evaluate(Inits.front(), Part, In) : HostValue();
  const auto [Field, Index] = Part.front();
  if (!Field) {
    Alternatives Elements(*this);
    for (const auto &[I, Init] : llvm::enumerate(Inits))
      if (List.getType()->isArrayType() &&
          (Index == Selector::AnyIndex || static_cast<size_t>(Index) == I) &&
          !Elements.add(evaluate(Init, Part.drop_front(), In)))
        break;
    return Elements.Result;
  }
  const CXXRecordDecl *Class = List.getType()->getAsCXXRecordDecl();
  if (!Class || Class->isUnion())
    return {};
  for (const Expr *Base : Inits.take_front(Class->getNumBases()))
    if (hasField(Base->getType(), *Field))
      return evaluate(Base, Part, In);
  const size_t Place = Class->getNumBases() + Field->getFieldIndex();
  return Field->getParent() == Class && Place < Inits.size()
             ? evaluate(Inits[Place], Part.drop_front(), In)
             : HostValue();
}

HostValue HostValues::valueAt(const Stmt *Use, const VarDecl *Variable,
                              Selectors Part, const HostScope &In, bool Later) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth || ++Steps > MaxSteps)
    return {};
  if (Variable) {
    if (const std::optional<int64_t> N = constantValue(*Variable))
      return known(N);
    const QualType T = Variable->getType().getNonReferenceType();
    if (T.isConstQualified() && (Part.empty() || !T->isPointerType()))
      return initialValue(Variable, Part, In);
    // Any function may change it. The kernels that it starts with are launched.
    if (!Variable->hasLocalStorage() && !WantsFunctions)
      return {};
  }

  Alternatives Found(*this);
  const bool ReachesStart =
      writesIn(*In.Function)
          .before(Use, Variable, Part, Later, [&](const HostWrites::Write &W) {
            const Selectors Rest = Part.drop_front(W.Depth);
            const FunctionDecl *Body = nullptr;
            if (WantsBytes && W.Bytes && Rest.empty() && !W.AtAnyIndex)
              return Found.add(evaluate(W.Bytes, {}, In));
            // The parameter's own writes are not those of a scalar that it
            // points to.
            if (W.Parameter && Rest.empty() &&
                W.Parameter->getType()->isPointerType())
              return Found.add({});
            if (W.Helper && HostCall(*W.Helper).Callee->getBody(Body))
              return Found.add(
                  valueAt(nullptr, W.Parameter, Rest, {Body, W.Helper, &In}));
            HostValue Written = evaluate(W.Source, Rest, In);
            // In `a[i] = b[i]`, the first trip says nothing of other elements.
            if (W.AtAnyIndex && W.Source &&
                !integerConstant(*W.Source, In.Function->getASTContext()))
              Written.Number.reset();
            return Found.add(Written);
          });
  // A null pointer is not what a launch is given.
  if (const Expr *Init = Variable ? Variable->getInit() : nullptr;
      WantsBytes && Init && !isa<ParmVarDecl>(Variable) &&
      Variable->getType()->isPointerType() &&
      Init->isNullPointerConstant(Variable->getASTContext(),
                                  Expr::NPC_ValueDependentIsNotNull))
    return Found.Result;
  if (ReachesStart && (!Variable || isa<ParmVarDecl>(Variable) ||
                       Variable->getAnyInitializer() ||
                       Variable->getParentFunctionOrMethod() != In.Function))
    Found.add(initialValue(Variable, Part, In));
  return Found.Result;
}

HostValue HostValues::initialValue(const VarDecl *Variable, Selectors Part,
                                   const HostScope &In) {
  if (isLambdaCallOperator(In.Function) &&
      (!Variable || (Variable->hasLocalStorage() &&
                     Variable->getParentFunctionOrMethod() != In.Function)))
    return captured(Variable, Part, In);
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Variable);
  if (Variable && !Parameter)
    return evaluate(Variable->getAnyInitializer(), Part, In);

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(In.Function);
      Constructor && !Variable) {
    const FieldDecl *Field = Part.empty() ? nullptr : Part.front().Field;
    for (const CXXCtorInitializer *Init : Constructor->inits())
      if (Field && (Init->isAnyMemberInitializer()
                        ? Init->getMember() == Field
                        : hasField(Init->getInit()->getType(), *Field)))
        return evaluate(Init->getInit(),
                        Part.drop_front(Init->isAnyMemberInitializer()), In);
    return {};
  }
  if (!In.Caller)
    return {std::nullopt, {}, std::nullopt, /*NeedsCaller=*/true};
  const HostCall Call(*In.Call);
  if (!Parameter)
    return evaluate(Call.Object, Part, *In.Caller);
  const size_t Index = Parameter->getFunctionScopeIndex();
  return Index < Call.Arguments.size()
             ? evaluate(Call.Arguments[Index], Part, *In.Caller)
             : HostValue();
}

HostValue HostValues::captured(const VarDecl *Variable, Selectors Part,
                               const HostScope &In) {
  const CXXRecordDecl &Closure = *cast<CXXMethodDecl>(In.Function)->getParent();
  const HostScope Alone{dyn_cast<FunctionDecl>(Closure.getDeclContext())};
  const HostScope *Outer = &In;
  while (Outer && Outer->Function != Alone.Function)
    Outer = Outer->Caller;
  const LambdaExpr *Lambda = Alone.Function && Alone.Function->getBody()
                                 ? writesIn(*Alone.Function).lambdaOf(Closure)
                                 : nullptr;
  if (!Lambda)
    return {};
  // It may run after the writes that follow it.
  const bool Copies =
      llvm::any_of(Closure.captures(), [&](const LambdaCapture &C) {
        return C.getCaptureKind() == LCK_ByCopy &&
               C.getCapturedVar() == Variable;
      });
  return valueAt(Lambda, Variable, Part, Outer ? *Outer : Alone, !Copies);
}

} // namespace warplint
