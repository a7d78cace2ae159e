#include "rewrite/Uses.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include <set>

using namespace clang;

namespace warplint {

MaybeObstacle
Uses::firstBut(llvm::function_ref<bool(const Use &)> Allowed) const {
  const auto It = llvm::find_if_not(All, Allowed);
  if (Incomplete || It == All.end())
    return Incomplete;
  const std::string Name = "'" + It->Name->getDecl()->getNameAsString() + "'";
  return Obstacle{It->Name->getLocation(),
                  It->Is >= Use::ConstAddress
                      ? "the address of " + Name + " is passed on"
                  : It->Is == Use::Measured ? "the size of " + Name + " is used"
                  : It->Name->refersToEnclosingVariableOrCapture()
                      ? "a lambda captures " + Name
                  : It->Is == Use::Write ? Name + " may be changed"
                                         : Name + " is used as a whole"};
}

static Use::Kind addressOf(QualType Object) {
  return Object.isConstQualified() ? Use::ConstAddress : Use::Address;
}

/// \p Pointer may be made a pointer to const at once.
static Use::Kind classifyAddress(const Expr &Pointer, QualType Object,
                                 const ParentMap &Parents) {
  const auto *Converted = dyn_cast_or_null<ImplicitCastExpr>(
      Parents.getParentIgnoreParens(&Pointer));
  return addressOf(Converted && Converted->getType()->isPointerType()
                       ? Converted->getType()->getPointeeType()
                       : Object);
}

static const VarDecl *initialisedBy(const Expr &Init, const DeclStmt &In) {
  for (const Decl *D : In.decls())
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && Variable->getInit() == &Init)
      return Variable;
  return nullptr;
}

Use::Kind UseClassifier::classifyBinding(const VarDecl &To,
                                         const FunctionDecl &In) {
  if (!To.getType()->isReferenceType())
    return Use::Read;
  const QualType Object = To.getType().getNonReferenceType();
  if (!In.hasBody() || isa<DecompositionDecl>(To))
    return addressOf(Object);
  const Uses &Onward = usesOf(To, In);
  Use::Kind Most = Object.isConstQualified() ? Use::Read : Use::Write;
  for (const Use &U : Onward.All)
    Most = std::max(Most, U.Is);
  // A reference to a row knows its length.
  return Onward.Incomplete || Most > Use::Write || Object->isArrayType()
             ? addressOf(Object)
             : Most;
}

/// Of a call that is resolved only in an instantiation.
static bool passesValues(const CallExpr &Call) {
  const auto *Named = dyn_cast<UnresolvedLookupExpr>(Call.getCallee());
  return Named && Named->getNumDecls() &&
         llvm::all_of(Named->decls(), [](const NamedDecl *D) {
           const FunctionDecl *F = D->getUnderlyingDecl()->getAsFunction();
           return F && llvm::none_of(F->parameters(), [&](const VarDecl *P) {
                    const QualType T = P->getType().getNonPackExpansionType();
                    return T->isReferenceType() &&
                           !(isInLibrary(*F) &&
                             T.getNonReferenceType().isConstQualified());
                  });
         });
}

std::optional<Use::Kind>
UseClassifier::classifyArgument(const Expr &Argument, const Expr &Whole,
                                const FunctionDecl &In) {
  const auto *Call = dyn_cast<CallExpr>(&Whole);
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Whole);
  const FunctionDecl *Callee =
      Call ? Call->getDirectCallee()
           : cast<CXXConstructExpr>(Whole).getConstructor();
  const auto Arguments =
      Call ? ArrayRef(Call->getArgs(), Call->getNumArgs())
           : ArrayRef(cast<CXXConstructExpr>(Whole).getArgs(),
                      cast<CXXConstructExpr>(Whole).getNumArgs());
  const size_t Place = llvm::find(Arguments, &Argument) - Arguments.begin();
  if (Whole.isTypeDependent() && !Callee) {
    if (Operator && Operator->getOperator() != OO_Amp)
      return !Place && (Operator->isAssignmentOp() ||
                        Operator->getOperator() == OO_PlusPlus ||
                        Operator->getOperator() == OO_MinusMinus)
                 ? Use::Write
                 : Use::Read;
    return Call && passesValues(*Call) ? std::optional(Use::Read)
                                       : std::nullopt;
  }
  if (!Callee)
    return addressOf(Argument.getType());

  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  const size_t Skipped = Operator && Method;
  const bool IsObject = Place < Skipped || Place == Arguments.size();
  const ParmVarDecl *Parameter =
      !IsObject && Place - Skipped < Callee->getNumParams()
          ? Callee->getParamDecl(Place - Skipped)
          : nullptr;
  if (Parameter && !Parameter->getType()->isReferenceType())
    return Use::Read;
  if (!Callee->isTrivial() && !isInLibrary(*Callee)) {
    const FunctionDecl *Defined = Callee->getDefinition();
    // A constructor's initialisers may keep the reference.
    return Parameter && Defined && Call
               ? classifyBinding(*Defined->getParamDecl(Place - Skipped),
                                 *Defined)
               : addressOf(Argument.getType());
  }

  // A library does not index on from a reference, but may return it.
  const Use::Kind Own =
      Argument.getType().isConstQualified() ? Use::Read : Use::Write;
  if (Whole.getType()->isPointerType())
    return addressOf(Argument.getType());
  if (Whole.isPRValue() ||
      (Own == Use::Read && Operator && Operator->isAssignmentOp()))
    return Own;
  const std::optional<Use::Kind> Next = classify(Whole, In);
  return Next ? std::optional(std::max(*Next, Own)) : Next;
}

