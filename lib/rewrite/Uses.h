// Every use of a variable, in all that its function's text can become.
//
//   tile[y][x] = v;          Write, of the element
//   v = max(tile[x][y], 0);  Read: a library keeps no reference
//   at(tile[0][0], i);       as `at` uses its parameter: ConstAddress, if it
//                            has `(&first)[i]`
//   #if OLD
//   (&tile[0][0])[i] = v;    not parsed, so the list would not be whole
//
// A template is read as it is written, and in each of its instantiations.

#ifndef WARPLINT_REWRITE_USES_H
#define WARPLINT_REWRITE_USES_H

#include "ast/WrittenCode.h"
#include "rewrite/PointerOrigins.h"
#include "rewrite/Repair.h"
#include "clang/AST/Expr.h"

namespace warplint {

struct Use {
  /// Each allows more than the one before.
  enum Kind : uint8_t {
    Read,
    /// It is changed, or bound where it could be.
    Write,
    /// Its size or type is asked for.
    Measured,
    /// Its address goes where its neighbours can be reached.
    ConstAddress,
    Address,
  };

  Kind Is = Read;
  const clang::DeclRefExpr *Name = nullptr;
  /// The subscript that leaves no dimension of an array, if there is one.
  const clang::ArraySubscriptExpr *Element = nullptr;
};

/// Whether \p U only reads or writes, and not through a lambda's capture.
inline bool isDirect(const Use &U) {
  return U.Is <= Use::Write && !U.Name->refersToEnclosingVariableOrCapture();
}

struct Uses {
  std::vector<Use> All;
  /// The variable in each instantiation, and as it is written.
  std::vector<const clang::VarDecl *> Declarations;
  /// Why there may be more.
  MaybeObstacle Incomplete;

  /// That, or else the first use that is not \p Allowed.
  MaybeObstacle firstBut(llvm::function_ref<bool(const Use &)> Allowed) const;
};

class UseClassifier {
public:
  explicit UseClassifier(WrittenCode &Code) : Code(Code) {}

  const Uses &usesOf(const clang::VarDecl &Variable,
                     const clang::FunctionDecl &In);

  /// Why \p Variable may change, or be reached in another way.
  MaybeObstacle mayChange(const clang::VarDecl &Variable,
                          const clang::FunctionDecl &In) {
    return usesOf(Variable, In).firstBut([](const Use &U) {
      return U.Is == Use::Read;
    });
  }

  /// What \p Place, an lvalue in \p In, is used for. Nothing if that depends on
  /// a template's arguments.
  std::optional<Use::Kind> classify(const clang::Expr &Place,
                                    const clang::FunctionDecl &In);

  const PointerOrigins &origins() {
    return Origins ? *Origins : Origins.emplace(Code.Context);
  }

  WrittenCode &Code;

private:
  Uses find(const clang::VarDecl &Variable, const clang::FunctionDecl &Written);
  std::optional<Use::Kind> classifyArgument(const clang::Expr &Argument,
                                            const clang::Expr &Call,
                                            const clang::FunctionDecl &In);
  Use::Kind classifyBinding(const clang::VarDecl &To,
                            const clang::FunctionDecl &In);

  std::map<std::pair<clang::SourceLocation, const clang::FunctionDecl *>, Uses>
      Known;
  std::optional<PointerOrigins> Origins;
};

} // namespace warplint

#endif
