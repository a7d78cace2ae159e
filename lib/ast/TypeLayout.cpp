#include "ast/TypeLayout.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace warplint {

constexpr uint64_t MaxListedElements = 8;
constexpr size_t MaxLeaves = 192;

static bool hasLayout(const RecordDecl *Record) {
  return Record && Record->getDefinition() &&
         !Record->getDefinition()->isInvalidDecl() &&
         !Record->isDependentType();
}

static bool hasLayout(QualType T) {
  if (T.isNull() || T->containsErrors() || T->isDependentType() ||
      T->isUndeducedType() || T->isPlaceholderType() || T->isIncompleteType() ||
      T->isFunctionType() || !T->isConstantSizeType())
    return false;
  const RecordDecl *Record = T->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || hasLayout(Record);
}

/// A library's own members mean nothing to the user.
static std::string pathStep(const FieldDecl &Field) {
  return Field.getIdentifier() && !Field.getName().starts_with("__")
             ? "." + Field.getName().str()
             : "";
}

int64_t TypeLayout::sizeOf(QualType T) const {
  // A type that has no size may yet be instantiated.
  int64_t &Size = Sizes[T.getAsOpaquePtr()];
  if (!Size && hasLayout(T))
    Size = Context.getTypeSizeInChars(T).getQuantity();
  return Size;
}

int64_t TypeLayout::alignOf(QualType T) const {
  return hasLayout(T) ? Context.getTypeAlignInChars(T).getQuantity() : 1;
}

int64_t TypeLayout::offsetOf(const FieldDecl &Field) const {
  return hasLayout(Field.getParent()) ? Context.getFieldOffset(&Field) / 8 : 0;
}

int64_t TypeLayout::offsetOfBase(const CXXRecordDecl &Derived,
                                 const CXXRecordDecl &Base) const {
  if (!hasLayout(&Derived))
    return 0;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Derived);
  return (Derived.isVirtuallyDerivedFrom(&Base)
              ? Layout.getVBaseClassOffset(&Base)
              : Layout.getBaseClassOffset(&Base))
      .getQuantity();
}

const std::vector<Leaf> &TypeLayout::leaves(QualType T) {
  return entry(T).Leaves;
}

bool TypeLayout::hasArray(QualType T) {
  return isAggregate(T) && entry(T).HasArray;
}

const TypeLayout::Entry &TypeLayout::entry(QualType T) {
  const auto [It, New] = Entries.try_emplace(T.getCanonicalType().getTypePtr());
  Entry &Result = It->second;
  const int64_t Bytes = New ? sizeOf(T) : 0;
  if (!Bytes)
    return Result;

  auto Include = [&](QualType Part, int64_t Offset, const std::string &Path) {
    const Entry &Inner = entry(Part);
    Result.HasArray |= Inner.HasArray;
    for (const Leaf &L : Inner.Leaves)
      Result.Leaves.push_back({Offset + L.Offset, L.Bytes,
                               isAggregate(Part) ? L.Type : Part,
                               Path + L.Path});
  };

  bool Whole = !isAggregate(T);
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(T)) {
    const QualType Element = Array->getElementType();
    Result.HasArray = true;
    Whole = Array->getZExtSize() > MaxListedElements;
    for (uint64_t I = 0; !Whole && I < Array->getZExtSize(); ++I)
      Include(Element, I * sizeOf(Element), "[" + std::to_string(I) + "]");
  } else if (const CXXRecordDecl *Record = T->getAsCXXRecordDecl()) {
    for (const CXXBaseSpecifier &Base : Record->bases())
      Include(Base.getType(),
              offsetOfBase(*Record, *Base.getType()->getAsCXXRecordDecl()), "");
    for (const FieldDecl *Field : Record->fields())
      Include(Field->isBitField() ? Context.CharTy : Field->getType(),
              offsetOf(*Field), pathStep(*Field));
  }
  if (Whole || Result.Leaves.size() > MaxLeaves)
    Result.Leaves = {{0, Bytes, T, ""}};
  return Result;
}

} // namespace warplint