std::optional<Use::Kind> UseClassifier::classify(const Expr &Place,
                                                 const FunctionDecl &In) {
  const ParentMap &Parents = Code.parents(In);
  const Stmt *User = Parents.getParent(&Place);
  const QualType Object = Code.Context.getBaseElementType(Place.getType());
  auto Onward = [&](Use::Kind Least = Use::Read) {
    const std::optional<Use::Kind> Next = classify(*cast<Expr>(User), In);
    return Next ? std::optional(std::max(*Next, Least)) : Next;
  };

  if (const auto *Cast = dyn_cast_or_null<CastExpr>(User)) {
    if (Cast->getCastKind() == CK_ArrayToPointerDecay) {
      const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(
          Parents.getParentIgnoreParens(Cast));
      return Subscript ? classify(*Subscript, In)
                       : classifyAddress(*Cast, Object, Parents);
    }
    if (isa<ImplicitCastExpr>(Cast) && Cast->isGLValue())
      return Onward();
    return Cast->isGLValue() || Place.getType()->isArrayType()
               ? addressOf(Object)
               : Use::Read;
  }
  if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User))
    return Place.getType()->isArrayType() ? Use::Measured : Use::Read;
  // In a template, nothing has been converted yet.
  if (const auto *Subscript = dyn_cast_or_null<ArraySubscriptExpr>(User))
    return Subscript->getLHS() == &Place && !Place.getType()->isPointerType()
               ? Onward()
               : Use::Read;
  if (const auto *Member =
          dyn_cast_or_null<CXXDependentScopeMemberExpr>(User)) {
    const auto *Call = dyn_cast_or_null<CallExpr>(Parents.getParent(Member));
    return Member->isArrow()                     ? Use::Read
           : Call && Call->getCallee() == Member ? std::nullopt
                                                 : Onward();
  }
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User)) {
    if (Member->isArrow() || !isa<CXXMethodDecl>(Member->getMemberDecl()))
      return Member->isArrow() ? Use::Read : Onward();
    const auto *Call = dyn_cast_or_null<CallExpr>(
        Parents.getParentIgnoreParenImpCasts(const_cast<MemberExpr *>(Member)));
    return Call ? classifyArgument(Place, *Call, In) : addressOf(Object);
  }
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User))
    return Choice->getCond() == &Place ? Use::Read : Onward();
  if (isa_and_nonnull<ParenExpr, FullExpr>(User))
    return Onward();
  if (Place.getType()->isArrayType() && !isa_and_nonnull<CallExpr>(User))
    return addressOf(Object);

  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User))
    return Unary->getOpcode() == UO_AddrOf
               ? classifyAddress(*Unary, Object, Parents)
           : Unary->isPrefix()  ? Onward(Use::Write)
           : Unary->isPostfix() ? Use::Write
                                : Use::Read;
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
    return Binary->isAssignmentOp() && Binary->getLHS() == &Place
               ? Onward(Use::Write)
           : Binary->isCommaOp() && Binary->getRHS() == &Place ? Onward()
                                                               : Use::Read;
  if (isa_and_nonnull<CallExpr, CXXConstructExpr>(User))
    return Place.getType()->isArrayType()
               ? addressOf(Object)
               : classifyArgument(Place, *cast<Expr>(User), In);
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User)) {
    const VarDecl *Variable = initialisedBy(Place, *Declaration);
    return Variable ? classifyBinding(*Variable, In) : addressOf(Object);
  }
  if (isa_and_nonnull<ReturnStmt>(User))
    return Place.isInstantiationDependent() &&
                   !In.getReturnType()->isReferenceType() &&
                   !In.getReturnType()->getContainedAutoType()
               ? Use::Read
           : Place.isInstantiationDependent() ? std::optional<Use::Kind>()
                                              : addressOf(Object);
  // The uses in the lambda's body are listed by themselves.
  if (isa_and_nonnull<LambdaExpr>(User))
    return Use::Read;
  if (const auto *Made = dyn_cast_or_null<CXXUnresolvedConstructExpr>(User))
    return Made->getType()->isArithmeticType() ||
                   Made->getType()->isTemplateTypeParmType()
               ? std::optional(Use::Read)
               : std::nullopt;
  if (const auto *Other = dyn_cast_or_null<Expr>(User);
      Other && Other->isInstantiationDependent())
    return std::nullopt;
  // A statement discards it, or tests it.
  return !User || isa<Expr, AsmStmt>(User) ? addressOf(Object) : Use::Read;
}

