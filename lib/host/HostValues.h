// The constants and the kernels that host code has in its variables.

#ifndef WARPLINT_HOST_HOSTVALUES_H
#define WARPLINT_HOST_HOSTVALUES_H

#include "host/HostWrites.h"
#include "model/Launch.h"
#include <map>

namespace warplint {

/// A function, as one chain of calls reaches it.
struct HostScope {
  const clang::FunctionDecl *Function = nullptr;
  /// The call in Caller; for a lambda, it may be the lambda's own expression.
  const clang::Expr *Call = nullptr;
  const HostScope *Caller = nullptr;
};

/// One for each place, the first of which is the innermost.
std::vector<HostScope> scopesOf(llvm::ArrayRef<HostPlace> Chain);

struct HostValue {
  std::optional<int64_t> Number;
  /// Those that it may point to.
  llvm::SmallVector<const clang::FunctionDecl *, 1> Functions = {};
  /// If it is a tensor's `stride(d)`, a number that grows with d.
  std::optional<int64_t> StrideOf = std::nullopt;
  /// It comes from a parameter of the outermost scope, so a caller may know it.
  bool NeedsCaller = false;
  /// It is parsed from text, as a program's argument is; or it is the Number
  /// that stands unless such a one replaces it.
  bool IsParsed = false, IsDefault = false;
};

/// Works backwards from an expression: through variables, fields, captures,
/// helpers and constructors. Later writes are not looked at, so in a loop the
/// value is that of the first iteration.
class HostValues {
public:
  HostValue number(const clang::Expr &E, Selectors Part, const HostScope &In);
  HostValue functions(const clang::Expr &E, const HostScope &In);
  /// The size that cudaMalloc was given for \p Pointer.
  HostValue allocatedBytes(const clang::Expr &Pointer, const HostScope &In);
  const HostWrites &writesIn(const clang::FunctionDecl &Function);

private:
  class Alternatives;

  HostValue evaluate(const clang::Expr *E, Selectors Part, const HostScope &In);
  HostValue evaluateOperator(const clang::Expr &E, Selectors Part,
                             const HostScope &In);
  HostValue evaluateCall(const clang::Expr &E, Selectors Part,
                         const HostScope &In);
  HostValue evaluateList(const clang::InitListExpr &List, Selectors Part,
                         const HostScope &In);
  /// \p Variable is null for `this`, and \p Use for the function's end.
  HostValue valueAt(const clang::Stmt *Use, const clang::VarDecl *Variable,
                    Selectors Part, const HostScope &In, bool Later = false);
  HostValue initialValue(const clang::VarDecl *Variable, Selectors Part,
                         const HostScope &In);
  HostValue captured(const clang::VarDecl *Variable, Selectors Part,
                     const HostScope &In);

  std::map<const clang::FunctionDecl *, HostWrites> Writes;
  unsigned Depth = 0, Steps = 0;
  bool WantsFunctions = false, WantsBytes = false;
};

} // namespace warplint

#endif
