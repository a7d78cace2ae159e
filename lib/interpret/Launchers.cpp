#include "interpret/Launchers.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

/// A view has a call operator too, which returns an element.
static bool doesWork(const FunctionDecl &Operator) {
  const QualType Result = Operator.getReturnType();
  if (Result->isVoidType() ||
      (Operator.getNumParams() == 1 && !Result->isReferenceType()))
    return true;
  bool Loops = false;
  if (Operator.getBody() && !Result->isReferenceType())
    forEachNode(*Operator.getBody(),
                [&](const Stmt &S) { Loops |= isLoop(S); });
  return Loops;
}

Functors::Functors(const FunctionDecl &Kernel) {
  const DeclarationName Call =
      Kernel.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  anyArgumentClass(Kernel, [&](const CXXRecordDecl &Class) {
    if (!isInLibrary(Class) && Class.hasDefinition() &&
        (Class.isLambda() ||
         llvm::any_of(Class.lookup(Call), [](const NamedDecl *D) {
           return D->getAsFunction() && doesWork(*D->getAsFunction());
         })))
      Classes.insert(Class.getDefinition());
    return false;
  });
}

bool Functors::isBody(const FunctionDecl &Function) const {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method && Method->getOverloadedOperator() == OO_Call &&
         Classes.contains(Method->getParent());
}

static StringRef ownName(const FieldDecl &Field) {
  const auto &Class = *cast<CXXRecordDecl>(Field.getParent());
  if (!Class.isLambda())
    return Field.getName();
  const LambdaCapture &Capture =
      *std::next(Class.captures_begin(), Field.getFieldIndex());
  return Capture.capturesVariable() ? Capture.getCapturedVar()->getName() : "";
}

static bool isIndexed(const CXXRecordDecl &Class) {
  return llvm::any_of(Class.decls(), [](const Decl *D) {
    const FunctionDecl *Member = D->getAsFunction();
    return Member && (Member->getOverloadedOperator() == OO_Call ||
                      Member->getOverloadedOperator() == OO_Subscript);
  });
}

/// Whether \p T has one pointer to data. A reference count's is to no such
/// thing.
static bool hasOneBuffer(QualType T, TypeLayout &Layout) {
  return llvm::count_if(Layout.leaves(T), [](const Leaf &L) {
           const CXXRecordDecl *Class = L.Type->getPointeeCXXRecordDecl();
           return L.Type->isPointerType() &&
                  (!Class ||
                   (Class->hasDefinition() && !Class->isPolymorphic()));
         }) == 1;
}

/// The base or field of \p Class that holds \p Offset, which is made relative
/// to it.
static std::pair<QualType, const FieldDecl *>
partAt(const CXXRecordDecl &Class, int64_t &Offset, TypeLayout &Layout) {
  auto Enter = [&](QualType Part, int64_t Start) {
    const bool Holds = llvm::any_of(Layout.leaves(Part), [&](const Leaf &L) {
      return Start + L.Offset == Offset;
    });
    Offset -= Holds ? Start : 0;
    return Holds;
  };
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (Enter(
            Base.getType(),
            Layout.offsetOfBase(Class, *Base.getType()->getAsCXXRecordDecl())))
      return {Base.getType(), nullptr};
  for (const FieldDecl *Field : Class.fields())
    if (Enter(Field->getType(), Layout.offsetOf(*Field)))
      return {Field->getType(), Field};
  return {};
}

Name Functors::nameOf(const ParmVarDecl &Parameter, const Leaf &Part,
                      TypeLayout &Layout) const {
  Name Result;
  Result.Variable = &Parameter;
  // A library's names for the user's data are placeholders.
  bool Named = !isInLibrary(Parameter) || empty();
  SmallVector<std::string> Steps{Parameter.getNameAsString()};
  std::optional<size_t> ViewSteps;
  bool IsView = false;
  int64_t Offset = Part.Offset;
  for (QualType T = Parameter.getType();
       !T.isNull() && isAggregate(T) && Offset < Layout.sizeOf(T);) {
    if (const ArrayType *Array = T->getAsArrayTypeUnsafe()) {
      T = Array->getElementType();
      if (isAggregate(Part.Type) && Part.Bytes > Layout.sizeOf(T))
        break;
      Result.Array =
          argumentSlot(Parameter.getFunctionScopeIndex(), Part.Offset - Offset);
      if (!Steps.empty())
        Steps.back() += "[" + std::to_string(Offset / Layout.sizeOf(T)) + "]";
      Offset %= Layout.sizeOf(T);
      continue;
    }
    const CXXRecordDecl &Class = *T->getAsCXXRecordDecl();
    const bool IsFunctor = Classes.contains(&Class);
    if (IsFunctor) {
      Steps.clear();
      ViewSteps.reset();
      Named = true;
    }
    IsView = !IsFunctor && (IsView || isIndexed(Class));
    const auto [Inner, Field] = partAt(Class, Offset, Layout);
    if (Field) {
      if (!IsFunctor && !ViewSteps && !Steps.empty() &&
          Part.Type->isPointerType() &&
          (IsView || isInLibrary(Class) || Field->getAccess() != AS_public) &&
          hasOneBuffer(T, Layout))
        ViewSteps = Steps.size();
      Result.Field = ownName(*Field);
      Result.Array.reset();
      Named &= Part.Type->isPointerType() || !Result.Field.starts_with("__");
      if (!Result.Field.empty() && !Result.Field.starts_with("__"))
        Steps.push_back(Result.Field.str());
    }
    T = Inner;
  }

  Steps.truncate(ViewSteps.value_or(Steps.size()));
  // The way through a tuple's nested members would only hide the name.
  if (Named && (Steps.size() <= 4 || Part.Type->isPointerType()))
    Result.Text = Steps.size() > 4 ? Steps.front() + "..." + Steps.back()
                                   : llvm::join(Steps, ".");
  return Result;
}

} // namespace warplint
