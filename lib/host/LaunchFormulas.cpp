#include "host/LaunchFormulas.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "host/HostWrites.h"
#include "target/Ptxas.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace warplint {
namespace {

/// The nodes of one launch's terms. What lies beyond is an unknown.
constexpr unsigned MaxTermNodes = 2000;

using NodeSet = llvm::DenseSet<const void *>;

/// Visits the host's code below \p Root, but not what is in \p Skipped.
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
std::string detailOf(const Stmt &S, const ASTContext &Context) {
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
const Expr *valueFromElsewhere(const Stmt &S) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&S))
    return Default->getExpr();
  const auto *Name = dyn_cast<DeclRefExpr>(&S);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->isFileVarDecl() ? Variable->getAnyInitializer()
                                               : nullptr;
}

bool isShape(QualType T) {
  const RecordDecl *Record = T->getAsRecordDecl();
  return Record && Record->getName() == "dim3";
}

class Parter {
public:
  explicit Parter(const FunctionDecl &Function)
      : Function(Function), Context(Function.getASTContext()),
        Writes(Function) {}

  HostParts run() {
    HostParts Result;
    forEachHostNode(*Function.getBody(), {}, [&](const Stmt &S) {
      if (const auto *Call = dyn_cast<CUDAKernelCallExpr>(&S);
          Call && Call->getDirectCallee() &&
          chevronArguments(*Call).size() >= 3 &&
          !Call->isInstantiationDependent() && !Call->containsErrors())
        Result.Launches.push_back(formulaOf(*Call));
    });
    if (!Result.Launches.empty())
      skipLaunchVariables();
    Result.Rest = hashOf(*Function.getBody(), Skipped);
    return Result;
  }

private:
  /// A helper such as `ceilDiv`, as one call reaches it.
  struct Helper {
    const FunctionDecl *Function = nullptr;
    ArrayRef<const Expr *> Arguments;
    const Helper *Caller = nullptr;
    const HostWrites *Writes = nullptr;
  };

  uint64_t hashOf(const Stmt &Root, const NodeSet &Without) const {
    std::string Text;
    llvm::SetVector<const Stmt *> Roots;
    Roots.insert(&Root);
    for (size_t I = 0; I < Roots.size(); ++I)
      forEachHostNode(*Roots[I], Without, [&](const Stmt &S) {
        // A declaration's initialisers stand for it.
        if (!isa<DeclStmt>(S))
          Text += S.getStmtClassName() + detailOf(S, Context) + " ";
        if (const Expr *Value = valueFromElsewhere(S))
          Roots.insert(Value);
      });
    return llvm::xxh3_64bits(Text);
  }

  LaunchFormula formulaOf(const CUDAKernelCallExpr &Call) {
    const ArrayRef<const Expr *> Config = chevronArguments(Call);
    LaunchFormula Made;
    Made.Kernel = comparableName(mangledName(*Call.getDirectCallee()));
    Nodes = 0;
    for (const Expr *Shape : Config.take_front(2))
      if (isShape(Shape->getType()))
        for (const FieldDecl *Axis :
             Shape->getType()->getAsRecordDecl()->fields())
          Made.Sides.push_back(termOf(Shape, Axis, nullptr));
    Made.Sides.push_back(termOf(Config[2], nullptr, nullptr));
    for (const Expr *Given : Call.arguments())
      Made.Arguments.push_back(Given->getType()->isIntegralOrEnumerationType()
                                   ? termOf(Given, nullptr, nullptr)
                                   : Term());
    Skipped.insert_range(Config.take_front(3));
    return Made;
  }

