#include "host/LaunchFormulas.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "ast/TypeLayout.h"
#include "host/HostTerms.h"
#include "host/LaunchCall.h"
#include "target/Ptxas.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {
namespace {

class Parter {
public:
  explicit Parter(const FunctionDecl &Function)
      : Function(Function), Context(Function.getASTContext()), Terms(Function),
        Layout(Context) {}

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
    Result.Rest = hashOfHostCode(*Function.getBody(), Skipped, Context);
    return Result;
  }

private:
  LaunchFormula formulaOf(const CUDAKernelCallExpr &Call) {
    const ArrayRef<const Expr *> Config = chevronArguments(Call);
    LaunchFormula Made;
    Made.Kernel = comparableName(mangledName(*Call.getDirectCallee()));
    for (const Expr *Shape : Config.take_front(2))
      if (isDim3(Shape->getType()))
        for (const FieldDecl *Axis :
             Shape->getType()->getAsRecordDecl()->fields())
          Made.Sides.push_back(Terms.of(*Shape, Axis));
    Made.Sides.push_back(Terms.of(*Config[2]));
    for (uint32_t I = 0; I < Call.getNumArgs(); ++I)
      addIntegers(*Call.getArg(I), I, Made);
    Skipped.insert_range(Config.take_front(3));
    return Made;
  }

  /// The argument itself, its members, or an accessor's sizes.
  void addIntegers(const Expr &Given, uint32_t Parameter, LaunchFormula &Made) {
    auto Add = [&](int64_t Offset, Term Value) {
      Made.Arguments.push_back(
          {Parameter, static_cast<uint32_t>(Offset), std::move(Value)});
    };
    if (Given.getType()->isIntegralOrEnumerationType())
      Add(0, Terms.of(Given));
    const CXXRecordDecl *Class = Given.getType()->getAsCXXRecordDecl();
    if (!Class || Class->isLambda() || !Layout.sizeOf(Given.getType()))
      return;
    for (const FieldDecl *Field : Class->fields())
      if (Field->getType()->isIntegralOrEnumerationType() &&
          !Field->isBitField())
        Add(Layout.offsetOf(*Field), Terms.of(Given, Field));
    unsigned Axis = 0;
    if (Class->getName().ends_with("PackedTensorAccessor"))
      for (const Leaf &L : Layout.leaves(Given.getType()))
        if (StringRef(L.Path).starts_with(".sizes_["))
          Add(L.Offset, Terms.ofSize(Given, Axis++));
  }

  /// The variable that \p Line sets, or sets a member of, if it does no more.
  static const VarDecl *setBy(const Stmt &Line) {
    if (const Stmt *Only = withoutBraces(&Line); Only != &Line)
      return setBy(*Only);
    if (const auto *If = dyn_cast<IfStmt>(&Line))
      return If->getCond() && isInert(*If->getCond()) && !If->getElse() &&
                     !If->getInit() && !If->getConditionVariable()
                 ? setBy(*If->getThen())
                 : nullptr;
    const auto *E = dyn_cast<Expr>(&Line);
    const auto [Place, Value, IsCompound] =
        HostAssignment(E ? *E->IgnoreImplicit() : Line);
    if (!Place || !isInert(*Value))
      return nullptr;
    const auto *Member = dyn_cast<MemberExpr>(Place);
    const auto *Name =
        dyn_cast<DeclRefExpr>(Member ? Member->getBase() : Place);
    return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  }

  /// Skips what sets the variables that only launches' sizes read.
  void skipLaunchVariables() {
    llvm::DenseMap<const Decl *, SmallVector<const Stmt *>> Setting;
    auto Note = [&](const VarDecl *Variable, const Stmt *By) {
      if (Variable && Variable->hasLocalStorage() &&
          (Variable->getType()->isArithmeticType() ||
           isDim3(Variable->getType())))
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
          Note(setBy(*Line), Line);
    });
    for (const Decl *Variable : Terms.opaque())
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
               !HostAssignment(S).Place &&
               llvm::none_of(HostCall(S).Arguments, [](const Expr *Given) {
                 return Given->getType()->isPointerType();
               });
    });
    return Inert;
  }

  const FunctionDecl &Function;
  const ASTContext &Context;
  HostTerms Terms;
  TypeLayout Layout;
  NodeSet Skipped;
};

} // namespace

HostParts partHostFunction(const FunctionDecl &Function) {
  return Parter(Function).run();
}

} // namespace warplint
