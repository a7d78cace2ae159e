// Where the scalars of a type lie.

#ifndef WARPLINT_AST_TYPELAYOUT_H
#define WARPLINT_AST_TYPELAYOUT_H

#include "clang/AST/Type.h"
#include <map>
#include <string>
#include <vector>

namespace warplint {

/// A scalar in an aggregate, or a whole array that is too long to list.
struct Leaf {
  int64_t Offset = 0;
  int64_t Bytes = 0;
  clang::QualType Type;
  /// How it is reached from the aggregate, such as ".shape.rows".
  std::string Path;
};

/// Sizes and offsets in bytes. A type that did not compile has size 0.
class TypeLayout {
public:
  explicit TypeLayout(const clang::ASTContext &Context) : Context(Context) {}

  int64_t sizeOf(clang::QualType T) const;
  int64_t alignOf(clang::QualType T) const;
  int64_t offsetOf(const clang::FieldDecl &Field) const;
  int64_t offsetOfBase(const clang::CXXRecordDecl &Derived,
                       const clang::CXXRecordDecl &Base) const;

  const std::vector<Leaf> &leaves(clang::QualType T);
  bool hasArray(clang::QualType T);

private:
  struct Entry {
    std::vector<Leaf> Leaves;
    bool HasArray = false;
  };

  const Entry &entry(clang::QualType T);

  const clang::ASTContext &Context;
  mutable llvm::DenseMap<const void *, int64_t> Sizes;
  std::map<const clang::Type *, Entry> Entries;
};

inline bool isAggregate(clang::QualType T) {
  return T->isRecordType() || T->isArrayType();
}

} // namespace warplint

#endif