  /// What it is made of is then part of the rest.
  Term unknown(const Expr &E, const FieldDecl *Axis, const Helper *In,
               unsigned Version = 0) {
    forEachHostNode(E, {}, [&](const Stmt &S) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
        Opaque.insert(Name->getDecl());
    });
    Term T{llvm::join_items(' ', llvm::utohexstr(hashOf(E, {})),
                            Axis ? Axis->getName() : "",
                            llvm::utostr(Version))};
    for (; In; In = In->Caller)
      for (const Expr *Given : In->Arguments)
        T.Name += unknown(*Given, nullptr, nullptr).Name;
    return T;
  }

  Term combine(StringRef Operator, ArrayRef<const Expr *> Operands,
               const Helper *In) {
    Term T{Operator.str()};
    for (const Expr *Operand : Operands)
      T.Operands.push_back(termOf(Operand, nullptr, In));
    return T;
  }

  /// With an \p Axis, \p E is a dim3.
  Term termOf(const Expr *E, const FieldDecl *Axis, const Helper *In) {
    while (const Expr *Inner = transparentOperand(*E))
      E = Inner;
    if (++Nodes > MaxTermNodes || E->containsErrors())
      return unknown(*E, Axis, In);
    if (E->getType()->isIntegralOrEnumerationType())
      if (const auto Number = integerConstant(*E, Context))
        return {"", static_cast<double>(*Number)};
    if (const auto *Real = dyn_cast<FloatingLiteral>(E))
      return {"", Real->getValueAsApproximateDouble()};
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return Cast->getCastKind() == CK_FloatingToIntegral
                 ? combine("trunc", Cast->getSubExpr(), In)
             : Cast->getCastKind() == CK_IntegralToBoolean
                 ? Term{"!=", 0, {termOf(Cast->getSubExpr(), Axis, In), {}}}
                 : termOf(Cast->getSubExpr(), Axis, In);
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return termOfName(*Name, Axis, In);
    if (const auto *Member = dyn_cast<MemberExpr>(E);
        Member && isShape(Member->getBase()->getType()))
      return termOf(Member->getBase(),
                    dyn_cast<FieldDecl>(Member->getMemberDecl()), In);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return {"?",
              0,
              {termOf(Choice->getCond(), nullptr, In),
               termOf(Choice->getTrueExpr(), Axis, In),
               termOf(Choice->getFalseExpr(), Axis, In)}};
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && !Binary->isAssignmentOp() && !Binary->isCommaOp()) {
      Term T = combine(Binary->getOpcodeStr(),
                       {Binary->getLHS(), Binary->getRHS()}, In);
      return T.Name == "/" && E->getType()->isIntegerType()
                 ? Term{"trunc", 0, {std::move(T)}}
                 : T;
    }
    return termOfCall(*E, Axis, In);
  }

  Term termOfCall(const Expr &E, const FieldDecl *Axis, const Helper *In) {
    const HostCall Call(E);
    if (!Call.Callee || Call.Object)
      return unknown(E, Axis, In);
    if (const auto *Make = dyn_cast<CXXConstructorDecl>(Call.Callee))
      return !Axis ? unknown(E, Axis, In)
             : Make->isCopyOrMoveConstructor()
                 ? termOf(Call.Arguments.front(), Axis, In)
             : Call.Arguments.size() == 3
                 ? termOf(Call.Arguments[Axis->getFieldIndex()], nullptr, In)
                 : unknown(E, Axis, In);
    if (Call.Callee->getIdentifier() && isInLibrary(*Call.Callee))
      for (const StringRef Known : {"min", "max", "ceil", "floor"})
        if (Call.Callee->getName().rtrim('f') == Known &&
            Call.Arguments.size() == (Known.size() == 3 ? 2 : 1))
          return combine(Known, Call.Arguments, In);

    const FunctionDecl *Body = nullptr;
    const auto *Block = Call.Callee->hasBody(Body)
                            ? dyn_cast_or_null<CompoundStmt>(Body->getBody())
                            : nullptr;
    const auto *Return =
        Block ? dyn_cast_or_null<ReturnStmt>(Block->body_back()) : nullptr;
    unsigned Returns = 0;
    if (Return)
      forEachNode(*Block,
                  [&](const Stmt &S) { Returns += isa<ReturnStmt>(S); });
    if (Returns != 1 || !Return->getRetValue() ||
        Call.Arguments.size() != Body->getNumParams())
      return unknown(E, Axis, In);
    const HostWrites Own(*Body);
    const Helper Inner{Body, Call.Arguments, In, &Own};
    return termOf(Return->getRetValue(), Axis, &Inner);
  }

  Term termOfName(const DeclRefExpr &Name, const FieldDecl *Axis,
                  const Helper *In) {
    const auto *Variable = dyn_cast<VarDecl>(Name.getDecl());
    if (!Variable || !Variable->hasLocalStorage())
      return unknown(Name, Axis, nullptr);
    const Selector Step{Axis};
    HostWrites::Write Last;
    unsigned Version = 0;
    (In ? *In->Writes : Writes)
        .before(&Name, Variable, Selectors(Step).take_front(Axis != nullptr),
                /*Later=*/false, [&](const HostWrites::Write &W) {
                  Last = W;
                  return ++Version;
                });
    if (Version == 1 && Last.Certain && Last.Source)
      return termOf(Last.Source, Last.Depth ? nullptr : Axis, In);
    const auto *Parameter = dyn_cast<ParmVarDecl>(Variable);
    if (!Version && Parameter && In &&
        Parameter->getDeclContext() == In->Function)
      return termOf(In->Arguments[Parameter->getFunctionScopeIndex()], Axis,
                    In->Caller);
    if (!Version && !Parameter && Variable->getInit() &&
        !Variable->isCXXForRangeDecl())
      return termOf(Variable->getInit(), Axis, In);
    return unknown(Name, Axis, In, Version);
  }

  /// The variable that \p S assigns to, or to an axis of.
  static const VarDecl *assignedBy(const Stmt &S) {
    const auto *Assign = dyn_cast<BinaryOperator>(&S);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&S);
    const Expr *Place =
        Assign && Assign->getOpcode() == BO_Assign        ? Assign->getLHS()
        : Operator && Operator->getOperator() == OO_Equal ? Operator->getArg(0)
                                                          : nullptr;
    if (const auto *Member = dyn_cast_or_null<MemberExpr>(Place))
      Place = Member->getBase();
    const auto *Name = dyn_cast_or_null<DeclRefExpr>(Place);
    return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  }

  /// Skips what sets the variables that only launches' sizes read.
  void skipLaunchVariables() {
    llvm::DenseMap<const Decl *, SmallVector<const Stmt *>> Setting;
    auto Note = [&](const VarDecl *Variable, const Stmt *By) {
      if (Variable && By && Variable->hasLocalStorage() &&
          (Variable->getType()->isArithmeticType() ||
           isShape(Variable->getType())))
        Setting[Variable].push_back(By);
    };
    forEachHostNode(*Function.getBody(), {}, [&](const Stmt &S) {
      if (const auto *Declares = dyn_cast<DeclStmt>(&S))
        for (const Decl *D : Declares->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->getInit() && isInert(*Variable->getInit()))
            Note(Variable, Variable->getInit());
      if (const auto *Block = dyn_cast<CompoundStmt>(&S))
        for (const Stmt *Line : Block->body())
          if (const auto *E = dyn_cast<Expr>(Line); E && isInert(*E))
            Note(assignedBy(*E->IgnoreImplicit()), Line);
    });
    for (const Decl *Variable : Opaque)
      Setting.erase(Variable);
    const NodeSet Sizes = Skipped;
    for (size_t Left = SIZE_MAX; Left != Setting.size();) {
      Left = Setting.size();
      Skipped = Sizes;
      for (const auto &Nodes : llvm::make_second_range(Setting))
        Skipped.insert_range(Nodes);
      forEachHostNode(*Function.getBody(), Skipped, [&](const Stmt &S) {
        if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
          Setting.erase(Name->getDecl());
      });
    }
  }

  /// A call that is given a pointer may do more than give a number.
  static bool isInert(const Expr &E) {
    bool Inert = true;
    forEachNode(E, [&](const Stmt &S) {
      const auto *Unary = dyn_cast<UnaryOperator>(&S);
      Inert &= !(Unary && Unary->isIncrementDecrementOp()) &&
               llvm::none_of(HostCall(S).Arguments, [](const Expr *Given) {
                 return Given->getType()->isPointerType();
               });
    });
    return Inert;
  }

  const FunctionDecl &Function;
  const ASTContext &Context;
  const HostWrites Writes;
  NodeSet Skipped;
  llvm::DenseSet<const Decl *> Opaque;
  unsigned Nodes = 0;
};

} // namespace

HostParts partHostFunction(const FunctionDecl &Function) {
  return Parter(Function).run();
}

} // namespace warplint
