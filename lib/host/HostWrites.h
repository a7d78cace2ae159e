// Where a host function may change its variables.

#ifndef WARPLINT_HOST_HOSTWRITES_H
#define WARPLINT_HOST_HOSTWRITES_H

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include <map>

namespace warplint {

/// A step into an object: a field, or else an element. A step through a pointer
/// is not written.
struct Selector {
  static constexpr int64_t AnyIndex = -1;

  const clang::FieldDecl *Field = nullptr;
  int64_t Index = 0;
};
using Selectors = llvm::ArrayRef<Selector>;

/// A call or a construction, without the differences between their kinds.
struct HostCall {
  explicit HostCall(const clang::Stmt &Node);

  /// Null if Node is no call, or an indirect one.
  const clang::FunctionDecl *Callee = nullptr;
  const clang::Expr *Object = nullptr;
  llvm::ArrayRef<const clang::Expr *> Arguments;

  /// For std::move and its kin, what they pass on; otherwise null.
  const clang::Expr *forwarded() const;
};

/// A built-in assignment, or a call of `operator=`.
struct HostAssignment {
  explicit HostAssignment(const clang::Stmt &Node);

  /// Null if Node is neither.
  const clang::Expr *Place = nullptr, *Value = nullptr;
  /// As `*=` is.
  bool IsCompound = false;
};

class HostWrites {
public:
  /// With neither Source nor Helper, what it writes is not known.
  struct Write {
    /// The mention of the variable, and the expression that writes through it.
    const clang::Expr *Name = nullptr;
    const clang::Stmt *By = nullptr;
    const clang::Expr *Source = nullptr;
    /// A call that is given the object to change, as Parameter or else `this`.
    const clang::Expr *Helper = nullptr;
    const clang::ParmVarDecl *Parameter = nullptr;
    /// If it is cudaMalloc's, the size.
    const clang::Expr *Bytes = nullptr;
    /// How many of the selectors lead to the object that is written.
    size_t Depth = 0;
    /// It is to that very part.
    bool Exact = false;
    /// It is that, and comes before the use on every path.
    bool Certain = false;
    /// One of those selectors is a subscript that is no constant.
    bool AtAnyIndex = false;
  };

  explicit HostWrites(const clang::FunctionDecl &Function);

  /// Shows \p Visit the writes to a part of \p Variable, which is null for
  /// `this`, from \p Use backwards, while it returns true. A null Use is the
  /// function's end. With \p Later, those that follow Use count too. Returns
  /// whether it has reached the start.
  bool before(const clang::Stmt *Use, const clang::ValueDecl *Variable,
              Selectors Part, bool Later,
              llvm::function_ref<bool(const Write &)> Visit) const;

  /// Whether a write that follows \p Use in the text may run between \p From
  /// and it: in a loop's earlier trip, or before a lambda is called. A null
  /// From is the function's start.
  bool isCarriedTo(const clang::Stmt *Use, const clang::Stmt *From,
                   const clang::ValueDecl *Variable, Selectors Part) const;

  bool contains(const clang::Stmt *Outer, const clang::Stmt *Inner) const;
  /// Whether \p Statement is a line of a block around \p Use.
  bool dominates(const clang::Stmt *Statement, const clang::Stmt *Use) const;

  const clang::LambdaExpr *lambdaOf(const clang::CXXRecordDecl &Closure) const {
    return Lambdas.lookup(&Closure);
  }

  const clang::ParentMap &parents() const { return Parents; }

private:
  std::optional<Write> classify(const clang::Expr &Name, Selectors Part) const;
  llvm::ArrayRef<Write> writesTo(const clang::ValueDecl *Variable,
                                 Selectors Part) const;
  Write describe(const clang::Stmt &User, const clang::Expr &Place) const;

  const clang::FunctionDecl &Function;
  clang::ParentMap Parents;
  /// In the order of the text.
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::Expr *>> Uses;
  llvm::DenseMap<const clang::Stmt *, size_t> Positions;
  llvm::DenseMap<const clang::Decl *, const clang::LambdaExpr *> Lambdas;
  /// A dispatch macro has hundreds of launches that ask about one variable.
  mutable std::map<
      std::pair<const clang::Decl *,
                std::vector<std::pair<const clang::FieldDecl *, int64_t>>>,
      std::vector<Write>>
      Candidates;
};

} // namespace warplint

#endif
