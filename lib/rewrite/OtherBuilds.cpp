#include "rewrite/OtherBuilds.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warplint {
namespace {

std::string quoted(const NamedDecl &D) {
  return "'" + D.getNameAsString() + "'";
}

/// Follows a declaration to all that it is made from.
class DefinitionWalk {
public:
  /// With \p Values, a number counts as well as a type.
  DefinitionWalk(SourceLocation Use, bool Values, WrittenCode &Code)
      : Use(Use), Values(Values), Code(Code) {}

  void declaration(const NamedDecl &D) {
    if (isInLibrary(D) || D.isImplicit() || !Seen.insert(&D).second)
      return;
    const auto *Variable = dyn_cast<VarDecl>(&D);
    const auto *Declarator = dyn_cast<DeclaratorDecl>(&D);
    SourceRange Text = D.getSourceRange();
    if (const auto *Function = dyn_cast<FunctionDecl>(&D); Function && !Values)
      Text = Function->getReturnTypeSourceRange();
    else if (Variable && !Values)
      Text = {Variable->getTypeSpecStartLoc(), D.getLocation()};
    Same.require(!Code.isConditional(D.getLocation(), Use) &&
                     (Text.isInvalid() || !(Values ? Code.meaningVaries(Text)
                                                   : Code.codeVaries(Text))),
                 D.getLocation(), quoted(D) + " may differ under other macros");

    if (const auto *Alias = dyn_cast<TypedefNameDecl>(&D))
      type(Alias->getUnderlyingType());
    if (Declarator)
      type(Declarator->getType());
    if (Values && Declarator && Declarator->getTypeSourceInfo())
      for (auto Array = Declarator->getTypeSourceInfo()
                            ->getTypeLoc()
                            .getAsAdjusted<ArrayTypeLoc>();
           Array; Array = Array.getElementLoc().getAs<ArrayTypeLoc>())
        names(Array.getSizeExpr());
    if (Variable && (Values || Variable->getType()->getContainedAutoType()))
      names(Variable->getAnyInitializer());
    if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&D))
      names(Enumerator->getInitExpr());
    if (const auto *Record = dyn_cast<RecordDecl>(&D))
      for (const FieldDecl *Field : Record->fields())
        declaration(*Field);
  }

  void names(const Stmt *In) {
    if (In)
      forEachNode(*In, [&](const Stmt &S) {
        if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
          declaration(*Name->getDecl());
        else if (const auto *Member = dyn_cast<MemberExpr>(&S))
          declaration(*Member->getMemberDecl());
        else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S))
          type(Cast->getTypeAsWritten());
        else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&S))
          type(Size->getTypeOfArgument());
      });
  }

  void type(QualType T) {
    while (!T.isNull()) {
      const Type *Own = T.getTypePtr();
      if (const auto *Alias = dyn_cast<TypedefType>(Own))
        declaration(*Alias->getDecl());
      if (const auto *Used = dyn_cast<UsingType>(Own))
        declaration(*Used->getDecl());
      if (const auto *Like = dyn_cast<DecltypeType>(Own))
        names(Like->getUnderlyingExpr());
      if (const auto *Record = dyn_cast<RecordType>(Own); Record && Values)
        declaration(*Record->getDecl()->getDefinitionOrSelf());
      if (const auto *Instance = dyn_cast<TemplateSpecializationType>(Own))
        for (const TemplateArgument &A : Instance->template_arguments()) {
          if (A.getKind() == TemplateArgument::Type)
            type(A.getAsType());
          else if (A.getKind() == TemplateArgument::Expression && Values)
            names(A.getAsExpr());
        }

      const QualType Plainer =
          Own->getLocallyUnqualifiedSingleStepDesugaredType();
      const auto *Function = dyn_cast<FunctionType>(Own);
      const auto *Array = dyn_cast<ArrayType>(Own);
      T = Plainer.getTypePtr() != Own ? Plainer
          : Function                  ? Function->getReturnType()
          : Array                     ? Array->getElementType()
                                      : Own->getPointeeType();
    }
  }

  Proof Same;

private:
  const SourceLocation Use;
  const bool Values;
  WrittenCode &Code;
  llvm::SmallPtrSet<const Decl *, 8> Seen;
};

bool mayHoldReals(QualType T) {
  T = T.getNonReferenceType();
  while (T->isPointerType() || T->isArrayType())
    T = QualType(T->getPointeeOrArrayElementType(), 0);
  return T->isFloatingType() || T->isRecordType();
}

