#include "interpret/Parameters.h"
#include "ast/TypeLayout.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace warplint {

constexpr size_t MaxRecordedIntegers = 64;

/// The one kind of float that \p T is made of, if it is so.
static wire::Element elementOf(QualType T, TypeLayout &Layout) {
  using wire::Element;
  T = QualType(T->getBaseElementTypeUnsafe(), 0);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Class || !Layout.sizeOf(T))
    return T->isSpecificBuiltinType(BuiltinType::Float)    ? Element::Float
           : T->isSpecificBuiltinType(BuiltinType::Double) ? Element::Double
                                                           : Element::Other;
  if (llvm::is_contained({"__half", "__half2", "Half"}, Class->getName()))
    return Element::Half;
  if (llvm::is_contained({"__nv_bfloat16", "__nv_bfloat162", "BFloat16"},
                         Class->getName()))
    return Element::BFloat;
  std::set<Element> Kinds;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Kinds.insert(elementOf(Base.getType(), Layout));
  for (const FieldDecl *Field : Class->fields())
    Kinds.insert(elementOf(Field->getType(), Layout));
  return Kinds.size() == 1 ? *Kinds.begin() : Element::Other;
}

/// What \p Writes leave in a buffer of \p Declared. A pointer to bytes says
/// nothing, and a workspace of floats may be given integers too.
static wire::Element contentsOf(QualType Declared,
                                ArrayRef<const Access *> Writes,
                                TypeLayout &Layout) {
  using wire::Element;
  if (Declared->isVoidType() || Declared->isCharType()) {
    std::set<Element> Kinds;
    for (const Access *A : Writes)
      Kinds.insert(elementOf({A->Type, 0}, Layout));
    return Kinds.size() == 1 ? *Kinds.begin() : Element::Other;
  }
  // Pairs of 16-bit floats are moved as words, and a CAS takes any bits.
  auto WritesInteger = [](const Access *A) {
    return A->Type->isIntegerType() && !A->Type->isCharType() &&
           (A->Kind == AccessKind::Store || A->Joinable);
  };
  const Element Is = elementOf(Declared, Layout);
  return (Is == Element::Float || Is == Element::Double) &&
                 llvm::any_of(Writes, WritesInteger)
             ? Element::Other
             : Is;
}

/// A member of a union may hold a part of an address.
static bool overlapsAnother(const Leaf &Own, ArrayRef<Leaf> All) {
  return llvm::any_of(All, [&](const Leaf &L) {
    return &L != &Own && L.Offset < Own.Offset + Own.Bytes &&
           Own.Offset < L.Offset + L.Bytes;
  });
}

Parameters parametersOf(const KernelModel &Model) {
  llvm::DenseMap<int64_t, const Value *> BySlot;
  for (const Value *V : Model.Graph.values())
    if (V->is(Op::Argument))
      BySlot.try_emplace(V->Imm, V);
  llvm::DenseMap<const Object *, SmallVector<const Access *>> Written;
  for (const Access &A : Model.Accesses)
    if (!A.isLoad() && (!A.Target || A.isIn(Space::Global)))
      Written[A.Target].push_back(&A);

  TypeLayout Layout(Model.Kernel->getASTContext());
  Parameters Result;
  llvm::StringSet<> Names;
  llvm::DenseSet<const Object *> Others(llvm::from_range,
                                        llvm::make_first_range(Written));
  for (const ParmVarDecl *Parameter : Model.Kernel->parameters()) {
    const QualType Whole = Parameter->getType();
    const uint32_t Index = Parameter->getFunctionScopeIndex();
    Result.All.push_back(Parameter->getNameAsString() + ":" +
                         llvm::itostr(Layout.sizeOf(Whole)));
    for (const Leaf &L : Layout.leaves(Whole)) {
      const Value *V = BySlot.lookup(argumentSlot(Index, L.Offset));
      const QualType T = isAggregate(Whole) ? L.Type : Whole;
      if (!V || overlapsAnother(L, Layout.leaves(Whole)))
        continue;
      std::string Name = Model.Names.lookup(V).Text;
      const auto Offset = static_cast<uint32_t>(L.Offset);
      if (V->Base && Model.isLive(V)) {
        Others.erase(V->Base->Owner);
        const auto Writes = Written.lookup(V->Base->Owner);
        Result.Pointers.push_back(
            {Name, Index, Offset, !Writes.empty(),
             contentsOf(T->getPointeeType(), Writes, Layout)});
      } else if (T->isIntegralOrEnumerationType() && L.Bytes <= 8 &&
                 (!isAggregate(Whole) || Model.isLive(V)) &&
                 Result.Integers.size() < MaxRecordedIntegers) {
        if (Name.empty() || !Names.insert(Name).second)
          Name += "@" + llvm::utostr(Index) + "+" + llvm::utostr(Offset);
        Result.Integers.push_back(
            {Name,
             {Index, Offset, static_cast<uint32_t>(L.Bytes),
              T->isSignedIntegerOrEnumerationType()}});
      }
    }
  }
  // What a loaded pointer writes may lie behind any of these buffers.
  Result.StoresIndirectly =
      !Model.ExternalCalls.empty() || Model.HasBrokenCode ||
      llvm::any_of(Others, [](const Object *O) { return !O || !O->Variable; });
  if (Result.StoresIndirectly)
    for (wire::Pointer &P : Result.Pointers)
      P.Holds = wire::Element::Other;
  return Result;
}

} // namespace warplint
