// The integers of a host function as terms, through its variables and helpers:
//
//   int blocks = ceilDiv(x.size(0), 256);
//   if (blocks > 99) blocks = 99;
//
// leaves B > 99 ? 99 : B, where B is trunc((size(x, 0) + 255) / 256).

#ifndef WARPLINT_HOST_HOSTTERMS_H
#define WARPLINT_HOST_HOSTTERMS_H

#include "host/HostHash.h"
#include "host/HostWrites.h"
#include "record/Formula.h"

namespace warplint {

class HostTerms {
public:
  explicit HostTerms(const clang::FunctionDecl &Function);

  /// Of \p E, or of its member \p Field.
  Term of(const clang::Expr &E, const clang::FieldDecl *Field = nullptr);
  /// Of `Tensor.size(Axis)`, which a tensor shares with its accessors.
  Term ofSize(const clang::Expr &Tensor, unsigned Axis);

  /// The variables that some term has not followed.
  const llvm::DenseSet<const clang::Decl *> &opaque() const { return Opaque; }

private:
  /// A function such as `ceilDiv`, as one call reaches it.
  struct Helper {
    const clang::FunctionDecl *Function = nullptr;
    llvm::ArrayRef<const clang::Expr *> Arguments;
    const Helper *Caller = nullptr;
    const HostWrites *Writes = nullptr;
  };

  Term unknown(const clang::Expr &E, const clang::FieldDecl *Field,
               const Helper *In, unsigned Version = 0);
  Term combine(llvm::StringRef Operator,
               llvm::ArrayRef<const clang::Expr *> Operands, const Helper *In);
  Term termOf(const clang::Expr *E, const clang::FieldDecl *Field,
              const Helper *In);
  Term termOfCall(const clang::Expr &E, const clang::FieldDecl *Field,
                  const Helper *In);
  Term termOfName(const clang::DeclRefExpr &Name, const clang::FieldDecl *Field,
                  const Helper *In);
  std::optional<Term> termAfter(llvm::ArrayRef<HostWrites::Write> Latest,
                                const clang::DeclRefExpr &Use,
                                const clang::FieldDecl *Field,
                                const Helper *In);

  const clang::ASTContext &Context;
  const HostWrites Writes;
  llvm::DenseSet<const clang::Decl *> Opaque;
  unsigned Nodes = 0;
};

} // namespace warplint

#endif