/// A call in a template, which has to lead to one function of the user's or to
/// a library, whatever the arguments.
bool hasOneCallee(const CallExpr &Call) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
      Operator && Operator->getOperator() == OO_Call)
    return false;
  const auto *Named = dyn_cast<UnresolvedLookupExpr>(Call.getCallee());
  if (!Named || !Named->getNumDecls())
    return false;
  if (llvm::all_of(Named->decls(), [](auto *D) { return isInLibrary(*D); }))
    return true;
  const auto *Template = dyn_cast<FunctionTemplateDecl>(*Named->decls_begin());
  return Named->getNumDecls() == 1 &&
         (!Template ||
          llvm::none_of(Template->specializations(), [](const FunctionDecl *F) {
            return F->getTemplateSpecializationKind() ==
                   TSK_ExplicitSpecialization;
          }));
}

} // namespace

MaybeObstacle otherCallers(const FunctionDecl &Function, WrittenCode &Code) {
  const SourceManager &Sources = Code.Context.getSourceManager();
  const FunctionDecl &Written = writtenForm(outermostFunction(Function));
  const SourceLocation Own = Sources.getExpansionLoc(Written.getLocation());
  const std::string Name = Written.getNameAsString();
  for (const FileID File : {Sources.getFileID(Own), Sources.getMainFileID()})
    for (const SourceLocation At : Code.placesOf(Name, File))
      if (At != Own && (Code.isConditional(At, Own) ||
                        (Written.isTemplated() &&
                         Code.meaningVaries(Code.restOfStatement(At)))))
        return Obstacle{At, "this use of " + quoted(Written) +
                                " depends on macros"};
  return std::nullopt;
}

MaybeObstacle otherInstantiations(const FunctionDecl &Function,
                                  WrittenCode &Code) {
  const FunctionDecl &Written = writtenForm(outermostFunction(Function));
  if (!Code.Context.getSourceManager().isInMainFile(Written.getLocation()))
    return Obstacle{Written.getLocation(),
                    "another unit may instantiate " + quoted(Written)};
  return otherCallers(Written, Code);
}

MaybeObstacle otherType(const DeclaratorDecl &Declared, SourceLocation Use,
                        WrittenCode &Code) {
  DefinitionWalk Walk(Use, /*Values=*/false, Code);
  Walk.declaration(Declared);
  return Walk.Same.refusal();
}

MaybeObstacle otherSize(const VarDecl &Declared, WrittenCode &Code) {
  DefinitionWalk Walk(Declared.getLocation(), /*Values=*/true, Code);
  Walk.declaration(Declared);
  return Walk.Same.refusal();
}

QualType writtenPointee(const VarDecl &Pointer, SourceLocation Use,
                        WrittenCode &Code, Proof &Holds) {
  QualType T;
  auto Consider = [&](const Decl *D) {
    if (isa<VarDecl>(D) && D->getLocation() == Pointer.getLocation())
      T = cast<VarDecl>(D)->getType();
  };
  if (const auto *In = dyn_cast<FunctionDecl>(Pointer.getDeclContext())) {
    llvm::for_each(writtenForm(*In).parameters(), Consider);
    llvm::for_each(writtenForm(*In).decls(), Consider);
  }
  Holds.requireNo(otherType(Pointer, Use, Code));
  return Holds.require(!T.isNull() && T->isPointerType() &&
                           !T->getContainedAutoType() &&
                           !T->getPointeeType()->isArrayType() &&
                           (!T->isDependentType() ||
                            T->getPointeeType()->isTemplateTypeParmType()),
                       Pointer.getLocation(),
                       "it is not declared in the function as a plain pointer")
             ? T->getPointeeType()
             : QualType();
}