static const ArraySubscriptExpr *elementOf(const Expr *Name,
                                           const ParentMap &Parents) {
  const ArraySubscriptExpr *Subscript = nullptr;
  // In a template, a subscript has no type yet.
  for (const ArrayType *Rest = Name->getType()->getAsArrayTypeUnsafe(); Rest;
       Rest = Rest->getElementType()->getAsArrayTypeUnsafe()) {
    Name = Subscript = dyn_cast_or_null<ArraySubscriptExpr>(
        Parents.getParentIgnoreParenImpCasts(const_cast<Expr *>(Name)));
    if (!Subscript)
      break;
  }
  return Subscript;
}

/// The same in a template and in its instantiations.
static SourceLocation identityOf(const VarDecl &Variable) {
  const auto *Owner = dyn_cast<FunctionDecl>(Variable.getDeclContext());
  if (Owner && isa<ParmVarDecl>(Variable))
    for (const ParmVarDecl *Written : writtenForm(*Owner).parameters())
      if (Written->getDeclName() == Variable.getDeclName())
        return Written->getLocation();
  return Variable.getLocation();
}

Uses UseClassifier::find(const VarDecl &Variable, const FunctionDecl &Written) {
  const SourceManager &Sources = Code.Context.getSourceManager();
  const SourceLocation Identity = identityOf(Variable);
  const std::string Name = "'" + Variable.getNameAsString() + "'";
  const bool Choices = Code.hasDirective(*Written.getBody());
  auto IsWanted = [&](const Decl *D) {
    const auto *Other = dyn_cast<VarDecl>(D);
    return Other && Other->getDeclName() == Variable.getDeclName() &&
           identityOf(*Other) == Identity;
  };
  auto Spelled = [&](SourceLocation At) { return Sources.getSpellingLoc(At); };

  Uses Found;
  llvm::DenseSet<SourceLocation> Seen = {Spelled(Identity)};
  std::set<SourceLocation> Undecided, Instantiated;
  // Under other macros, another variable's name could mean this one.
  auto See = [&](const Decl *D, SourceLocation At) {
    if (IsWanted(D) || !Choices)
      Seen.insert(Spelled(At));
    return IsWanted(D);
  };
  SmallVector<const FunctionDecl *> Forms = formsOf(Written);
  for (size_t I = 0; I < Forms.size(); ++I) {
    const FunctionDecl &Form = *Forms[I];
    forEachNode(*Form.getBody(), [&](const Stmt &S) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(&S);
          Lambda && Lambda->isGenericLambda())
        llvm::append_range(
            Forms, llvm::drop_begin(formsOf(*Lambda->getCallOperator())));
      if (const auto *Member = dyn_cast<MemberExpr>(&S))
        Seen.insert(Spelled(Member->getMemberLoc()));
      if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
        for (const Decl *D : Declaration->decls())
          if (See(D, D->getLocation()))
            Found.Declarations.push_back(cast<VarDecl>(D));
      const auto *Named = dyn_cast<DeclRefExpr>(&S);
      if (!Named || !See(Named->getDecl(), Named->getLocation()))
        return;
      if (const std::optional<Use::Kind> Is = classify(*Named, Form)) {
        Found.All.push_back({*Is, Named, elementOf(Named, Code.parents(Form))});
        if (I)
          Instantiated.insert(Named->getLocation());
      } else {
        Undecided.insert(Named->getLocation());
      }
    });
  }

  Proof Whole;
  for (const SourceLocation At : Undecided)
    Whole.require(Instantiated.count(At) && !otherInstantiations(Written, Code),
                  At, "this use of " + Name + " depends on template arguments");
  const auto Mentions = Code.mentions(Variable.getName(), *Written.getBody());
  if (Whole.require(Mentions.has_value(), Written.getLocation(),
                    "a macro or an #include may use " + Name))
    for (const SourceLocation At : *Mentions)
      Whole.require(Seen.contains(At), At,
                    Name +
                        " is named in a type, or in code that is switched off");
  Found.Incomplete = Whole.refusal();
  return Found;
}

const Uses &UseClassifier::usesOf(const VarDecl &Variable,
                                  const FunctionDecl &In) {
  const FunctionDecl &Written = writtenForm(outermostFunction(In));
  const auto [It, New] = Known.try_emplace({identityOf(Variable), &Written});
  if (!New)
    return It->second;
  // A function that passes a reference to itself finds this.
  It->second.Incomplete = {In.getLocation(), "its function cannot be followed"};
  if (Written.getBody() && Variable.getIdentifier())
    It->second = find(Variable, Written);
  return It->second;
}

} // namespace warplint