MaybeObstacle otherPrecision(const Expr &E, const FunctionDecl &In,
                             WrittenCode &Code) {
  const ParentMap &Parents = Code.parents(In);
  const Stmt *Whole = &E;
  while (isa_and_nonnull<Expr, DeclStmt, ReturnStmt>(Parents.getParent(Whole)))
    Whole = Parents.getParent(Whole);
  DefinitionWalk Walk(E.getExprLoc(), /*Values=*/false, Code);
  Proof &Same = Walk.Same;
  Same.require(!Code.codeVaries(Whole->getSourceRange()), E.getExprLoc(),
               "a macro in this statement may be defined in another way");

  const FunctionDecl &Written = writtenForm(In);
  const llvm::DenseSet<SourceRange> &Dependent = Code.dependentRanges(Written);
  auto Fixed = [&](bool Holds, SourceLocation At) {
    Same.require(Holds, At, "its precision depends on template arguments");
  };
  if (isa<ReturnStmt>(Whole)) {
    Walk.type(In.getReturnType());
    Fixed(!Written.getReturnType()->isDependentType(), Whole->getBeginLoc());
  }
  forEachNode(*Whole, [&](const Stmt &S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D)) {
          Walk.type(Variable->getType());
          Fixed(!Dependent.contains(D->getLocation()), D->getLocation());
        }
    const auto *Call = dyn_cast<CallExpr>(&S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const bool IsOwnCall = Callee && !isInLibrary(*Callee);
    if (!IsOwnCall && (!isa<DeclRefExpr, MemberExpr, ExplicitCastExpr>(S) ||
                       !mayHoldReals(cast<Expr>(S).getType())))
      return;
    Fixed(!Dependent.contains(S.getSourceRange()), S.getBeginLoc());
    if (IsOwnCall) {
      Walk.declaration(*Callee);
      for (const ParmVarDecl *Parameter : Callee->parameters())
        Walk.type(Parameter->getType());
    } else if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&S)) {
      Walk.type(Cast->getTypeAsWritten());
    } else {
      Walk.declaration(isa<MemberExpr>(S) ? *cast<MemberExpr>(S).getMemberDecl()
                                          : *cast<DeclRefExpr>(S).getDecl());
    }
  });
  return Same.refusal();
}

MaybeObstacle otherWork(const Loop &L, const KernelModel &Model,
                        WrittenCode &Code) {
  Proof Same;
  for (const Point &P : llvm::make_range(
           llvm::partition_point(
               Model.Skipped,
               [&](const Point &P) { return P.Order < L.At.Order; }),
           llvm::partition_point(
               Model.Skipped, [&](const Point &P) { return P.Order < L.End; })))
    Same.require(P.In->InLibrary || !P.Node ||
                     isa<NullStmt, BreakStmt, CXXBoolLiteralExpr>(P.Node),
                 P.Node ? P.Node->getBeginLoc() : SourceLocation(),
                 "a constant decides whether some of the loop's code runs");

  const SourceLocation At = L.At.Node->getBeginLoc();
  llvm::SetVector<std::pair<const Stmt *, const FunctionDecl *>> Bodies;
  Bodies.insert({L.At.Node, L.At.In->Function});
  for (size_t I = 0; I < Bodies.size() && !Same.refusal(); ++I) {
    const auto [Body, Function] = Bodies[I];
    const llvm::DenseSet<SourceRange> &Dependent =
        Code.dependentRanges(writtenForm(*Function));
    Same.require(!Code.codeVaries(Body->getSourceRange()), Body->getBeginLoc(),
                 "macros decide what this code does");
    llvm::DenseSet<SourceRange> Calls;
    forEachNode(*Body, [&](const Stmt &S) {
      const auto *Call = dyn_cast<CallExpr>(&S);
      const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
      if (!Call)
        return;
      const bool IsKnown =
          Callee && (isInLibrary(*Callee) || Callee->getBuiltinID() ||
                     Callee->isTrivial());
      // A library's operator is arithmetic, whichever is chosen.
      if (Dependent.contains(Call->getSourceRange()) &&
          !(IsKnown && isa<CXXOperatorCallExpr>(Call)))
        Calls.insert(Call->getSourceRange());
      if (IsKnown)
        return;
      const FunctionDecl *Defined = Callee ? Callee->getDefinition() : nullptr;
      if (Same.require(Defined && Defined->getBody() &&
                           !Code.isConditional(Defined->getLocation(), At),
                       Call->getExprLoc(), "this call may run other code"))
        Bodies.insert({Defined->getBody(), Defined});
    });
    if (!Calls.empty())
      forEachNode(*writtenForm(*Function).getBody(), [&](const Stmt &S) {
        if (const auto *Call = dyn_cast<CallExpr>(&S);
            Call && Calls.contains(S.getSourceRange()) && hasOneCallee(*Call))
          Calls.erase(S.getSourceRange());
      });
    forEachNode(*Body, [&](const Stmt &S) {
      Same.require(!isa<CallExpr>(S) || !Calls.contains(S.getSourceRange()),
                   S.getBeginLoc(),
                   "what this calls depends on template arguments");
    });
  }
  return Same.refusal();
}

} // namespace warplint
